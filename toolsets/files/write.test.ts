import { chmodSync, chownSync, lstatSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { extractTools } from 'toolwright';
import { WritableFileTools } from 'toolwright/toolsets/files';
import { setUp } from './fixtures/tree.js';
import { changeFile } from './write.js';

const edit = (old_text, new_text, more = {}) => ({ path: 'a', old_text, new_text, ...more });

it('changes nothing without approval', async () => {
  const { tools, stored } = setUp({ a: 'old' });
  const refused = { error: { code: 'approval_required' } };
  expect(await tools.call('write_file', { path: 'a', content: 'new' })).toMatchObject(refused);
  expect(await tools.call('edit_file', edit('old', 'new'))).toMatchObject(refused);
  expect(stored('a')).toBe('old');
});

it('creates a file and its folders', async () => {
  const { text, code, stored, root } = setUp();
  expect(await text('write_file', { path: 'new folder/é.txt', content: 'a\r\nb' })).toBe('Created new folder/é.txt.');
  expect(stored('new folder/é.txt')).toBe('a\r\nb');
  for (const path of ['.', 'new folder', 'other/', 'new folder/é.txt/below']) {
    expect(await code('write_file', { path, content: '' })).toBe('files_wrong_kind');
  }
  expect(readdirSync(root, { recursive: true })).toHaveLength(2);
});

it.each([
  ['a\nb\n', 'x\ny\n', 'a\n1\n2\n'],
  ['\uFEFFa\r\nb\r\n', '\uFEFFx\r\ny\r\n', '\uFEFFa\r\n1\r\n2\r\n'],
  ['a\rb\r', 'x\ry\r', 'a\r1\r2\r'],
  ['z\nz\r\na\r\nb', 'x\r\ny\r\n', 'z\nz\r\na\r\n1\r\n2'],
])('keeps the mark and line ends of %j', async (before, written, edited) => {
  const { call, stored } = setUp({ a: before, b: before });
  await call('write_file', { path: 'b', content: 'x\ny\n' });
  await call('edit_file', edit('a\nb', 'a\n1\n2'));
  expect([stored('b'), stored('a')]).toEqual([written, edited]);
});

it('replaces as a plain string does, whatever the line ends', async () => {
  const text = (minLength) =>
    fc.string({ unit: fc.constantFrom('a', '\n', '$&', '😀'), minLength, maxLength: minLength + 3 });
  const property = fc.asyncProperty(
    text(0),
    text(1),
    text(0),
    text(0),
    fc.constantFrom('\n', '\r\n'),
    async (head, old, tail, next, end) => {
      const before = `top\n${head}${old}${tail}${old}`;
      const { call, stored } = setUp({ a: before.replaceAll('\n', end) });
      await call('edit_file', edit(old, next, { replace_all: true }));
      expect(stored('a')).toBe(before.split(old).join(next).replaceAll('\n', end));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it.each([
  ['a\r\nb\r\n', '\r', '', 'a\nb\n'],
  ['a\nb\n', '\r', '', 'files_no_match'],
  ['a\r\nb\r\n', '\r\n', '\n', 'a\nb\n'],
  ['a\nb\n', '\r\n', '\n', 'files_no_match'],
  ['a\nb\r\n', '\n', '\r\n', 'a\r\nb\r\n'],
  ['a\r\nb\r\n', '\n', '\r\n', 'files_no_change'],
  ['a\nb\r\nc\n', 'a\nb\nc', 'A\nb\nC', 'A\nb\r\nC\n'],
  ['a\nb\r\nc\n', 'a\nb\nc', 'a\nnew\nb\nc', 'a\nnew\r\nb\r\nc\n'],
  ['a\nb\r\nc\nd', 'a\nb\nc\n', 'b\nc\n', 'b\r\nc\nd'],
  ['a\r\n\r\nb', '\n\n', '\n', 'a\r\nb'],
])('in %j, replacing %j by %j gives %j', async (before, old, next, outcome) => {
  const { code, stored } = setUp({ a: before });
  const refusal = await code('edit_file', edit(old, next, { replace_all: true }));
  expect([refusal ?? stored('a'), refusal && stored('a')]).toEqual([outcome, refusal && before]);
});

it('edits a large file across its pauses', async () => {
  const { text, stored } = setUp({ a: 'é,\r\n'.repeat(200_000) });
  expect(await text('edit_file', edit(',\n', ';\n', { replace_all: true }))).toContain('200000 replacements');
  expect(stored('a') === 'é;\r\n'.repeat(200_000)).toBe(true);
});

it('refuses text that matches twice or not at all', async () => {
  const { text, code, stored } = setUp({ a: 'x\naaa\nx\n' });
  expect(await text('edit_file', edit('x', 'y'))).toContain('more than once (line 1, 3)');
  expect(await code('edit_file', edit('aa', 'y'))).toBe('files_many_matches');
  expect(await code('edit_file', edit('z', 'y'))).toBe('files_no_match');
  expect(await code('edit_file', edit('', 'y'))).toBe('files_no_match');
  expect(stored('a')).toBe('x\naaa\nx\n');
});

it('edits a name and a text that are stored in the other Unicode form', async () => {
  const { call, stored, root } = setUp({ 'e\u0301': 'cafe\u0301' });
  await call('edit_file', edit('caf\u00e9', 'bar', { path: '\u00e9' }));
  expect([stored('e\u0301'), readdirSync(root).length]).toEqual(['bar', 1]);
});

it.each([Buffer.from('old café', 'latin1'), Buffer.from('\uFEFFold', 'utf16le'), Buffer.from('old\0')])(
  'leaves alone a file that is not UTF-8 text (%#)',
  async (bytes) => {
    const { code, stored } = setUp({ a: bytes });
    expect(await code('edit_file', edit('old', 'new'))).toBe('files_not_text');
    expect(await code('write_file', { path: 'a', content: 'new' })).toBe('files_not_text');
    expect(stored('a', 'hex')).toBe(bytes.toString('hex'));
  },
);

it('refuses to split a character, or to pass the size limit', async () => {
  const { code, stored } = setUp({ a: '😀 a a a', big: 'x'.repeat(21) }, { maxWriteBytes: 20 });
  expect(await code('edit_file', edit('\ud83d', 'x'))).toBe('files_not_text');
  expect(await code('edit_file', edit('a', 'x'.repeat(9), { replace_all: true }))).toBe('files_too_large');
  expect(await code('write_file', { path: 'a', content: 'é'.repeat(11) })).toBe('files_too_large');
  expect(await code('write_file', { path: 'big', content: '' })).toBe('files_too_large');
  expect(stored('a')).toBe('😀 a a a');
});

it('keeps permissions, owner and links, and respects a read-only file', async () => {
  const { call, text, stored, root } = setUp({ script: 'old', a: { link: 'script' }, locked: 'old' });
  chmodSync(join(root, 'script'), 0o750);
  chmodSync(join(root, 'locked'), 0o444);
  if (process.getuid?.() === 0) chownSync(join(root, 'script'), 1234, 1234);
  const { mode, uid, gid } = statSync(join(root, 'script'));
  await call('edit_file', edit('old', 'new'));
  expect(statSync(join(root, 'script'))).toMatchObject({ mode, uid, gid });
  expect([stored('script'), lstatSync(join(root, 'a')).isSymbolicLink()]).toEqual(['new', true]);
  expect(await text('write_file', { path: 'locked', content: 'new' })).toContain('read-only');
});

it('loses none of many edits at once, and never shows half a file', async () => {
  const words = Array.from({ length: 20 }, (_, index) => `<${index}>`);
  const content = words.join('-'.repeat(5000));
  const { tools, stored, root } = setUp({ a: content, link: { link: 'a' } });
  const other = extractTools(new WritableFileTools({ root }));
  const lengths = new Set();
  const watch = setInterval(() => lengths.add(stored('a').length), 0);
  const edits = words.map((word, index) =>
    (index % 2 ? tools : other).call('edit_file', edit(word, `[${index}]`, { path: index % 3 ? 'a' : 'link' }), {
      approve: () => true,
    }),
  );
  await Promise.all(edits);
  clearInterval(watch);
  expect(stored('a').match(/\[\d+\]/g)).toHaveLength(20);
  expect([...lengths]).toEqual([content.length]);
});

it('gives way to another writer or a cancellation, and leaves no temporary file', async () => {
  const { root, stored } = setUp({ a: 'old' });
  const entry = { path: 'a', real: join(root, 'a'), kind: 'file' as const };
  const overtaken = () => {
    writeFileSync(entry.real, 'theirs');
    return Buffer.from('ours');
  };
  await expect(changeFile(entry, overtaken, 100)).rejects.toMatchObject({ code: 'files_conflict' });
  await expect(changeFile(entry, () => Buffer.from('ours'), 100, AbortSignal.abort(new Error('Stop')))).rejects.toThrow(
    'Stop',
  );
  expect([stored('a'), readdirSync(root)]).toEqual(['theirs', ['a']]);
});
