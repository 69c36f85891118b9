// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { DocumentTools } from "./document-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(DocumentTools, "DocumentTools", {
    "searchDocuments": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"Words that the passage is likely to contain."}},
        JSON.parse('{"name":"max_results","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":5,"description":"Most excerpts to return.","minimum":1,"maximum":20}}'),
        {"name":"ctx","context":true},
      ],
      returns: JSON.parse('{"type":"object","properties":{"results":{"type":"array","items":{"type":"object","properties":{"source":{"type":"string","description":"The file, relative to the root."},"line":{"type":"number","description":"The line that the excerpt starts on, in the text that `read_file` gives."},"page":{"type":"number","description":"In a PDF, counted from 1."},"heading":{"type":"string","description":"The headings above it, such as `Returns > Damaged goods`."},"columns":{"type":"string","description":"The first row of the table that the excerpt starts inside."},"excerpt":{"type":"string"}},"required":["source","line","excerpt"],"description":"An excerpt of a document, with the place to cite."},"description":"The best first."},"note":{"type":"string","description":"Says what to try next, and what could not be searched."}},"required":["results"],"description":"What `search_documents` gives."}'),
      returnType: JSON.parse('{"type":"object","properties":{"note":{"type":"string"},"results":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"string"},"excerpt":{"type":"string"},"heading":{"type":"string"},"line":{"type":"number"},"page":{"type":"number"},"source":{"type":"string"}},"required":["excerpt","line","source"]}}},"required":["results"]}'),
      written: ["query","max_results","ctx"],
    },
  });
  true satisfies $Same<$Method<(typeof DocumentTools.prototype & $Lacking)["searchDocuments"], 0 | 1>, $8770499730d8, "DocumentTools.searchDocuments has changed. Run `npx toolwright generate`.">;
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
type $0996f13eb74e = { columns?: "undefined" | `'${string}'`; excerpt: `'${string}'`; heading?: "undefined" | `'${string}'`; line: `${number}`; page?: "undefined" | `${number}`; source: `'${string}'` };
type $3298c628cde7 = { items: { fields: $0996f13eb74e; keys: "columns" | "excerpt" | "heading" | "line" | "page" | "source" } };
type $8770499730d8 = { count: "1" | "2" | "3"; parameters: { 0: `'${string}'`; 1: "undefined" | `${number}` }; result: { fields: { note?: "undefined" | `'${string}'`; results: $3298c628cde7 }; keys: "note" | "results" } };
