import type { Json } from '../core/json.js';
import { OPEN, type Shape } from '../schema/shape.js';
import { GraphWriter } from './graph-writer.js';
import { TANGLED, TreeWriter, type WriteOptions } from './tree-writer.js';

export interface Written {
  json: Json | undefined;
  writer: Pick<TreeWriter, 'attachments' | 'overflowed' | 'differs'>;
}

/** Converts any value to JSON, with only the fields that its shape has. */
export function writeJson(value: unknown, shape: Shape, options: WriteOptions = {}): Written {
  try {
    const writer = new TreeWriter(options);
    return { json: writer.write(value, shape), writer };
  } catch (error) {
    if (error !== TANGLED) throw error;
    const writer = new GraphWriter(options);
    return { json: writer.writeGraph(value, shape), writer };
  }
}

/**
 * The JSON form of any value, by the rules that make a result's `text`. It knows no return type, so for what a tool
 * returned use `dataOf(result)`.
 *
 * @example
 * toJson({ id: 1n, tags: new Set(['a']) }); // { id: '1', tags: ['a'] }
 */
export function toJson(value: unknown): Json {
  return writeJson(value, OPEN).json ?? null;
}
