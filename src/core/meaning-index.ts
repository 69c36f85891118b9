import { ToolwrightError } from './errors.js';
import type { MaybePromise } from './json.js';
import { clip } from './text.js';

/** Gives one vector for each text. Pass the same function every time: tools' vectors are kept with it. */
export type Embed = (texts: string[]) => MaybePromise<ArrayLike<number>[]>;

const BATCH = 64;
const MAX_TEXT_LENGTH = 2000;
/** How much more meaning counts than wording. */
const MEANING_WEIGHT = 2;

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

/** Puts scores of different kinds on one scale. */
function standardised(scores: number[]): number[] {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const spread = Math.sqrt(scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / scores.length) || 1;
  return scores.map((score) => (score - mean) / spread);
}

/** Scores texts by the closeness of their embeddings to a query's. */
export class MeaningIndex {
  #vectors?: Promise<Float32Array[]>;

  /** @param known Vectors by their text, which are not asked for again. New ones are added to it. */
  constructor(
    private readonly texts: readonly string[],
    private readonly embed: Embed,
    private readonly known: Map<string, Float32Array>,
  ) {}

  /** Adds meaning to each text's score by wording. */
  async scores(query: string, byWording: number[]): Promise<number[]> {
    const vectors = await (this.#vectors ??= this.#embedTexts().catch((error: unknown) => {
      this.#vectors = undefined;
      throw error;
    }));
    const [asked] = await unitVectors(this.embed, [query]);
    const closeness = standardised(vectors.map((vector) => dot(vector, asked as Float32Array)));
    return standardised(byWording).map((score, index) => score + MEANING_WEIGHT * (closeness[index] as number));
  }

  async #embedTexts(): Promise<Float32Array[]> {
    const vectors = new Map(this.texts.map((text) => [text, this.known.get(text)]));
    const missing = [...vectors.keys()].filter((text) => !vectors.get(text));
    while (missing.length > 0) {
      const batch = missing.splice(0, BATCH);
      const made = await unitVectors(
        this.embed,
        batch.map((text) => clip(text, MAX_TEXT_LENGTH, '')),
      );
      for (const [index, text] of batch.entries()) {
        vectors.set(text, made[index]);
        this.known.set(text, made[index] as Float32Array);
      }
    }
    return this.texts.map((text) => vectors.get(text) as Float32Array);
  }
}
