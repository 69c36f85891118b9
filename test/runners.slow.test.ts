// The adapters and MCP as a user gets them: from the packed package, beside the other libraries' current releases.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeFiles } from '../src/generator/fixtures/scratch.js';

const FIXTURES = 'test/fixtures/runners';
// AI SDK 7 needs Node 22, so each version of Node tests one of the two.
const AI_SDK =
  parseInt(process.versions.node) >= 22
    ? 'ai@7 @ai-sdk/openai@4 @ai-sdk/anthropic@4 @ai-sdk/google@4 @ai-sdk/amazon-bedrock@5'
    : 'ai@6 @ai-sdk/openai@3 @ai-sdk/anthropic@3 @ai-sdk/google@3 @ai-sdk/amazon-bedrock@4';
const RUNNERS = `${AI_SDK} @openai/agents langchain @langchain/core @langchain/langgraph @langchain/openai @anthropic-ai/sdk zod`;
const QUIET = { OPENAI_AGENTS_DISABLE_TRACING: '1', LANGSMITH_TRACING: 'false', LANGCHAIN_TRACING_V2: 'false' };
const TSC = [resolve('node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', '--types', 'node'];

const root = mkdtempSync(join(tmpdir(), 'toolwright-runners-'));
afterAll(() => rmSync(root, { recursive: true }));

function run(command: string, args: string[], cwd = root): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { cwd, env: { ...process.env, ...QUIET } }, (error, stdout, stderr) =>
      error ? reject(new Error(`${args.join(' ')} failed:\n${stdout}${stderr}`)) : resolve(stdout.trim()),
    );
  });
}
const node = (...args: string[]) => run(process.execPath, args);
const install = (...packages: string[]) => run('npm', ['install', '--ignore-scripts', '--no-audit', ...packages]);

beforeAll(async () => {
  writeFiles(root, { 'package.json': { type: 'module', private: true } });
  const tarball = await run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', root], '.');
  await install(`./${tarball.split('\n').at(-1)}`, '@types/node@20');
});

describe('with none of the libraries installed', () => {
  test.each(['alone.mts', 'alone.cts'])('%s compiles, runs, and is told what to install', async (file) => {
    writeFiles(root, {
      [file]: `
        import { ToolRegistry } from 'toolwright';
        import { toAiSdkTools, toAnthropic, toLangChainTools } from 'toolwright/interop';
        import { connectMcp, serveHttp } from 'toolwright/mcp';

        const tools = new ToolRegistry();
        const uses = [toAiSdkTools(tools), toAnthropic(tools), toLangChainTools(tools), serveHttp(tools), connectMcp({ command: 'x' })];
        const told = uses.map((use) => use.then(() => 'works', (error: Error) => error.message.replace(/.*Run: /, '')));
        void Promise.all(told).then((lines) => console.log(lines.join('\\n')));`,
    });
    await node(...TSC, '--outDir', 'alone', file);
    expect((await node(`alone/${file.replace(/ts$/, 'js')}`)).split('\n')).toEqual([
      'works',
      'works',
      'npm install @langchain/core',
      'npm install @modelcontextprotocol/server',
      'npm install @modelcontextprotocol/client',
    ]);
  });
});

describe('with the real libraries', () => {
  const suites = readdirSync(FIXTURES).filter((file) => file !== 'serve.ts');

  beforeAll(async () => {
    await install(...RUNNERS.split(' '));
    cpSync(FIXTURES, root, { recursive: true });
    cpSync('src/interop/fixtures/shop.ts', join(root, 'shop.ts'));
    // Compiling shows that each library's types take what the adapter gives.
    await node(...TSC, '--skipLibCheck', '--outDir', 'out', ...suites);
  });

  test.each(suites)('%s passes', async (file) => {
    const report = await node('--throw-deprecation', '--test-reporter=tap', `out/${file.replace(/ts$/, 'js')}`);
    expect(report).toMatch(/# pass [1-9]\d*\n# fail 0/);
  });
});
