import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { extractTools } from 'toolwright';
import { DocumentTools } from 'toolwright/toolsets/documents';
import { docx, paragraph, pdf, wordPart, zip } from '../fixtures/documents.js';
import { setUp, tree } from '../fixtures/tree.js';

const RATES = [
  ['City', 'Hotel', 'Meals'],
  ['Oslo', '', '50'],
  ['Rome', '120', '40'],
];
const PAGE = '<title>Help</title><script>var zebra</script><h2>Caf&eacute;</h2><p>Open <b>daily</b></p>';
const library = (files, options = {}) => new DocumentTools({ root: tree(files).root, ...options });

it('reads and searches a PDF by page, with its table in columns', async () => {
  const { text } = setUp({ 'a.PDF': pdf([['Travel'], ['Rates', RATES]]) });
  expect(await text('read_file', { path: 'a.PDF' })).toBe(
    '[Page 1]\nTravel\n[Page 2]\nRates\n\nCity | Hotel | Meals\nOslo |  | 50\nRome | 120 | 40\n',
  );
  expect(await text('search_files', { query: 'rome' })).toBe('a.PDF:8: [page 2] Rome | 120 | 40');
  expect(await text('read_file', { path: 'a.PDF', start_line: 8 })).toBe('Rome | 120 | 40\n');
});

it('reads and searches a DOCX by heading, with its header', async () => {
  const header = { 'word/header1.xml': wordPart('hdr', paragraph('Ref HX-22')) };
  const { text } = setUp({ 'a.docx': docx(['# Travel', 'It’s <paid>', '## Rates', RATES], header) });
  expect(await text('read_file', { path: 'a.docx' })).toMatch(
    /^Header or footer: Ref HX-22\n\n# Travel\n\nIt’s <paid>\n\n## Rates\n\nCity \| Hotel \| Meals\nOslo \| +\| 50\n/,
  );
  expect(await text('search_files', { query: "it's" })).toBe('a.docx:5: [Travel] It’s <paid>');
});

it('leaves out what Word hides, directly or by a style', async () => {
  const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const line = (properties, ...runs) => `<w:p><w:pPr>${properties}</w:pPr>${runs.join('')}</w:p>`;
  const style = (id, xml) => `<w:style w:styleId="${id}"><w:name w:val="${id}"/>${xml}</w:style>`;
  const [hidden, shown] = ['<w:vanish/>', '<w:vanish w:val="0"/>'];
  const body = [
    line(
      `<w:rPr>${hidden}</w:rPr>`,
      run('Prix 𝟙: '),
      run('900', hidden),
      run('750', shown),
      run('!', '<w:webHidden/>'),
    ),
    line('', run('Ask'), run(' in secret', '<w:rStyle w:val="Aside"/>')),
    line('<w:pStyle w:val="Draft"/>', run('Never'), run('Always', shown)),
  ];
  const file = zip({
    'word/document.xml': wordPart('document', `<w:body>${body.join('')}</w:body>`),
    'word/styles.xml': wordPart(
      'styles',
      style('Aside', '<w:basedOn w:val="Draft"/>') +
        style('Draft', `<w:basedOn w:val="Aside"/><w:rPr>${hidden}</w:rPr>`),
    ),
    'word/footer1.xml': wordPart('ftr', line('', run('Internal', hidden))),
  });
  expect(await setUp({ 'a.docx': file }).text('read_file', { path: 'a.docx' })).toBe('Prix 𝟙: 750!\n\nAsk\n\nAlways\n');
});

it('shows and edits HTML as source, and gives its text when asked', async () => {
  const { text, stored } = setUp({ 'a.html': PAGE });
  expect(await text('read_file', { path: 'a.html' })).toBe(PAGE);
  expect(await text('search_files', { query: 'zebra' })).toBe(`a.html:1: ${PAGE}`);
  expect(await text('read_file', { path: 'a.html', as_text: true })).toBe('Help\n\n## Café\n\nOpen daily\n');
  expect(await text('search_files', { query: 'open daily', as_text: true })).toBe('a.html:5: [Café] Open daily');
  await text('edit_file', { path: 'a.html', old_text: '<b>daily</b>', new_text: 'weekly' });
  expect(stored('a.html')).toBe(PAGE.replace('<b>daily</b>', 'weekly'));
});

