/**
 * The types by which a generated module asks the project's compiler whether a method still takes and gives what it did.
 * A shape holds what JSON can tell apart, and no more, so that renaming a type or adding a method to it changes nothing.
 * It is made only of strings and objects, which can be written down without importing anything.
 */
export const SHAPE_TYPES = [
  'type $Same<Now, Then, Message> = [Now] extends [Then] ? ([Then] extends [Now] ? true : Message) : Message;',
  'type $Lacking = Record<string, undefined>;',
  'type $Method<Method, Shown extends number> = Method extends (...parameters: infer P) => infer Result',
  '  ? { count: `${P["length"]}`; parameters: { [I in Shown]: $Shape<P[I]> }; result: $Shape<Result> }',
  '  : never;',
  'type $Shape<T> = unknown extends T ? "unknown"',
  '  : T extends void ? "undefined"',
  "  : T extends string ? (T extends object ? `'${string}'` : `'${T}'`)",
  '  : T extends number | bigint ? (T extends object ? `${number}` : `${T}`)',
  '  : T extends boolean ? (T extends true ? "true" : "false")',
  '  : T extends null ? "null"',
  '  : T extends Function | symbol ? "no data"',
  '  : T extends PromiseLike<unknown> ? $Shape<Awaited<T>>',
  '  : T extends readonly unknown[] ? ("0" extends keyof T ? $Tuple<T> : { items: $Shape<T[number]> })',
  '  : T extends { toJSON(...parameters: never): infer Json } ? { json: $Shape<Json> }',
  '  : T extends Iterable<infer Item> | AsyncIterable<infer Item> ? { yields: $Shape<Item> }',
  '  : T extends { pipe: Function; forEach(next: (item: infer Item) => void, ...others: never): unknown } ? { emits: $Shape<Item> }',
  '  : { keys: `${keyof $Fields<T> & (string | number)}`; fields: $Fields<T> };',
  'type $Tuple<T extends readonly unknown[]> = { items: $Shape<T[number]>; at: $Fields<Pick<T, keyof T & `${number}`>> };',
  'type $Fields<T> = { [K in keyof T as K extends symbol ? never : T[K] extends Function | undefined ? never : K]: $Shape<T[K]> };',
];
