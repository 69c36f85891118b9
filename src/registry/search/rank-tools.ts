import type { JsonSchema } from '../../core/json.js';
import { MeaningIndex, type Embed } from '../../core/meaning-index.js';
import type { Tool } from '../../core/tool.js';
import { memoise } from '../../schema/memoise.js';
import { scoresByRequest } from './requests.js';
import { parameterText, wordsOf } from './terms.js';
import { WordIndex } from './word-index.js';

const MAX_QUERY_LENGTH = 2000;

type Spec = Pick<Tool, 'name' | 'description' | 'inputSchema'>;

interface Indexes {
  specs: Spec[];
  words: WordIndex;
  meaning: (embed: Embed) => MeaningIndex;
}

/** A registry that is made anew for each request has new tools with the same schemas, and keeps its index. */
const indexesByFirstSchema = new WeakMap<JsonSchema, Indexes>();

const vectorsByText = memoise<Embed, Map<string, Float32Array>>(() => new Map());

const textOf = (tool: Spec) => `${wordsOf(tool.name).join(' ')}: ${tool.description} ${parameterText(tool).prose}`;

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
    meaning: memoise((embed: Embed) => new MeaningIndex(specs.map(textOf), embed, vectorsByText(embed))),
  };
  indexesByFirstSchema.set(key, indexes);
  return indexes;
});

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
  if (embed) scores = await meaning(embed).scores(query, scores);
  return found.sort((a, b) => (scores[b] as number) - (scores[a] as number)).map((index) => tools[index] as Tool);
}
