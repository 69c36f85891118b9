import type { ToolSpec } from '../../core/tool.js';
import { parameterText, piecesOf, rootOf, wordsOf } from './terms.js';

const WEIGHT = { name: 3, description: 2, parameters: 1 };
const SATURATION = 2;
const LENGTH_PENALTY = 0.75;
/** The share by which a tool's score grows when the query holds its whole name. */
const NAME_BONUS = 0.5;

/** The tools that hold a term, how often each does, and those that have it as a word of their name. */
interface Postings {
  tools: number[];
  counts: number[];
  named?: number[];
}

/**
 * BM25 over the roots and pieces of words. MiniSearch would multiply each score by the number of terms matched, which
 * favours wordy tools for a chatty question, and takes several times as long on queries of this length.
 */
export class WordIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #damping: number[];
  /** For each tool, the summed rarity of the words of its name. */
  readonly #nameRarity: number[];

  constructor(tools: readonly ToolSpec[]) {
    const postingsByWord = new Map<string, Postings[]>();
    const postingsOfWord = (word: string): Postings[] => {
      let lists = postingsByWord.get(word);
      if (!lists) {
        lists = [rootOf(word), ...piecesOf(word)].map((term) => this.#postingsOf(term));
        postingsByWord.set(word, lists);
      }
      return lists;
    };
    const names: Postings[][] = [];
    const lengths = tools.map((tool, index) => {
      const { labels, prose } = parameterText(tool);
      const words = {
        name: wordsOf(tool.name),
        description: wordsOf(tool.description),
        parameters: wordsOf(`${labels} ${prose}`),
      };
      let length = 0;
      for (const field of ['name', 'description', 'parameters'] as const) {
        const weight = WEIGHT[field];
        for (const word of words[field]) {
          const lists = postingsOfWord(word);
          for (const list of lists) count(list, index, weight);
          length += lists.length * weight;
        }
      }
      const roots = [...new Set(words.name.map((word) => postingsOfWord(word)[0] as Postings))];
      for (const root of roots) (root.named ??= []).push(index);
      names.push(roots);
      return length;
    });
    const usual = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    this.#damping = lengths.map((length) => SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usual));
    this.#nameRarity = names.map((roots) => roots.reduce((sum, root) => sum + this.#rarity(root), 0));
  }

  /** One score for each tool, in order; zero when it holds none of the weighted terms. */
  scores(terms: ReadonlyMap<string, number>): number[] {
    const damping = this.#damping;
    const scores = new Float64Array(damping.length);
    const nameShares = new Float64Array(damping.length);
    for (const [term, weight] of terms) {
      const postings = this.#postings.get(term);
      if (!postings) continue;
      const worth = weight * this.#rarity(postings);
      postings.tools.forEach((tool, at) => {
        const count = postings.counts[at] as number;
        scores[tool] = (scores[tool] as number) + (worth * count) / (count + (damping[tool] as number));
      });
      for (const tool of postings.named ?? []) {
        nameShares[tool] = (nameShares[tool] as number) + worth / (this.#nameRarity[tool] as number);
      }
    }
    return damping.map((_, tool) => (scores[tool] as number) * (1 + NAME_BONUS * (nameShares[tool] as number)));
  }

  #rarity({ tools }: Postings): number {
    return Math.log(1 + (this.#damping.length - tools.length + 0.5) / (tools.length + 0.5));
  }

  #postingsOf(term: string): Postings {
    const postings = this.#postings.get(term) ?? { tools: [], counts: [], named: undefined };
    this.#postings.set(term, postings);
    return postings;
  }
}

function count({ tools, counts }: Postings, tool: number, weight: number): void {
  const last = tools.length - 1;
  if (last >= 0 && tools[last] === tool) counts[last] = (counts[last] as number) + weight;
  else {
    tools.push(tool);
    counts.push(weight);
  }
}
