// The README's first example, as someone who has installed the package runs it.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { startTestServer } from 'toolwright/testing';

// Not through npx, whose own warnings would be mixed into the example's output.
const TSX = 'node_modules/.bin/tsx';
const example = /```ts\n([^]*?)```/.exec(readFileSync('README.md', 'utf8'))[1];
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OPENAI_|JEST_)/.test(name)));
const run = (cwd, command, args, env = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...inherited, ...env } });

async function packed(folder) {
  const { stdout } = await run('.', 'npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', folder]);
  return join(folder, JSON.parse(stdout)[0].filename);
}

describe.each([
  ['npm pack', packed],
  ['a git URL', () => `git+${pathToFileURL('.').href}`],
])('installed from %s', (_source, locate) => {
  let folder;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'toolwright-readme-'));
    writeFileSync(join(folder, 'package.json'), '{}');
    writeFileSync(join(folder, 'main.ts'), example);
    await run(folder, 'npm', ['install', await locate(folder), 'tsx']);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(['module', 'commonjs'])('it answers as %s', async (type) => {
    await run(folder, 'npm', ['pkg', 'set', `type=${type}`]);
    const server = await startTestServer([
      { toolCalls: [{ name: 'count', args: { product: 'kettle' } }] },
      ({ body }) => `There are ${body.messages.at(-1).content}.`,
    ]);
    try {
      const output = await run(folder, TSX, ['main.ts'], { OPENAI_BASE_URL: server.baseURL });
      expect(output).toEqual({ stdout: 'There are 731.\n', stderr: '' });
      expect(server.requests[0].body.tools[0].function.parameters.properties).toEqual({
        product: { type: 'string', enum: ['kettle', 'teapot'], description: 'The product to count.' },
      });
    } finally {
      await server.close();
    }
  });

  test('with no key, it says what to set', async () => {
    await expect(run(folder, TSX, ['main.ts'])).rejects.toMatchObject({
      stderr: expect.stringContaining('Set OPENAI_API_KEY'),
    });
  });
});
