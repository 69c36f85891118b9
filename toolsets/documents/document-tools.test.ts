import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Agent, ToolContext, extractTools, tool } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { DocumentTools } from 'toolwright/toolsets/documents';
import { type Files, tree } from '../files/fixtures/tree.js';
import { passagesOf } from './passages.js';

const RETURNS =
  '# Returns\n\n## Refunds\n\nOur policy is to refund within 30 days.\n\n## Damaged goods\n\nSend a photo of the box.\n';
const HANDBOOK = {
  'returns.md': RETURNS,
  'guides/Shipping Times.TXT': 'Parcels leave in two days. What is the cost? It is what it is.',
  'office.md': 'The cafe\u0301 serves crème brûlée. Error E1234 means the oven is off.',
  'tokyo.md': '東京の事務所は月曜日に休みです。',
  'moscow.md': 'Офис закрыт.',
  'data.json': '"refund"',
};

function setUp(files: Files, options = {}) {
  const { root } = tree(files);
  const tools = extractTools(new DocumentTools({ root, ...options }));
  const search = async (query, max_results?): Promise<any> => {
    const result = await tools.call('search_documents', { query, max_results });
    if (!result.ok) throw result.error;
    return result.value;
  };
  return { root, tools, search, sources: async (query) => (await search(query)).results.map(({ source }) => source) };
}

describe.each([
  ['indexed', {}],
  ['too large to index', { maxIndexBytes: 1 }],
])('a folder that is %s', (_, options) => {
  const { search, sources } = setUp(HANDBOOK, options);

  it('gives an excerpt with its file, line and headings', async () => {
    expect(await search('photos of damage')).toEqual({
      note: 'Not documents, so not searched: data.json.',
      results: [
        {
          source: 'returns.md',
          line: 7,
          heading: 'Returns > Damaged goods',
          excerpt: '## Damaged goods\n\nSend a photo of the box.',
        },
      ],
    });
  });

  it.each([
    ['What is the refund policy?', 'returns.md'],
    ['policies', 'returns.md'],
    ['refunded', 'returns.md'],
    ['shipping', 'guides/Shipping Times.TXT'],
    ['leaving', 'guides/Shipping Times.TXT'],
    ['what is it', 'guides/Shipping Times.TXT'],
    ['CAFÉ', 'office.md'],
    ['creme brulee', 'office.md'],
    ['e1234', 'office.md'],
    ['事務所', 'tokyo.md'],
    ['офис', 'moscow.md'],
  ])('answers %j from %s', async (query, source) => {
    expect((await sources(query))[0]).toBe(source);
  });

  it.each(['zebra', 'E1235', 'constructor', '(a+)+z$'])('finds nothing for %j', async (query) => {
    expect(await search(query)).toEqual({ results: [], note: expect.stringContaining('Try other words') });
  });

  it.each(['', ' ?! ', 'word '.repeat(300)])('refuses a query with no words or too many (%#)', async (query) => {
    await expect(search(query)).rejects.toMatchObject({ code: 'documents_invalid_query' });
  });

  it('puts a rare word above many common ones, and gives five results by default', async () => {
    const common = '# Part\n\nInvoice payment invoice payment.\n\n'.repeat(900);
    const { search } = setUp({ 'a.md': common, 'b.md': 'An invoice in escrow.', 'c.md': common }, options);
    const { results } = await search('invoice payment escrow');
    expect([results.length, results[0].source]).toEqual([5, 'b.md']);
    expect((await search('invoice', 20)).results).toHaveLength(20);
  });

  it.each([`\uFEFF${RETURNS.replaceAll('\n', '\r\n')}`, Buffer.from(`\uFEFF${RETURNS}`, 'utf16le')])(
    'reads a file from Windows (%#)',
    async (saved) => {
      expect(await setUp({ ...HANDBOOK, 'returns.md': saved }, options).search('refund')).toEqual(
        await search('refund'),
      );
    },
  );

  it('finds nothing hidden or outside, and waits for no pipe', async () => {
    const { root, sources } = setUp(
      {
        '../outside.md': 'password',
        '.env': 'password',
        '.git/notes.md': 'password',
        'hr/pay.md': 'password',
        'out.md': { link: '../outside.md' },
        'env.md': { link: '.env' },
        up: { link: '..' },
        'open.md': 'password',
        'same.md': { link: 'open.md' },
      },
      { ...options, hide: ['hr'] },
    );
    execFileSync('mkfifo', [join(root, 'pipe.md')]);
    expect(await sources('password')).toEqual(['open.md']);
  });

  it('says each time which files it could not read well', async () => {
    const { search } = setUp({ 'a.txt': Buffer.from('\0menu'), 'b.txt': Buffer.from('menu café', 'latin1') }, options);
    for (const query of ['menu', 'MENU'])
      expect((await search(query)).note).toMatch(/^Binary.*a\.txt\. Not valid UTF-8.*b\.txt\.$/);
  });

  it('follows changes on disk, with searches at once', async () => {
    const { root, sources } = setUp({ 'a.md': 'apple', 'b.md': 'apple' }, options);
    expect(await Promise.all([sources('apple'), sources('apple')])).toEqual([
      ['a.md', 'b.md'],
      ['a.md', 'b.md'],
    ]);
    writeFileSync(join(root, 'a.md'), 'mango');
    writeFileSync(join(root, 'c.md'), 'apple');
    rmSync(join(root, 'b.md'));
    expect([await sources('apple'), await sources('mango')]).toEqual([['c.md'], ['a.md']]);
  });

  it('cuts a file with no line breaks into short excerpts', async () => {
    const { results } = await setUp(
      { 'a.txt': `${'filler '.repeat(20_000)}needle ${'x'.repeat(100_000)}` },
      options,
    ).search('needle');
    expect(results).toEqual([{ source: 'a.txt', line: 1, excerpt: expect.stringMatching(/^(?=.*needle).{1,1000}$/) }]);
  });
});

