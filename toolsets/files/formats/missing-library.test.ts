import { jest } from '@jest/globals';
import { docx, pdf } from '../fixtures/documents.js';

const real = await import('../../../src/core/locate-package.js');
let isInstalled = false;
jest.unstable_mockModule('../../../src/core/locate-package.js', () => ({
  locatePackage: (name) => real.locatePackage(isInstalled ? name : `${name}-absent`),
}));
const { tree } = await import('../fixtures/tree.js');
const { DocumentTools } = await import('toolwright/toolsets/documents');

it('names a missing library with its files, and reads them once it is there', async () => {
  const { root } = tree({ 'a.pdf': pdf([['Ferries']]), 'b.docx': docx(['Ferries']), 'c.md': 'Trains' });
  const tools = new DocumentTools({ root });
  expect((await tools.searchDocuments('ferries')).note).toMatch(
    /npm install pdfjs-dist\): a\.pdf.*npm install mammoth jszip htmlparser2\): b\.docx/,
  );
  isInstalled = true;
  expect((await tools.searchDocuments('ferries')).results).toHaveLength(2);
});
