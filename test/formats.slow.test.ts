// The readers' source is minified and run in another process, on whichever version of a peer a user has.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../src/generator/fixtures/scratch.js';
import { docx, pdf, wordPart } from '../toolsets/files/fixtures/documents.js';
import { workbook } from '../toolsets/sql/fixtures/spreadsheets.js';
import { NPM_INSTALL, packedFolder, run } from './fixtures/package/packed.js';

const app = join(packedFolder(), 'app');
const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const PEERS = 'pdfjs-dist mammoth jszip htmlparser2 libsql csv-parse yauzl saxes numfmt'.split(' ');

const numbering = `<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="7"/><w:lvlText w:val="%1."/></w:lvl>
  </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>`;
const clause = `<w:body xmlns:m="m"><w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Fee </w:t></w:r>
  <w:r><w:rPr><w:vanish/></w:rPr><w:t>draft</w:t></w:r><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></w:p></w:body>`;

const MAIN = `(async () => {
  const files = extractTools(new FileTools({ root: 'data' }));
  for (const path of ['a.docx', 'a.pdf', 'a.html']) console.log((await files.call('read_file', { path, as_text: true })).text);
  const sql = new SqlTools({ files: 'data' });
  console.log(JSON.stringify((await sql.runQuery('SELECT a.n + b.n FROM a, b')).rows));
  await sql.close();
})();`;
const IMPORTS = [
  ['extractTools', 'toolwright'],
  ['FileTools', 'toolwright/toolsets/files'],
  ['SqlTools', 'toolwright/toolsets/sql'],
];

beforeAll(() => {
  writeFiles(app, {
    'package.json': { private: true },
    'main.mjs': IMPORTS.map(([name, from]) => `import { ${name} } from '${from}';`).join('') + MAIN,
    'main.cjs': IMPORTS.map(([name, from]) => `const { ${name} } = require('${from}');`).join('') + MAIN,
    'data/a.html': '<h1>Delivery</h1>',
    'data/a.csv': 'item,n\nLamp,2\n',
  });
  const parts = {
    'word/document.xml': wordPart('document', clause),
    'word/numbering.xml': wordPart('numbering', numbering),
  };
  writeFileSync(join(app, 'data/a.docx'), docx([], parts));
  writeFileSync(
    join(app, 'data/a.pdf'),
    pdf([
      [
        [
          ['Part', 'Months'],
          ['Frame', '84'],
        ],
      ],
    ]),
  );
  writeFileSync(
    join(app, 'data/b.xlsx'),
    workbook({
      One: [
        ['item', 'n'],
        ['Bell', 3],
      ],
    }),
  );
  run(app, `${NPM_INSTALL} ../toolwright.tgz ${PEERS.map((name) => `"${name}@${peerDependencies[name]}"`).join(' ')}`);
});

test.each(['main.mjs', 'main.cjs'])('%s reads every format with the newest peers', (main) => {
  expect(run(app, `node ${main}`)).toMatch(/7\. Fee x\n.*Frame \| 84\n.*# Delivery\n.*\[\[5\]\]/s);
});
