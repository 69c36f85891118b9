import type { ToolSpec } from '../../core/tool.js';
import { parameterText, termsOfWord, wordsOf } from './terms.js';

const WEIGHT = { name: 3, description: 2, parameters: 1 };
const SATURATION = 2;
const LENGTH_PENALTY = 0.75;

/** The tools that hold a term, and how often each does. */
interface Postings {
  tools: number[];
  counts: number[];
}

/**
 * BM25 over words and their pieces. MiniSearch would multiply each score by the number of terms matched, which favours
 * wordy tools for a chatty question, and takes several times as long on queries of this length.
 */
export class WordIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #damping: number[];

  constructor(tools: readonly ToolSpec[]) {
    const postingsByWord = new Map<string, Postings[]>();
    const lengths = tools.map((tool, index) => {
      const { labels, prose } = parameterText(tool);
      const texts = { name: tool.name, description: tool.description, parameters: `${labels} ${prose}` };
      let length = 0;
      for (const field of ['name', 'description', 'parameters'] as const) {
        for (const word of wordsOf(texts[field])) {
          const lists = postingsByWord.get(word) ?? termsOfWord(word).map((term) => this.#postingsOf(term));
          postingsByWord.set(word, lists);
          for (const list of lists) count(list, index, WEIGHT[field]);
          length += lists.length * WEIGHT[field];
        }
      }
      return length;
    });
    const usual = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    this.#damping = lengths.map((length) => SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usual));
  }

  /** One score for each tool, in order; zero when it shares nothing with the query. */
  scores(query: string): number[] {
    const damping = this.#damping;
    const scores = damping.map(() => 0);
    for (const term of new Set(wordsOf(query).flatMap(termsOfWord))) {
      const { tools = [], counts = [] } = this.#postings.get(term) ?? {};
      const rarity = Math.log(1 + (scores.length - tools.length + 0.5) / (tools.length + 0.5));
      tools.forEach((tool, at) => {
        const count = counts[at] as number;
        scores[tool] = (scores[tool] as number) + (rarity * count) / (count + (damping[tool] as number));
      });
    }
    return scores;
  }

  #postingsOf(term: string): Postings {
    const postings = this.#postings.get(term) ?? { tools: [], counts: [] };
    this.#postings.set(term, postings);
    return postings;
  }
}

function count({ tools, counts }: Postings, tool: number, weight: number): void {
  if (tools.at(-1) === tool) counts.push((counts.pop() as number) + weight);
  else {
    tools.push(tool);
    counts.push(weight);
  }
}
