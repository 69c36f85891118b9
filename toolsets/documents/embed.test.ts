import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DocumentTools } from 'toolwright/toolsets/documents';
import { tree } from '../files/fixtures/tree.js';

const TOPICS = [/refund|money/i, /parcel|post/i, /holiday|leave/i];
const FILES = { 'a.md': 'Parcels go on Monday.', 'b.md': 'A refund takes a week.', 'c.md': 'Leave is 27 days.' };

function setUp(options = {}) {
  const { root } = tree(FILES);
  const asked: string[] = [];
  const embed = (texts) => {
    asked.push(...texts);
    return texts.map((text) => TOPICS.map((topic) => Number(topic.test(text))));
  };
  return { root, asked, tools: new DocumentTools({ root, embed, ...options }) };
}

it('finds by meaning, and still by a word that the embedding misses', async () => {
  const { tools } = setUp();
  expect((await tools.searchDocuments('money back', 1)).results).toMatchObject([{ source: 'b.md' }]);
  expect((await tools.searchDocuments('27', 1)).results).toMatchObject([{ source: 'c.md' }]);
});

it('embeds each passage once, and again only if it changes', async () => {
  const { root, asked, tools } = setUp();
  await tools.searchDocuments('money');
  writeFileSync(join(root, 'a.md'), 'Post goes on Friday.');
  expect((await tools.searchDocuments('parcel', 1)).results[0].excerpt).toBe('Post goes on Friday.');
  expect(asked.slice(3)).toEqual(['money', 'a: Post goes on Friday.', 'parcel']);
});

it('says when there is too much to search by meaning', async () => {
  expect((await setUp({ maxIndexBytes: 1 }).tools.searchDocuments('money')).note).toMatch(/words were matched/);
});

it('refuses a bad embed, and does not wait for ever', async () => {
  expect(() => setUp({ embed: 'model' })).toThrow('embed must be a function');
  await expect(setUp({ embed: () => [] }).tools.searchDocuments('a')).rejects.toMatchObject({
    code: 'invalid_embedding',
  });
  const stuck = setUp({ embed: () => new Promise(() => {}), timeoutMs: 100 });
  await expect(stuck.tools.searchDocuments('a')).rejects.toMatchObject({ code: 'files_timeout' });
});

it('fails with embed, as tool search does, and tries it again at the next search', async () => {
  let isDown = true;
  const { tools } = setUp({
    embed: async (texts) => (isDown ? Promise.reject(new Error('down')) : texts.map(() => [1])),
  });
  await expect(tools.searchDocuments('refund')).rejects.toThrow('down');
  isDown = false;
  expect((await tools.searchDocuments('refund', 1)).results).toMatchObject([{ source: 'b.md' }]);
});
