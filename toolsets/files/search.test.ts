import { setUp } from './fixtures/tree.js';

const { text, code } = setUp({
  'README.md': 'Total (net)\n\ntotal: 5\n',
  'src/a.ts': 'const total = 1;',
  'src/deep/b.TS': 'cafe\u0301\n30\u00a0days',
  'node_modules/x/index.js': 'total',
  'logo.png': Buffer.from('\0total'),
});
const lines = async (name, args) => (await text(name, args)).split('\n').filter((line) => !line.startsWith('['));

it('lists the shallowest first', async () => {
  expect(await lines('list_files', {})).toEqual([
    'README.md',
    'logo.png',
    'node_modules/',
    'src/',
    'src/a.ts',
    'src/deep/',
    'src/deep/b.TS',
  ]);
});

it.each([
  [{ glob: '*.ts' }, ['src/a.ts', 'src/deep/b.TS']],
  [{ glob: 'src/*.ts' }, ['src/a.ts']],
  [{ glob: './*.{md,png}' }, ['README.md', 'logo.png']],
  [{ glob: 'deep/*', path: 'src' }, ['src/deep/b.TS']],
  [{ glob: 'src/deep/*', path: 'src' }, ['src/deep/b.TS']],
  [{ glob: '!*.ts', path: 'src' }, ['src/deep/']],
  [{ glob: '*.js', path: 'node_modules' }, ['node_modules/x/index.js']],
  [{ glob: 'src\\*.ts' }, ['src/a.ts']],
  [{ glob: 'a\\\\\\\\' }, ['No files.']],
  [{ glob: '[' }, ['No files.']],
])('lists %j', async (args, expected) => {
  expect(await lines('list_files', args)).toEqual(expected);
});

it.each([
  [{ query: 'total (' }, ['README.md:1: Total (net)']],
  [{ query: 'total', case_sensitive: true }, ['README.md:3: total: 5', 'src/a.ts:1: const total = 1;']],
  [{ query: 'total', glob: '*.ts' }, ['src/a.ts:1: const total = 1;']],
  [{ query: 'total', path: 'src/a.ts' }, ['src/a.ts:1: const total = 1;']],
  [{ query: '\\: \\d$', regex: true }, ['README.md:3: total: 5']],
  [{ query: '^$', regex: true }, ['README.md:2: ']],
  [{ query: 'caf\u00e9' }, ['src/deep/b.TS:1: cafe\u0301']],
  [{ query: '30 days' }, ['src/deep/b.TS:2: 30\u00a0days']],
  [{ query: 'a|b' }, ['No matches. For a regular expression, set regex=true.']],
])('searches for %j', async (args, expected) => {
  expect(await lines('search_files', args)).toEqual(expected);
});

it('offers the lines with most of the words of a phrase that is nowhere', async () => {
  expect(await text('search_files', { query: 'net total', glob: '*.ts' })).toMatch(
    /^No matches. Leave out glob[^]*some of its words:\nREADME.md:1: Total \(net\)\n/,
  );
});

it('says what it did not search', async () => {
  expect(await text('search_files', { query: 'zebra' })).toBe(
    'No matches.\n[Folders not entered: node_modules. Binary, so not searched: logo.png.]',
  );
  expect(await text('search_files', { query: 'total', glob: '*.py' })).toContain('No path matches the glob');
});

it.each([
  { query: '' },
  { query: 'a\nb' },
  { query: '(', regex: true },
  { query: 'a', glob: '[+[/@[:alpha:]{,('.repeat(11) },
  { query: 'a', glob: '{a,b}'.repeat(99) },
])('refuses a bad pattern (%#)', async (args) => {
  expect(await code('search_files', args)).toBe('files_invalid_pattern');
});

it.each([
  ['list_files', {}],
  ['search_files', { query: 'word' }],
])('pages %s without loss or repeat', async (name, args) => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`d${index % 7}/${index}`, 'word']));
  const whole = await setUp(files, { maxMatches: Infinity }).text(name, args);
  const { text } = setUp(files, { maxEntries: 100, maxChars: 1000 });
  const pages: string[] = [];
  for (let offset: string | undefined = '0'; offset;) {
    const [page, note] = (await text(name, { ...args, offset })).split('\n[');
    expect(page.length).toBeLessThanOrEqual(1000);
    pages.push(page);
    offset = note?.match(/offset=(\d+)/)?.[1];
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.join('\n')).toBe(whole);
});

it.each([0, 63_533, 64_533, 64_536, 65_533, 65_536, 130_070, 199_994])(
  'finds a word at %i of a long line, once',
  async (at) => {
    const { text } = setUp({ a: `${'x'.repeat(at)}needle${'x'.repeat(199_994 - at)}\nneedle` });
    for (const regex of [false, true]) {
      const found = (await text('search_files', { query: 'needle', regex })).split('\n');
      expect(found).toEqual([
        expect.stringMatching(new RegExp(`^a:1:${at + 1}: .{0,101}needle.{0,300}$`)),
        'a:2: needle',
      ]);
    }
    expect(await text('read_file', { path: 'a', start_column: at + 1 })).toMatch(/^needle/);
  },
);

it('anchors to the ends of a long line, not of its parts', async () => {
  const { text } = setUp({ a: `a${'x'.repeat(200_000)}z` });
  expect(await text('search_files', { query: '^x|x$', regex: true })).toBe('No matches.');
});

describe('a pattern that backtracks for ever', () => {
  const files = { ['a'.repeat(200)]: `${'a'.repeat(100)}!` };

  it.each([
    ['search_files', { query: '^(a+)+$', regex: true }],
    ['list_files', { glob: `${'*a'.repeat(30)}b` }],
  ])('is stopped in %s', async (name, args) => {
    expect(await setUp(files, { timeoutMs: 200 }).code(name, args)).toBe('files_timeout');
  });

  it('leaves other calls free, and ends when cancelled', async () => {
    const { call, text } = setUp(files, { timeoutMs: Infinity });
    const controller = new AbortController();
    const stuck = call('search_files', { query: '^(a+)+$', regex: true }, { signal: controller.signal });
    expect(await text('search_files', { query: 'a!$', regex: true })).toContain(':1: aaa');
    controller.abort();
    expect((await stuck).ok).toBe(false);
  });
});
