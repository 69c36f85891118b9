import { randomBytes } from 'node:crypto';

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
