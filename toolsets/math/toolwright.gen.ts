// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { MathTools } from "./math-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(MathTools, "MathTools", {
    "add": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "subtract": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "multiply": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "divide": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "calculate": {
      parameters: [
        JSON.parse('{"name":"expression","schema":{"type":"string","description":"Such as \\"(12.5 + 3) * 2^10\\". It may use + - * / ^ % (remainder), pi, e, sqrt, abs,\\nround(x, places), floor, ceil, min, max, sum, mean, ln, log10, log(x, base), exp, factorial, and sin, cos, tan in radians."}}'),
      ],
      returns: {"type":"string"},
      written: ["expression"],
    },
  });
  true satisfies $Same<$Method<(typeof MathTools.prototype & $Lacking)["add"], 0 | 1>, { count: "2"; parameters: { 0: `${number}`; 1: `${number}` }; result: `${number}` }, "MathTools.add has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof MathTools.prototype & $Lacking)["subtract"], 0 | 1>, { count: "2"; parameters: { 0: `${number}`; 1: `${number}` }; result: `${number}` }, "MathTools.subtract has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof MathTools.prototype & $Lacking)["multiply"], 0 | 1>, { count: "2"; parameters: { 0: `${number}`; 1: `${number}` }; result: `${number}` }, "MathTools.multiply has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof MathTools.prototype & $Lacking)["divide"], 0 | 1>, { count: "2"; parameters: { 0: `${number}`; 1: `${number}` }; result: `${number}` }, "MathTools.divide has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof MathTools.prototype & $Lacking)["calculate"], 0>, { count: "1"; parameters: { 0: `'${string}'` }; result: `'${string}'` }, "MathTools.calculate has changed. Run `npx toolwright generate`.">;
}

const checks = {
  canary: (keepsItsName: unknown): unknown => keepsItsName,
};

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods, checks };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}

type $Same<Now, Then, Message> = [Now] extends [Then] ? ([Then] extends [Now] ? true : Message) : Message;
type $Lacking = Record<string, undefined>;
type $Method<Method, Shown extends number> = Method extends (...parameters: infer P) => infer Result
  ? { count: `${P["length"]}`; parameters: { [I in Shown]: $Shape<P[I]> }; result: $Shape<Result> }
  : never;
type $Shape<T> = unknown extends T ? "unknown"
  : T extends void ? "undefined"
  : T extends string ? (T extends object ? `'${string}'` : `'${T}'`)
  : T extends number | bigint ? (T extends object ? `${number}` : `${T}`)
  : T extends boolean ? (T extends true ? "true" : "false")
  : T extends null ? "null"
  : T extends Function | symbol ? "no data"
  : T extends PromiseLike<unknown> ? $Shape<Awaited<T>>
  : T extends readonly unknown[] ? ("0" extends keyof T ? $Tuple<T> : { items: $Shape<T[number]> })
  : T extends { toJSON(...parameters: never): infer Json } ? { json: $Shape<Json> }
  : T extends Iterable<infer Item> | AsyncIterable<infer Item> ? { yields: $Shape<Item> }
  : T extends { pipe: Function; forEach(next: (item: infer Item) => void, ...others: never): unknown } ? { emits: $Shape<Item> }
  : { keys: `${keyof $Fields<T> & (string | number)}`; fields: $Fields<T> };
type $Tuple<T extends readonly unknown[]> = { items: $Shape<T[number]>; at: $Fields<Pick<T, keyof T & `${number}`>> };
type $Fields<T> = { [K in keyof T as K extends symbol ? never : T[K] extends Function | undefined ? never : K]: $Shape<T[K]> };
