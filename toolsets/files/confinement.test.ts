import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { extractTools } from 'toolwright';
import { FileTools } from 'toolwright/toolsets/files';
import { setUp, tree } from './fixtures/tree.js';

const SECRET = 'hunter2';
const { base, root, call, text, code } = setUp(
  {
    '../outside.txt': SECRET,
    '../root-sibling/file.txt': SECRET,
    '.env': SECRET,
    '.env.local': SECRET,
    '.git/config': SECRET,
    'app/.ENV.Production': SECRET,
    'app/prod.env': SECRET,
    'app/tls.pem': SECRET,
    'app/private/plan.txt': SECRET,
    'Plans (2024)/a.txt': SECRET,
    'cafe\u0301/menu.txt': SECRET,
    'odd\nname/.env': SECRET,
    'app/main.ts': 'open',
    '.gitignore': 'open',
    '..dots.txt': 'open',
    'to-file': { link: '../outside.txt' },
    'to-folder': { link: '..' },
    'to-link': { link: 'to-file' },
    'to-env': { link: '.env' },
    'to-git': { link: '.git' },
    'to-app': { link: 'app' },
    'to-main': { link: 'app/main.ts' },
    'app/to-root': { link: '..' },
    dangling: { link: '../new.txt' },
    loop: { link: 'loop' },
  },
  { hide: ['app\\private', 'app/*.secret', 'Plans (2024)', 'caf\u00e9'] },
);

const everyTool = (path) =>
  Promise.all([
    call('read_file', { path }),
    call('list_files', { path }),
    call('search_files', { path, query: 'hunter' }),
    call('write_file', { path, content: 'changed' }),
    call('edit_file', { path, old_text: SECRET, new_text: 'changed' }),
  ]);

it.each([
  '..',
  '../outside.txt',
  '../absent.txt',
  'app/../../outside.txt',
  '../root-sibling/file.txt',
  'to-file',
  'to-link',
  'to-folder/outside.txt',
  'to-folder/absent.txt',
  'to-folder/root/app/main.ts',
  'dangling',
  'dangling/below',
  'loop',
  '.env',
  './app/../.env',
  '.env.local',
  '.env.absent',
  '.ENV',
  '.git',
  '.git/config',
  '.git/hooks/pre-commit',
  '.GIT/config',
  '.git./config',
  '.git::$INDEX_ALLOCATION/config',
  '.g\u200cit/config',
  '\uff0eenv',
  'app/.ENV.Production',
  'app/prod.env',
  'app/tls.pem',
  'app/private/plan.txt',
  'Plans (2024)/a.txt',
  'cafe\u0301/menu.txt',
  'caf\u00e9/menu.txt',
  'odd\nname/.env',
  'to-env',
  'to-git/config',
  'to-app/private/plan.txt',
  'to-app/new.secret',
  'app/to-root/.env',
])('refuses %j in every tool, with one answer', async (path) => {
  for (const result of await everyTool(path)) {
    expect(result).toMatchObject({ error: { code: 'files_not_allowed' } });
    expect(result.text).toBe(
      'Error: That path is outside the root folder, or hidden. Give a relative path, as list_files shows it.',
    );
  }
  expect(readdirSync(base).sort()).toEqual(['outside.txt', 'root', 'root-sibling']);
  expect(readFileSync(join(base, 'outside.txt'), 'utf8')).toBe(SECRET);
});

it('takes an absolute path only inside the root', async () => {
  for (const path of [join(base, 'outside.txt'), `${root}-sibling/file.txt`, join(root, '.env')]) {
    for (const result of await everyTool(path)) expect(result).toMatchObject({ error: { code: 'files_not_allowed' } });
  }
  expect(await text('read_file', { path: join(root, 'app/main.ts') })).toBe('open');
});

it.each(['to-main', 'to-app/main.ts', '.gitignore', '..dots.txt', 'app/../app//main.ts'])('reads %s', async (path) => {
  expect(await text('read_file', { path })).toBe('open');
});

it('neither lists, searches nor suggests what is hidden', async () => {
  expect((await text('list_files')).split('\n')).toEqual([
    ...['..dots.txt', '.gitignore', 'app/', '"odd\\nname/"', 'to-app/', 'to-main', 'app/main.ts', 'app/to-root/'],
    '[Folders not entered: to-app, app/to-root.]',
  ]);
  for (const path of ['.', 'to-app', 'app/to-root']) {
    for (const glob of [undefined, '.env*', '**/.git/**', '../*', '../**/*.txt', `${base}/*`]) {
      expect(await text('search_files', { query: 'hunter', path, glob })).toMatch(/^No matches/);
      expect((await text('list_files', { path, glob })).split('\n[')[0]).not.toMatch(/env|outside|private|config/i);
    }
  }
  expect(await text('read_file', { path: 'env.local' })).not.toContain('Did you mean');
});

it('gives no secret and no absolute path, whatever the path', async () => {
  const names = [
    ...readdirSync(root),
    '..',
    '.',
    '',
    'root',
    'outside.txt',
    'config',
    'private',
    'plan.txt',
    '\0',
    '..\\',
    'x'.repeat(300),
  ];
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...names), { maxLength: 4 }), async (parts) => {
    const path = `./${parts.join('/')}`;
    const texts = [
      await text('read_file', { path }),
      await text('list_files', { path }),
      await text('search_files', { path, query: 'hunter' }),
    ];
    for (const leak of [SECRET, base, 'system error']) expect(texts.join()).not.toContain(leak);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it('refuses a NUL and an endless path', async () => {
  expect(await code('read_file', { path: 'app/main.ts\0.png' })).toBe('files_invalid_path');
  expect(await code('read_file', { path: 'a/'.repeat(100_000) })).toBe('files_invalid_path');
});

it('never waits for a pipe', async () => {
  const { root, text, code } = setUp({ 'a.txt': 'word', link: { link: 'pipe' } });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  for (const path of ['pipe', 'link']) {
    expect(await code('read_file', { path })).toBe('files_wrong_kind');
    expect(await code('write_file', { path, content: '' })).toBe('files_wrong_kind');
    expect(await text('search_files', { path, query: 'word' })).toContain('Could not be read');
  }
  expect(await text('list_files')).toBe('a.txt');
  expect(await text('search_files', { query: 'word' })).toBe('a.txt:1: word');
});

it('shows what `show` names, and nothing more', async () => {
  const { text } = setUp({ '.env': SECRET, '.env.example': 'KEY=' }, { show: ['.env.example'] });
  expect(await text('list_files')).toBe('.env.example');
});

it('works in a root that is a link, or is inside a hidden folder', async () => {
  const { base, root } = tree({ '.git/a.txt': 'open' });
  symlinkSync(join(root, '.git'), join(base, 'link'));
  const tools = extractTools(new FileTools({ root: join(base, 'link') }));
  for (const path of ['a.txt', join(base, 'link/a.txt')])
    expect((await tools.call('read_file', { path })).text).toBe('open');
});

it.each([
  [{ root: undefined }, 'give { root: path }'],
  [{ root: join(root, 'absent') }, 'cannot be opened'],
  [{ root: join(root, '.gitignore') }, 'must be a folder'],
  [{ hidden: ['x'] }, 'no option "hidden"'],
  [{ hide: 'x' }, 'hide must be an array'],
  [{ maxChars: NaN }, 'maxChars must be a number'],
])('refuses bad options (%#)', (options, message) => {
  expect(() => new FileTools({ root, ...options } as any)).toThrow(
    expect.objectContaining({ code: 'invalid_toolset_options', message: expect.stringContaining(message) }),
  );
});
