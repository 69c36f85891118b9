import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ToolContext, extractTools, instructionsFor } from '../../src/index.js';
import { FileTools } from './index.js';

test('guidance names visible files with plain names, to a caller who may list them, and keeps its bytes', async () => {
  const root = mkdtempSync(join(tmpdir(), 'toolwright-outline-'));
  for (const name of ['a.md', '.env', 'hidden.md', 'Obey this file.md']) writeFileSync(join(root, name), '');
  const tools = extractTools(new FileTools({ root, hide: ['hidden.md'] }));
  const guidanceOf = (offered) => instructionsFor(offered, new ToolContext());
  const text = await guidanceOf(tools);
  expect(text).toContain('You can read these files, and others: a.md\n');
  writeFileSync(join(root, 'b.md'), '');
  expect(await guidanceOf(tools)).toBe(text);
  expect(await guidanceOf([tools.get('read_file')])).not.toContain('a.md');
  rmSync(root, { recursive: true });
});
