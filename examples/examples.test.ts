// Every .ts file in this folder is run, and must print what its closing "// Output:" comment says. There, "…" stands
// for any text within a line. An example that needs more than that has a folder and a test of its own.
import { readFileSync, readdirSync } from 'node:fs';
import { runExample } from './fixtures/run-example.js';

const files = readdirSync('examples').filter((file) => /(?<!\.test)\.ts$/.test(file));

test.each(files)('%s prints its documented output', async (file) => {
  const [, comment = ''] = readFileSync(`examples/${file}`, 'utf8').split('\n// Output:\n');
  const expected = comment.replaceAll(/^\/\/ ?/gm, '');
  const pattern = expected.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*');

  expect(expected).not.toBe('');
  expect(await runExample(file)).toEqual({ code: 0, stderr: '', stdout: expect.stringMatching(`^${pattern}$`) });
});
