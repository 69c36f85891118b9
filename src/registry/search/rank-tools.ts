import type { JsonSchema } from '../../core/json.js';
import type { Tool } from '../../core/tool.js';
import { memoise } from '../../schema/memoise.js';
import { MeaningIndex, type Embed } from './meaning-index.js';
import { scoresByRequest } from './requests.js';
import { WordIndex } from './word-index.js';

const MAX_QUERY_LENGTH = 2000;
/** How much more meaning counts than wording, when both are known. */
const MEANING_WEIGHT = 2;

type Spec = Pick<Tool, 'name' | 'description' | 'inputSchema'>;

interface Indexes {
  specs: Spec[];
  words: WordIndex;
  meaning: (embed: Embed) => MeaningIndex;
}

/** A registry that is made anew for each request has new tools with the same schemas, and keeps its index. */
const indexesByFirstSchema = new WeakMap<JsonSchema, Indexes>();

const sameSpec = (a: Spec, b: Spec | undefined): boolean =>
  a.inputSchema === b?.inputSchema && a.name === b.name && a.description === b.description;

const indexesOf = memoise((tools: readonly Tool[]): Indexes => {
  const key = tools[0]?.inputSchema ?? {};
  const known = indexesByFirstSchema.get(key);
  if (known?.specs.length === tools.length && tools.every((tool, index) => sameSpec(tool, known.specs[index])))
    return known;
  const specs = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const indexes = {
    specs,
    words: new WordIndex(specs),
    meaning: memoise((embed: Embed) => new MeaningIndex(specs, embed)),
  };
  indexesByFirstSchema.set(key, indexes);
  return indexes;
});

/** Puts scores of different kinds on one scale. */
function standardised(scores: number[]): number[] {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const spread = Math.sqrt(scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / scores.length) || 1;
  return scores.map((score) => (score - mean) / spread);
}

/** The tools that fit a query, best first. */
export async function rankTools(tools: readonly Tool[], fullQuery: string, embed?: Embed): Promise<Tool[]> {
  // A long message has its request at the start or at the end, around whatever was pasted in.
  const half = MAX_QUERY_LENGTH / 2;
  const query =
    fullQuery.length > MAX_QUERY_LENGTH ? `${fullQuery.slice(0, half)} ${fullQuery.slice(-half)}` : fullQuery;
  if (!query.trim()) return [];
  const { words, meaning } = indexesOf(tools);
  let scores = scoresByRequest(words, query);
  const found = [...scores.keys()].filter((index) => embed ?? scores[index]);
  if (embed) {
    const closeness = standardised(await meaning(embed).scores(query));
    scores = standardised(scores).map((score, index) => score + MEANING_WEIGHT * (closeness[index] as number));
  }
  return found.sort((a, b) => (scores[b] as number) - (scores[a] as number)).map((index) => tools[index] as Tool);
}