it('forgives a misspelling', async () => {
  expect(await setUp(HANDBOOK).search('parsels')).toMatchObject({
    results: [{ source: 'guides/Shipping Times.TXT' }],
    note: expect.stringContaining('similar spelling'),
  });
});

it('says when there are no documents, and takes other kinds of file', async () => {
  expect((await setUp({ 'a.log': 'word' }).search('word')).note).toBe(
    'The folder holds no documents. Not documents, so not searched: a.log.',
  );
  expect(await setUp({ 'a.log': 'word' }, { include: ['*.log'] }).sources('word')).toEqual(['a.log']);
});

it('recovers from a search that was cancelled while indexing', async () => {
  const { tools, search } = setUp({ 'a.md': `needle\n\n${'# Part\n\nfiller\n'.repeat(10_000)}` });
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  await tools.call('search_documents', { query: 'needle' }, { signal: controller.signal });
  expect((await search('needle')).results).toHaveLength(1);
});

it('takes no comment in a code block for a heading', () => {
  const passages = [...passagesOf('a.md', ['# Set-up\n```sh\n# install\nmake\n```\n# Use ##\nRun.'], 1000)];
  expect(passages.map(({ heading }) => heading)).toEqual(['Set-up', 'Use']);
});

it('loses no text between passages, and gives each its line', () => {
  const chunk = fc.string({ unit: fc.constantFrom('word', ' ', '\n', '\n\n', '# ', '😀', '```'), maxLength: 60 });
  const property = fc.property(fc.array(chunk), fc.integer({ min: 2, max: 50 }), (chunks, length) => {
    const text = chunks.join('');
    let end = 0;
    for (const { excerpt, line } of passagesOf('a.md', chunks, length)) {
      const start = text.indexOf(excerpt, end);
      expect([text.slice(end, start).trim(), line]).toEqual(['', text.slice(0, start).split('\n').length]);
      expect(excerpt.length <= length && !/\p{Surrogate}/u.test(excerpt)).toBe(true);
      end = start + excerpt.length;
    }
    expect(text.slice(end).trim()).toBe('');
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

it('can be subclassed', async () => {
  class Handbook extends DocumentTools {
    @tool('Quote the refund policy.', { schema: { type: 'object', properties: {} } })
    async policy(_args: object, ctx: ToolContext) {
      return (await this.library.search('refund policy', 1, ctx.signal)).results[0].excerpt;
    }
  }
  const tools = extractTools(new Handbook({ root: tree(HANDBOOK).root }));
  expect((await tools.call('policy', {})).text).toContain('30 days');
  expect(tools.get('search_documents')).toMatchObject({ readOnly: true, inputSchema: { required: ['query'] } });
});

it('names a few documents in its guidance, but none that is hidden, guarded or one of many', async () => {
  async function guidanceOf(files: Files, options = {}, Toolset = DocumentTools) {
    const model = scriptedModel(['Done.']);
    const tools = extractTools(new Toolset({ root: tree(files).root }));
    await new Agent({ name: 'Desk', model, tools, ...options }).run('Hello');
    return model.requests[0].instructions;
  }
  class Filtered extends DocumentTools {
    override searchDocuments(query: string) {
      return super.searchDocuments(query, 1);
    }
  }
  const few = { 'b/lease.md': 'Rent', 'a\n.md': 'Fee', 'secrets.json.txt': 'Key', 'orders.csv': 'n' };
  const many = Object.fromEntries(Array.from({ length: 21 }, (_, at) => [`${at}.md`, 'Text']));
  expect(await guidanceOf(few)).toContain('["a\\n.md","b/lease.md"]');
  expect(await guidanceOf(many)).not.toContain('.md');
  expect(await guidanceOf(few, { guardrails: { toolCall: [() => true] } })).not.toContain('.md');
  expect(await guidanceOf(few, {}, Filtered)).not.toContain('.md');
});
