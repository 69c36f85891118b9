import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { generate } from '../generator/index.js';

const CLI = resolve('dist/esm/cli/main.js');
const cli = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [CLI, 'generate', ...args], { cwd, encoding: 'utf8' });
const generated = (files, packages?: string[]) => generate(scratchProject(files, packages), [{ paths: [] }]).modules[0];
const toolset = (parameters: string, declaration = 'export class Mail') =>
  `import { tool } from 'toolwright';\n${declaration} {\n  @tool('Send.') send(${parameters}) {}\n}\n`;

test('writes the module, and --check fails once a type that it depends on changes', () => {
  const directory = scratchProject({
    'src/mail.ts': `import type { Draft } from './draft.js';\nthrow new Error('ran');\n${toolset('draft: Draft')}`,
    'src/draft.ts': 'export interface Draft { to: string }',
    'src/mail.test.ts': toolset('a: string', 'class OnlyInTests'),
  });
  expect(cli(directory).stdout).toContain(`Wrote ${join('src', 'toolwright.gen.ts')} (1 tool).`);
  const text = readFileSync(join(directory, 'src/toolwright.gen.ts'), 'utf8');
  expect(text.match(/^import .*/gm)).toEqual(['import { Mail } from "./mail.js";']);
  expect(text).not.toContain(directory);

  writeFiles(directory, { 'src/toolwright.gen.ts': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  expect(cli(directory, '--check').status).toBe(0);
  writeFiles(directory, { 'src/draft.ts': 'export interface Draft { to: string; cc?: string }' });
  expect(cli(directory, '--check')).toMatchObject({ status: 1, stderr: expect.stringContaining('is stale') });
  expect(readFileSync(join(directory, 'src/toolwright.gen.ts'), 'utf8')).not.toContain('"cc"');
});

test('takes --project, --out and paths, and never overwrites a file of the project', () => {
  const directory = scratchProject({
    'config/tsconfig.app.json': { include: ['..'] },
    'a.ts': toolset(''),
    'b.ts': toolset(''),
  });
  expect(cli(directory, 'b.ts', '-p', 'config/tsconfig.app.json', '--out', 'gen/b.ts').status).toBe(0);
  expect(readFileSync(join(directory, 'gen/b.ts'), 'utf8').match(/from .*/g)).toEqual(['from "../b.js";']);
  expect(cli(directory, '--out', 'a.ts').stderr).toContain('left alone');
  expect(readFileSync(join(directory, 'a.ts'), 'utf8')).toBe(toolset(''));
});

test('--watch follows edits and new files, and outlives a broken tsconfig', async () => {
  const directory = scratchProject({ 'src/mail.ts': toolset('to: string') });
  const out = join(directory, 'src/toolwright.gen.ts');
  const child = spawn(process.execPath, [CLI, 'generate', '--watch'], { cwd: directory });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const until = async (done: () => boolean) => {
    while (!done() && child.exitCode === null) await setTimeout(20);
    expect(done()).toBe(true);
  };
  try {
    await until(() => output.includes('Watching'));
    writeFiles(directory, { 'tsconfig.json': '{ broken' });
    await until(() => output.includes('tsconfig.json'));
    writeFiles(directory, {
      'tsconfig.json': {},
      'src/mail.ts': toolset('cc: string'),
      'src/new/sms.ts': toolset('phone: string'),
    });
    await until(() => existsSync(out) && /"cc"[^]*"phone"/.test(readFileSync(out, 'utf8')));
  } finally {
    child.kill();
  }
});

test('names each fault with its place and remedy', () => {
  const { errors } = generated(
    {
      'hidden.ts': toolset('to: string', 'class Hidden'),
      'map.ts': toolset('headers: Map<string, string>'),
      'dto.ts': `import { IsEmail } from 'class-validator';\nclass To { @IsEmail() address!: string }\n${toolset('to: To')}`,
      'injected.ts': toolset('db: Map<string, string>').replace(
        "'Send.'",
        "'Send.', { inject: { db: () => new Map() } }",
      ),
    },
    ['class-validator'],
  );
  expect(errors).toEqual([
    expect.stringMatching(/hidden\.ts:2: Hidden has tools but is not exported\. Export it/),
    expect.stringMatching(/dto\.ts:5: Mail\.send\(to\): the class To is not exported.*Export it/),
    expect.stringMatching(/map\.ts:3: Mail\.send\(headers\): .*Take a Record/),
  ]);
});

test('reaches a class however it is exported, and imports as the project does', () => {
  const { text, errors } = generated({
    'a.ts': `import './b';\n${toolset('', 'export default class Mail')}`,
    'b.ts': `${toolset('', 'class Mail')}export { Mail as Post };`,
    'c.ts': `${toolset('inherited: string', 'abstract class Base')}export class Date extends Base {}`,
    'd.ts': `import { tool as action } from 'toolwright';\nexport namespace N { export class Inner { @action() run() {} } }`,
  });
  expect(errors).toEqual([]);
  expect(text.match(/^import .*|register\([\w.]+,/gm)).toEqual([
    'import Mail from "./a";',
    'import { Post as Mail2 } from "./b";',
    'import { Date as Date2 } from "./c";',
    'import { N } from "./d";',
    ...['Mail', 'Mail2', 'Date2', 'N.Inner'].map((name) => `register(${name},`),
  ]);
  expect(text).toContain('"inherited"');
});

test('imports have no extension where only a bundler reads the source', () => {
  const compilerOptions = { module: 'esnext', moduleResolution: 'bundler', noEmit: true };
  expect(generated({ 'tsconfig.json': { compilerOptions }, 'mail.ts': toolset('') }).text).toContain('from "./mail";');
});

test("in a Nest monorepo, each application gets its own tools and its libraries'", () => {
  const app = (name: string, imports = '') => ({
    [`apps/${name}/tsconfig.app.json`]: { extends: '../../tsconfig.json', include: ['src'] },
    [`apps/${name}/src/main.ts`]: imports + toolset('', `export class ${name}`),
  });
  const application = (name: string) => ({ type: 'application', root: `apps/${name}` });
  const directory = scratchProject({
    'tsconfig.json': { compilerOptions: { paths: { '@app/mail': ['./libs/mail/src'] } } },
    'nest-cli.json': { projects: { api: application('api'), jobs: application('jobs'), mail: { type: 'library' } } },
    'libs/mail/src/index.ts': toolset('to: string'),
    ...app('api', "import '@app/mail';\n"),
    ...app('jobs'),
  });
  const registered = (name: string) =>
    readFileSync(join(directory, `apps/${name}/src/toolwright.gen.ts`), 'utf8').match(/(?<=^ {2}register\()\w+/gm);
  expect(cli(directory).status).toBe(0);
  expect([registered('api'), registered('jobs')]).toEqual([['api', 'Mail'], ['jobs']]);
  expect(cli(directory, '-p', 'apps/api/tsconfig.app.json').stdout).toContain('up to date (2 tools)');
  expect(cli(directory, '--out', 'all.ts').stderr).toContain('--project apps/api/tsconfig.app.json');
});

test('a file with a byte order mark and Windows line endings reads like a clean one', () => {
  const source = toolset('\n/**\n * Who gets\n * it.\n * @format email\n */\nto: string');
  const saved = generated({
    'mail.ts': `\uFEFF${source.replaceAll('\n', '\r\n')}`,
    'tsconfig.json': '\uFEFF{ /* none */ }',
  });
  expect(saved.text).toContain('"description":"Who gets\\nit.","format":"email"');
  const lessConfig = (text: string) => text.replace(/"tsconfig.json": .*/, '');
  expect(lessConfig(saved.text)).toBe(lessConfig(generated({ 'mail.ts': source }).text));
});

test.each([
  ['no strict key', {}],
  ['strict off', { strict: false, strictNullChecks: false }],
  ['options of a newer compiler', { lib: ['es2025'], target: 'es2025', types: ['*'], stableTypeOrdering: true }],
])('a tsconfig with %s gives the same schema', (_, compilerOptions) => {
  const { text } = generated({ 'tsconfig.json': { compilerOptions }, 'mail.ts': toolset('to: Array<string | null>') });
  expect(text).toContain('{"type":"array","items":{"type":["string","null"]}}');
});

test.each([
  [{ 'tsconfig.json': '{ "compilerOptions": ' }, /tsconfig\.json: .*Correct it/],
  [{ 'tsconfig.json': { extends: './gone.json' } }, /gone\.json/],
  [{ 'tsconfig.json': { files: [], references: [{ path: 'tsconfig.app.json' }] } }, /--project .*tsconfig\.app\.json/],
])('a wrong tsconfig is one clear error', (files, message) => {
  expect(() => generated(files)).toThrow(message);
});
