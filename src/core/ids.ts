import { createHash, randomBytes } from 'node:crypto';

let pool = '';
let used = 0;

/** Draws from a pool, because one `randomBytes` call costs more than the rest of a tool call. */
function randomHex(length: number): string {
  if (used + length > pool.length) [pool, used] = [randomBytes(2048).toString('hex'), 0];
  return pool.slice(used, (used += length));
}

export const newTraceId = (): string => randomHex(32);
export const newSpanId = (): string => randomHex(16);
export const newId = (prefix: string): string => `${prefix}_${randomHex(24)}`;

/** An id that only these very parts give. */
export const digestOf = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
