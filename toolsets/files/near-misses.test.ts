import { setUp } from './fixtures/tree.js';

it.each([
  ['Ada’s notes.md', "Ada's notes.md"],
  ["Ada's notes.md", 'Ada’s notes.md'],
  ['“Plan” – 2024/cafe\u0301.md', '"Plan" - 2024/café.md'],
  ['9.41\u202fAM.md', '9.41 AM.md'],
  ['two  spaces\u200b.md', 'two spaces.md'],
  ['ﬁle（１）.md', 'file(1).md'],
])('finds %s as %s', async (name, path) => {
  const { text, stored } = setUp({ [name]: 'one' });
  expect(await text('read_file', { path })).toBe('one');
  expect(await text('edit_file', { path, old_text: 'one', new_text: 'two' })).toContain(name);
  expect(stored(name)).toBe('two');
});

it('prefers the exact name, and spells out several that fit', async () => {
  const { text } = setUp({ 'a–b': 'en', 'a—b': 'em' });
  expect(await text('read_file', { path: 'a—b' })).toBe('em');
  expect(await text('read_file', { path: 'a-b' })).toContain('"a\\u2013b" and "a\\u2014b"');
});

it('replaces no file on a guess, and makes no twin of a folder', async () => {
  const { code, text, stored } = setUp({ 'Ada’s/it’s.md': 'one' });
  expect(await code('write_file', { path: "Ada's/it's.md", content: 'two' })).toBe('files_invalid_path');
  expect(stored('Ada’s/it’s.md')).toBe('one');
  expect(await text('write_file', { path: "Ada's/new.md", content: '' })).toBe('Created Ada’s/new.md.');
});

it('reaches nothing hidden by a lookalike', async () => {
  const { text } = setUp(
    { 'Ada’s pay.md': 'secret', 'Bo’s/pay.md': 'secret' },
    { hide: ['Ada’s pay.md', 'Bo’s/pay.md'] },
  );
  expect(await text('read_file', { path: "Ada's pay.md" })).toMatch(/^Error: No such file[^’]*$/);
  expect(await text('read_file', { path: "Bo's/pay.md" })).toMatch(/^Error/);
});

it.each([
  ['const total = sum(item);', 'line 2: "\\tconst total = sum(items);"'],
  ['function pay() {\n  const total = sum(items);\n', 'line 2: "\\tconst total'],
  ["\tconst total = sum(items);\n\treturn 'It's paid';", 'line 3: "\\treturn \'It’s paid\';"'],
  ['sum(itms)', 'line 2'],
  ['SELECT * FROM 12345', 'changed. Copy it'],
])('gives the line nearest to %j', async (old_text, hint) => {
  const { text } = setUp({
    'a.js': "function pay() {\r\n\tconst total = sum(items);\r\n\treturn 'It’s paid';\r\n}\r\n",
  });
  expect(await text('edit_file', { path: 'a.js', old_text, new_text: '' })).toContain(hint);
});