it.each([
  Buffer.from('<meta charset="windows-1252">Caf\xe9\x92s \x80', 'latin1'),
  Buffer.from('<meta charset="windows-1252">Café’s €'),
  Buffer.from('<meta charset="unheard-of">Caf&eacute;&rsquo;s &euro;'),
])('reads a page in the charset that it names, if that can be true (%#)', async (page) => {
  expect(await setUp({ 'a.htm': page }).text('read_file', { path: 'a.htm', as_text: true })).toBe('Café’s €\n');
});

it('never writes text over a PDF or DOCX, even one that is all ASCII or behind a link', async () => {
  const { code, stored } = setUp({ 'a.pdf': '%PDF-1.4 Rome', 'link.txt': { link: 'a.pdf' } });
  for (const path of ['a.pdf', 'link.txt', 'new.docx', 'a.pdf/.']) {
    expect(await code('write_file', { path, content: 'Oslo' })).toBe('files_not_text');
  }
  expect(await code('edit_file', { path: 'a.pdf', old_text: 'Rome', new_text: 'Oslo' })).toBe('files_not_text');
  expect(stored('a.pdf')).toBe('%PDF-1.4 Rome');
});

it.each([4 * 2 ** 20, 1])('cites pages and headings, with maxIndexBytes %d', async (maxIndexBytes) => {
  const files = {
    'a.pdf': pdf([['One'], ['Ferries']]),
    'b.docx': docx(['# Pay', '## Bonus', 'Yearly']),
    'c.html': PAGE,
  };
  const tools = library(files, { maxIndexBytes });
  const found = async (query) => (await tools.searchDocuments(query)).results;
  expect(await tools.searchDocuments('ferries')).toEqual({
    results: [{ source: 'a.pdf', line: 4, page: 2, excerpt: 'Ferries' }],
  });
  expect(await found('yearly')).toMatchObject([{ source: 'b.docx', heading: 'Pay > Bonus' }]);
  expect(await found('daily')).toMatchObject([{ source: 'c.html', heading: 'Café' }]);
  expect(await found('zebra page')).toEqual([]);
});

it('gives the first row with an excerpt from inside a long table', async () => {
  const rows = Array.from({ length: 200 }, (_, index) => [`Town${index}`, `${index}`, '9']);
  const { results } = await library({ 'a.docx': docx([[RATES[0], ...rows]]) }).searchDocuments('Town150');
  expect(results).toMatchObject([{ columns: 'City | Hotel | Meals' }]);
});

it.each([4 * 2 ** 20, 1])('follows a PDF table over pages, with maxIndexBytes %d', async (maxIndexBytes) => {
  const rows = (from) => Array.from({ length: 30 }, (_, index) => [`Town${from + index}x`, '', '9']);
  const file = pdf([[RATES], ['Rates, continued', [...rows(0), ['(north)'], ...rows(30)]], [rows(60)]]);
  const tools = library({ 'a.pdf': file }, { maxIndexBytes, excerptLength: 150 });
  for (const town of ['Town0x', 'Town20x', 'Town55x', 'Town60x', 'Town89x']) {
    expect((await tools.searchDocuments(town)).results).toMatchObject([
      { columns: 'City | Hotel | Meals', excerpt: expect.stringContaining(`${town} |  | 9`) },
    ]);
  }
});

it.each([4 * 2 ** 20, 1])('finds a hyphenated word, with maxIndexBytes %d', async (maxIndexBytes) => {
  const lines = [['Staff are paid monthly'], ['and any reim-'], ['bursement by a third-'], ['party is too.']];
  const files = { 'a.pdf': pdf([[lines]]), 'b.docx': docx(['Sub\u00ADsistence']), 'c.html': 'Allow&shy;ance' };
  const tools = library(files, { maxIndexBytes, excerptLength: 50 });
  const found = async (query) => (await tools.searchDocuments(query)).results.map(({ excerpt }) => excerpt);
  for (const query of ['reimbursement', 'third party'])
    expect(await found(query)).toEqual(['and any reim-\nbursement by a third-\nparty is too.']);
  expect([await found('subsistence'), await found('allowance')]).toEqual([['Subsistence'], ['Allowance']]);
});

