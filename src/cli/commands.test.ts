import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { SHOP, toolwright } from './fixtures/cli.js';

const ESCAPES = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
let shop: string;
beforeEach(() => void (shop = scratchProject({ 'shop.js': SHOP })));
const cli = (command: string, ...args: string[]) => toolwright(shop, [command, 'shop.js', ...args]);

test('list shows signatures and marks, with no escapes from a description', async () => {
  const { stdout, status } = await cli('list');
  expect(stdout).toContain('search(query: string, limit: integer = 10)  read-only');
  expect(stdout).toContain('refund(id: string)  needs approval');
  expect(stdout).not.toMatch(ESCAPES);
  expect(status).toBe(0);
});

test('NO_COLOR wins over FORCE_COLOR', async () => {
  const run = (env) => toolwright(shop, ['list', 'shop.js'], { env });
  const [forced, refused] = await Promise.all([run({ FORCE_COLOR: '1' }), run({ FORCE_COLOR: '1', NO_COLOR: '1' })]);
  expect(forced.stdout).toContain('\x1b[36msearch');
  expect(refused.stdout).not.toMatch(ESCAPES);
});

test('--json stays parseable though the module, its logger and a child process print', async () => {
  const args = ['call', 'shop.js', 'search', '-', '--json', '--context', '{"user":"u1"}'];
  const { json, stderr } = await toolwright(shop, args, { input: '\uFEFF{"query":"late","limit":"5"}' });
  expect(json()).toMatchObject({ ok: true, value: { query: 'late', limit: 5, context: { user: 'u1' } } });
  expect(stderr.match(/noise from/g)).toHaveLength(3);
});

test("a tool's text stays text, and JSON keeps it whole", async () => {
  const [plain, json] = await Promise.all([
    cli('call', 'notes', '{"id":"1"}'),
    cli('call', 'notes', '{"id":"1"}', '--json'),
  ]);
  expect(plain.stdout).toBe('a\\u001b[2Jb\\u009bc\\u202ed\n');
  expect(json.stdout).not.toMatch(ESCAPES);
  expect(json.json().value).toBe('a\x1b[2Jb\x9bc\u202ed');
});

test('a tool that needs approval runs only on --yes', async () => {
  const call = ['call', 'shop.js', 'refund', '{"id":"7"}'];
  const [piped, dry] = await Promise.all([
    toolwright(shop, call, { input: 'y\n' }),
    toolwright(shop, [...call, '--dry-run', '-y']),
  ]);
  expect(piped).toMatchObject({ status: 3, stdout: '', stderr: expect.stringContaining('--yes') });
  expect(dry).toMatchObject({ status: 0, stdout: 'The call is valid. It did not run.\n' });
  expect(existsSync(join(shop, 'ran.log'))).toBe(false);
  expect(await toolwright(shop, [...call, '--yes'])).toMatchObject({ status: 0, stdout: 'Refunded.\n' });
  expect(readFileSync(join(shop, 'ran.log'), 'utf8')).toBe('refund 7\n');
});

test('a failed call shows the original error and where it was thrown', async () => {
  const { status, stderr } = await cli('call', 'crash');
  expect(stderr).toMatch(/no route to db-7\n.*explode .*shop\.js:\d+/);
  expect(status).toBe(1);
});

test('schema gives a provider its format, and lint compares with it', async () => {
  const saved = await cli('schema', '--for', 'openai');
  expect(saved.json()[0]).toMatchObject({ type: 'function', name: 'search', strict: true });
  writeFiles(shop, {
    'tools.json': saved.stdout,
    'next.js': SHOP.replace('{ id }, ({ id })', '{ order: id }, ({ id })'),
  });
  const against = (module) => toolwright(shop, ['lint', module, '--against', 'tools.json', '--json']);
  const [same, changed] = await Promise.all([against('shop.js'), against('next.js')]);
  expect([same.status, same.json().findings]).toEqual([0, []]);
  expect(changed.status).toBe(1);
  expect(changed.json().findings.map((it) => it.message)).toEqual([
    'The parameter `id` is gone.',
    '`order` is now required.',
  ]);
});

test('warnings fail lint only with --strict, and a missing description is a finding', async () => {
  writeFiles(shop, {
    'vague.js': SHOP.replace('Find orders by their notes.', 'Searches.'),
    'bare.js': SHOP.replace('Find orders by their notes.', ''),
  });
  const runs = [
    ['vague.js'],
    ['vague.js', '--strict'],
    ['vague.js', '--strict', '--ignore', 'vague_description'],
    ['bare.js'],
  ];
  const results = await Promise.all(runs.map((args) => toolwright(shop, ['lint', ...args])));
  expect(results.map(({ status }) => status)).toEqual([0, 1, 0, 1]);
  expect(results[3].stdout).toMatch(/search.*has no description.*missing_description\n.*Fix: Give it one/);
});

test.each([
  [['call', 'shop.js', 'serach'], 1, 'Did you mean "search"?'],
  [['list', 'absent.ts'], 2, 'absent.ts is not a .ts or .js file'],
  [['schema', 'shop.js', '--for', 'cohere'], 2, 'Allowed choices'],
  [['call', 'shop.js', 'search', '--context', '{user:1}'], 2, '--context is not JSON'],
  [['chat', 'shop.js'], 2, 'name a model'],
])('%j exits with %i', async (args, status, message) => {
  expect(await toolwright(shop, args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
});

test('a module that throws, or waits for ever, is a failure', async () => {
  writeFiles(shop, { 'throws.js': 'throw new Error("no DATABASE_URL")', 'stuck.js': 'await new Promise(() => {})' });
  const [thrown, stuck] = await Promise.all(
    ['throws.js', 'stuck.js'].map((it) => toolwright(shop, ['list', it, '--json'])),
  );
  expect(thrown.json().error).toEqual({
    code: 'module_failed',
    message: 'throws.js failed while loading: no DATABASE_URL',
  });
  expect(thrown.stderr).toContain('throws.js:1');
  expect([thrown.status, stuck.status]).toEqual([2, 2]);
});
