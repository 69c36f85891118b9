// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { CodeTools } from "./code-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(CodeTools, "CodeTools", {
    "runJavascript": {
      parameters: [
        JSON.parse('{"name":"code","schema":{"type":"string","description":"JavaScript or TypeScript. It may await. You get back what it returns or logs."}}'),
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["code","ctx"],
    },
  });
  true satisfies $Same<$Method<(typeof CodeTools.prototype & $Lacking)["runJavascript"], 0>, { count: "1" | "2"; parameters: { 0: `'${string}'` }; result: `'${string}'` }, "CodeTools.runJavascript has changed. Run `npx toolwright generate`.">;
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
