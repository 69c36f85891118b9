import { ToolwrightError } from '../../core/errors.js';
import type { MaybePromise } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import { memoise } from '../../schema/memoise.js';
import { parameterText, wordsOf } from './terms.js';

/** Gives one vector for each text. Pass the same function every time: tools' vectors are kept with it. */
export type Embed = (texts: string[]) => MaybePromise<ArrayLike<number>[]>;

const BATCH = 64;
const MAX_TEXT_LENGTH = 2000;

const vectorsByText = memoise<Embed, Map<string, Float32Array>>(() => new Map());

async function unitVectors(embed: Embed, texts: string[]): Promise<Float32Array[]> {
  const vectors = await embed(texts);
  if (vectors.length !== texts.length || !vectors[0]?.length) {
    throw new ToolwrightError(
      'invalid_embedding',
      `embed must return one array of numbers for each of its ${texts.length} texts.`,
    );
  }
  return vectors.map((given) => {
    const vector = Float32Array.from(given);
    const length = Math.sqrt(dot(vector, vector)) || 1;
    return vector.map((value) => value / length);
  });
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

function textOf(tool: ToolSpec): string {
  return `${wordsOf(tool.name).join(' ')}: ${tool.description} ${parameterText(tool).prose}`.slice(0, MAX_TEXT_LENGTH);
}

/** Scores tools by the closeness of their embeddings to the query's. */
export class MeaningIndex {
  #vectors?: Promise<Float32Array[]>;

  constructor(
    private readonly tools: readonly ToolSpec[],
    private readonly embed: Embed,
  ) {}

  async scores(query: string): Promise<number[]> {
    const vectors = await (this.#vectors ??= this.#embedTools().catch((error: unknown) => {
      this.#vectors = undefined;
      throw error;
    }));
    const [asked] = await unitVectors(this.embed, [query]);
    return vectors.map((vector) => dot(vector, asked as Float32Array));
  }

  async #embedTools(): Promise<Float32Array[]> {
    const known = vectorsByText(this.embed);
    const texts = this.tools.map(textOf);
    const missing = texts.filter((text) => !known.has(text));
    while (missing.length > 0) {
      const batch = missing.splice(0, BATCH);
      (await unitVectors(this.embed, batch)).forEach((vector, index) => known.set(batch[index] as string, vector));
    }
    return texts.map((text) => known.get(text) as Float32Array);
  }
}
