import { MagicString, type SourceMap } from 'magic-string';
import type { Insertion } from '../generator/index.js';

/** A source with some text added. Every line keeps its number, and the map keeps the columns. */
export function insert(path: string, text: string, insertions: Insertion[]): { code: string; map: SourceMap } {
  const edited = new MagicString(text);
  for (const insertion of insertions) edited.appendLeft(insertion.at, insertion.text);
  return {
    code: edited.toString(),
    map: edited.generateMap({ source: path, includeContent: true, hires: 'boundary' }),
  };
}
