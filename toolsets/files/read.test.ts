import fc from 'fast-check';
import { ToolContext, extractTools, tool } from 'toolwright';
import { FileTools } from 'toolwright/toolsets/files';
import { setUp, tree } from './fixtures/tree.js';

const TEXT = 'Café 日本 😀\nsecond\n';
const utf16 = () => Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, 'utf16le');

it.each([
  ['UTF-8', TEXT],
  ['a byte-order mark', `\uFEFF${TEXT}`],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['UTF-16LE', utf16()],
  ['UTF-16BE', utf16().swap16()],
])('reads and searches a file saved with %s', async (_, content) => {
  const { text } = setUp({ 'My notes (1).txt': content });
  expect(await text('read_file', { path: 'My notes (1).txt' })).toBe(TEXT);
  expect(await text('search_files', { query: '^CAFÉ.*😀$', regex: true })).toBe('My notes (1).txt:1: Café 日本 😀');
});

it('says when a file is binary, empty, not UTF-8 or a folder', async () => {
  const { text } = setUp({ 'd/a.png': Buffer.from([137, 80, 0, 1]), empty: '', old: Buffer.from('café', 'latin1') });
  expect(await text('read_file', { path: 'd/a.png' })).toBe(
    'Error: d/a.png holds NUL bytes, so it is taken for a binary file (4 bytes).',
  );
  expect(await text('read_file', { path: 'empty' })).toBe('[The file is empty.]');
  expect(await text('read_file', { path: 'old' })).toMatch(/^caf\uFFFD\n\[.*not valid UTF-8/);
  expect(await text('read_file', { path: 'd' })).toContain('list_files');
});

it('finds a name in either Unicode form, and suggests one for a slip', async () => {
  const { text } = setUp({ 're\u0301sume\u0301/\u00e9t\u00e9.txt': 'found', 'docs/README.md': '' });
  expect(await text('read_file', { path: 'r\u00e9sum\u00e9/e\u0301te\u0301.txt' })).toBe('found');
  expect(await text('list_files', { glob: 'r\u00e9sum\u00e9/*' })).toContain('.txt');
  expect(await text('read_file', { path: 'docs/readme' })).toContain('Did you mean docs/README.md?');
});

it('reads a range, and explains one that is not there', async () => {
  const { text } = setUp({ a: '1\n2\n3\n', b: '1\n2\n3' });
  expect(await text('read_file', { path: 'a', start_line: 2, end_line: 2 })).toBe('2\n');
  expect(await text('read_file', { path: 'b', start_line: 2, end_line: 1e15 })).toBe('2\n3');
  for (const path of ['a', 'b']) {
    for (const start_line of [4, 9]) expect(await text('read_file', { path, start_line })).toContain('ends at line 3');
    expect(await text('read_file', { path, start_line: 3, end_line: 2 })).toContain('not a count');
    expect(await text('read_file', { path, start_column: 5 })).toContain('ends before column 5');
  }
});

it('keeps a result under the usual cut, and honours a larger limit', async () => {
  const files = { a: 'word '.repeat(40_000) };
  expect((await setUp(files).text('read_file', { path: 'a' })).length).toBeLessThan(50_000);
  expect(await setUp(files, { maxChars: Infinity }).text('read_file', { path: 'a' })).toBe(files.a);
});

it('gives the whole file to a reader that follows the notes', async () => {
  const run = fc.tuple(
    fc.constantFrom('a', 'é', '😀', '\r\n', 'line\n', 'x\r\n', '\r'),
    fc.constantFrom(1, 2, 7, 21_845, 32_767, 65_535),
  );
  const property = fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 5 }), async (runs) => {
    const content = runs.map(([text, count]) => text.repeat(count)).join('');
    const { text } = setUp({ a: content }, { maxChars: 30_001 });
    let whole = '';
    for (let next: RegExpExecArray | null = null, first = true; first || next; first = false) {
      const part = await text('read_file', { path: 'a', start_line: next?.[1], start_column: next?.[2] });
      next = /\n\[Cut .*start_line=(\d+)(?:, start_column=(\d+))?\.\]$/.exec(part);
      expect(/\p{Surrogate}/u.test(part)).toBe(false);
      whole += part.slice(0, next?.index);
    }
    expect(whole === content.replace(/\r\n?/g, '\n')).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('offers three read-only tools, and can be subclassed', async () => {
  class ProjectTools extends FileTools {
    @tool('Find the open tasks.', { schema: { type: 'object', properties: {} } })
    todos(_args: object, ctx: ToolContext) {
      return this.files.search({ query: 'TODO' }, ctx.signal);
    }
  }
  const tools = extractTools(new ProjectTools({ root: tree({ a: 'TODO: rest', '.env': 'TODO' }).root }));
  expect([...tools.filter((each) => each.readOnly === true)].map((each) => each.name)).toEqual([
    'list_files',
    'read_file',
    'search_files',
  ]);
  expect((await tools.call('todos', {})).text).toBe('a:1: TODO: rest');
});
