import { type Stats, statSync } from 'node:fs';
import type { Entry } from './folder.js';

/** File times are coarse, so a file as young as this may change again and keep the same ones. */
const SETTLING_MS = 50;

export const versionOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';

/** While `version` stays the same, what was read of the file still holds. */
export function stateOf({ path, real }: Entry): { size: number; version: string } {
  try {
    const stats = statSync(real);
    const settled = Math.abs(Date.now() - stats.ctimeMs) > SETTLING_MS;
    return { size: stats.size, version: `${path} ${versionOf(stats)} ${settled ? '' : performance.now()}` };
  } catch {
    // Reading it will say what is wrong.
    return { size: 0, version: path };
  }
}