it('gives the line where a hyphenated word of a PDF starts', async () => {
  const { text } = setUp({ 'a.pdf': pdf([[[['and any reim-'], ['bursement is paid']]]]) });
  const found = (query) => text('search_files', { query });
  expect(await found('reimbursement')).toBe('a.pdf:2: [page 1] and any reim- [reimbursement]');
  expect(await found('is paid')).toBe('a.pdf:3: [page 1] bursement is paid');
});

it('gives a script results beside other formats, and fails it beside a damaged file, at any count', async () => {
  const files = { 'a.md': 'Ferries', 'b.csv': 'a,b', 'c.xlsx': '', 'd.png': '' };
  for (const max_results of [1, 5]) {
    const search = (files) =>
      extractTools(library(files)).call('search_documents', { query: 'ferries', max_results }, { dataLimit: 1e6 });
    expect(await search(files)).toMatchObject({ ok: true, value: { note: expect.stringContaining('b.csv, c.xlsx') } });
    expect(await search({ ...files, 'e.pdf': '' })).toMatchObject({
      error: { code: 'partial_result', message: expect.stringMatching(/data\. Damaged[^:]*: e\.pdf\.$/) },
    });
  }
});

it('says that a document is nested too deeply', async () => {
  const nested = (tag, inner) => `<${tag}>`.repeat(6000) + inner + `</${tag}>`.repeat(6000);
  const body = wordPart('document', `<w:body>${nested('w:customXml', paragraph('Deep'))}</w:body>`);
  const tools = library({ 'a.html': nested('div', 'Deep'), 'b.docx': zip({ 'word/document.xml': body }) });
  expect((await tools.searchDocuments('deep')).note).toContain('Nested too deeply, so not read: a.html, b.docx.');
});

it('follows a document that changes', async () => {
  const { root } = tree({ 'a.pdf': pdf([['Before']]) });
  const tools = new DocumentTools({ root });
  expect((await tools.searchDocuments('before')).results).toHaveLength(1);
  writeFileSync(join(root, 'a.pdf'), pdf([['Latest']]));
  expect((await tools.searchDocuments('before latest')).results).toMatchObject([{ excerpt: 'Latest' }]);
});

const key = `<${'ab'.repeat(32)}>`;
const locked = pdf([['Secret']], { trailer: `/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>/ID[<00><00>]` });

/** Each form draws the next ten times over. */
function endless() {
  const form = (next) => {
    const [resources, commands] =
      next < 16
        ? [`/XObject<</X ${next} 0 R>>`, '/X Do '.repeat(10)]
        : ['/Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>', 'BT /F 9 Tf 5 5 Td (a) Tj ET'];
    return `<</Subtype/Form/BBox[0 0 9 9]/Resources<<${resources}>>/Length ${commands.length}>>stream\n${commands}\nendstream`;
  };
  const objects = Array.from({ length: 13 }, (_, index) => form(index + 4));
  return pdf([Buffer.from('/X Do')], { objects, resources: '/XObject<</X 3 0 R>>' });
}

const inflating = () => zip({ 'word/document.xml': ' '.repeat(2 ** 20) });
function understated() {
  const file = inflating();
  file.writeUInt32LE(10, file.lastIndexOf('PK\x01\x02') + 24);
  return file;
}

