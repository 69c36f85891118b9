// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { HttpTools } from "./http-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(HttpTools, "HttpTools", {
    "fetchUrl": {
      parameters: [
        {"name":"url","schema":{"type":"string","description":"A full http or https URL."}},
        JSON.parse('{"name":"fields","optional":true,"schema":{"type":"array","items":{"type":"string"},"description":"For JSON, the paths to keep, such as \\"total\\", \\"items.name\\" (of every item) or \\"items.0\\"."}}'),
        JSON.parse('{"name":"offset","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"Where to go on, when a result\'s note says that there is more.","minimum":0}}'),
        {"name":"ctx","context":true},
      ],
      returns: JSON.parse('{"type":"object","properties":{"url":{"type":"string","description":"Where the redirects ended."},"title":{"type":"string"},"text":{"type":"string"},"note":{"type":"string","description":"Says what is missing, and how to get it."}},"required":["url","text"],"description":"What `fetch_url` gives."}'),
      returnType: JSON.parse('{"type":"object","properties":{"note":{"type":"string"},"text":{"type":"string"},"title":{"type":"string"},"url":{"type":"string"}},"required":["text","url"]}'),
      written: ["url","fields","offset","ctx"],
    },
  });
  true satisfies $Same<$Method<(typeof HttpTools.prototype & $Lacking)["fetchUrl"], 0 | 1 | 2>, $24d028c18ebd, "HttpTools.fetchUrl has changed. Run `npx toolwright generate`.">;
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
type $242506cf8d03 = { note?: "undefined" | `'${string}'`; text: `'${string}'`; title?: "undefined" | `'${string}'`; url: `'${string}'` };
type $24d028c18ebd = { count: "1" | "2" | "3" | "4"; parameters: { 0: `'${string}'`; 1: "undefined" | { items: `'${string}'` }; 2: "undefined" | `${number}` }; result: { fields: $242506cf8d03; keys: "note" | "text" | "title" | "url" } };
