import { PassageIndex } from '../documents/passage-index.js';
import { queryWords } from '../documents/words.js';

const KINDS = [
  'Overview',
  'Guide',
  'Questions and answers',
  'History',
  'News',
  'Review',
  'Glossary',
  'Examples',
  'Comparison',
  'Further reading',
];

/** A made-up web page for `search_web` to find. */
export interface Page {
  title: string;
  url: string;
  snippet: string;
}

export type Search = (query: string, count: number) => Page[];

/** Results for any query, which state no fact that a model could pass on as true. */
export const placeholders: Search = (query, count) =>
  KINDS.slice(0, count).map((kind, index) => ({
    title: `${kind}: ${query}`,
    url: `https://example.com/simulated/${index + 1}?${new URLSearchParams({ q: query }).toString()}`,
    snippet: `A simulated page about "${query}". It holds no real information.`,
  }));

export function searchOver(pages: Page[]): Search {
  const index = new PassageIndex();
  const copies = pages.map(({ title, url, snippet }) => ({ title, url, snippet }));
  for (const [line, { title, snippet }] of copies.entries())
    index.add({ source: '', line, heading: title, excerpt: snippet });
  return (query, count) => index.search(queryWords(query), count).map(({ line }) => ({ ...(copies[line] as Page) }));
}