it.each([
  ['scan.pdf', () => pdf([[], []]), 'No text on any page (blank, or a scan that needs OCR)'],
  ['locked.pdf', () => locked, 'Encrypted, so not read'],
  ['locked.docx', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'Encrypted, or in the older .doc format'],
  ['cut.pdf', () => pdf([['One']]).subarray(0, 60), 'Damaged'],
  ['empty.pdf', () => '', 'Damaged'],
  ['text.docx', () => 'One', 'Damaged'],
  ['blank.docx', () => docx([]), 'No text'],
  ['big.pdf', () => Buffer.alloc(100_001), 'Larger than 100000 bytes'],
  ['wordy.html', () => 'word '.repeat(10_000), 'Expands past the limit'],
  ['inflating.docx', inflating, 'Expands past the limit'],
  ['understated.docx', understated, 'Expands past the limit'],
  ['inflating.pdf', () => pdf([Buffer.alloc(2 ** 20, ' ')]), 'Expands past the limit'],
  ['twice.pdf', () => pdf([deflateSync(Buffer.alloc(2 ** 20, ' '))]), 'Expands past the limit'],
  ['endless.pdf', endless, 'Takes longer than maxParseMs'],
])('names %s and why it is not read, and reads the rest', async (path, make, reason) => {
  const limits = { maxDocumentBytes: 100_000, maxParseMs: 2000 };
  const { root, call, text } = setUp({ [path]: make(), 'z.pdf': pdf([['Ferries']]) }, limits);
  const { results, note } = await new DocumentTools({ root, ...limits }).searchDocuments('ferries');
  const read: any = await call('read_file', { path, as_text: true });
  expect(results).toHaveLength(1);
  expect(read.error.code).toBe('files_unreadable');
  for (const said of [note, read.text, await text('search_files', { query: 'nowhere', as_text: true })]) {
    expect(said).toContain(reason);
    expect(said).toContain(path);
  }
});

it('names the pages that have no text', async () => {
  const { root, text } = setUp({ 'a.pdf': pdf([['One'], [], ['Three'], []]) });
  expect(await text('read_file', { path: 'a.pdf' })).toMatch(/Three\n.*\[Little or no text on page 2, 4 /s);
  expect((await new DocumentTools({ root }).searchDocuments('one')).note).toMatch(/page 2, 4 .*: a\.pdf/);
});

it('names a scan that has only a stamp for text', async () => {
  const picture =
    '<</Subtype/Image/Width 1700/Height 2200/BitsPerComponent 1/ColorSpace/DeviceGray/Length 0>>stream\n\nendstream';
  const stamped = Buffer.from('/P Do BT /F 9 Tf 9 9 Td (Scanned by Acme) Tj ET');
  const file = pdf([['Short'], stamped], { objects: [picture], resources: '/XObject<</P 3 0 R>>' });
  expect((await library({ 'a.pdf': file }).searchDocuments('rent')).note).toMatch(/no text on page 2 .*: a\.pdf/);
});

it('answers from the other files while one is still being read', async () => {
  const tools = library({ 'a.pdf': endless(), 'b.md': 'Ferries' }, { timeoutMs: 2000, maxParseMs: 4000 });
  expect(await tools.searchDocuments('ferries')).toMatchObject({
    results: [{ source: 'b.md' }],
    note: 'Not read in the time allowed, so ask again: a.pdf.',
  });
});

it('fetches nothing and opens no other file', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}/`;
  const outside = join(tree({ 'note.txt': 'outside' }).root, 'note.txt');
  const entities = `<!DOCTYPE d [<!ENTITY a SYSTEM "file://${outside}"><!ENTITY b SYSTEM "${url}">]>`;
  const body = wordPart('document', '<w:body><w:p><w:r><w:t>inside &a; &b;</w:t></w:r></w:p></w:body>');
  const stream = (file) => `<</Subtype/Form/BBox[0 0 9 9]/F${file}/Length 0>>stream\n\nendstream`;
  const { results } = await library({
    'a.docx': zip({ 'word/document.xml': entities + body }),
    'b.html': `inside <iframe src="file://${outside}"></iframe><img src="${url}"><link rel=stylesheet href="${url}">`,
    'c.pdf': pdf([Buffer.from('/A Do /B Do BT /F 9 Tf 9 9 Td (inside) Tj ET')], {
      objects: [stream(`(${outside})`), stream(`<</FS/URL/F(${url})>>`)],
      resources: '/XObject<</A 3 0 R/B 4 0 R>>',
    }),
  }).searchDocuments('inside outside');
  server.close();
  expect(results.map(({ source }) => source)).toEqual(expect.arrayContaining(['b.html', 'c.pdf']));
  expect(JSON.stringify(results)).not.toContain('outside');
  expect(requests).toBe(0);
});
