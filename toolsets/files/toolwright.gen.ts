// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { FileTools } from "./file-tools.js";
import { WritableFileTools } from "./writable-file-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(FileTools, "FileTools", {
    "listFiles": {
      parameters: [
        JSON.parse('{"name":"path","optional":true,"defaulted":[[]],"schema":{"type":"string","default":".","description":"A folder, relative to the root."}}'),
        JSON.parse('{"name":"glob","optional":true,"schema":{"type":"string","description":"Only paths that match, such as *.md at any depth, or src/*.ts in one folder."}}'),
        JSON.parse('{"name":"offset","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"Entries to pass over, to continue a cut list.","minimum":0}}'),
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","glob","offset","ctx"],
    },
    "readFile": {
      parameters: [
        {"name":"path","schema":{"type":"string","description":"A file, relative to the root."}},
        JSON.parse('{"name":"start_line","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":1,"description":"The first line to read.","minimum":1}}'),
        {"name":"end_line","optional":true,"schema":{"type":"integer","description":"The last line to read.","minimum":1}},
        JSON.parse('{"name":"start_column","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":1,"description":"Where in the first line to start. Only for very long lines.","minimum":1}}'),
        {"name":"ctx","context":true},
        JSON.parse('{"name":"as_text","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"For HTML: the text that a reader sees, and not the source."}}'),
      ],
      returns: {"type":"string"},
      written: ["path","start_line","end_line","start_column","ctx","as_text"],
    },
    "searchFiles": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"The text to find, within one line."}},
        JSON.parse('{"name":"path","optional":true,"defaulted":[[]],"schema":{"type":"string","default":".","description":"A folder or file, relative to the root."}}'),
        {"name":"glob","optional":true,"schema":{"type":"string","description":"Only files that match, such as *.ts."}},
        JSON.parse('{"name":"regex","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"Whether the query is a JavaScript regular expression."}}'),
        JSON.parse('{"name":"case_sensitive","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"Whether letter case must match."}}'),
        JSON.parse('{"name":"offset","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"Matches to pass over, to continue a cut result.","minimum":0}}'),
        {"name":"ctx","context":true},
        JSON.parse('{"name":"as_text","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"For HTML: the text that a reader sees, and not the source."}}'),
      ],
      returns: {"type":"string"},
      written: ["query","path","glob","regex","case_sensitive","offset","ctx","as_text"],
    },
  });
  register(WritableFileTools, "WritableFileTools", {
    "writeFile": {
      parameters: [
        {"name":"path","schema":{"type":"string","description":"A file, relative to the root. Missing folders are made."}},
        {"name":"content","schema":{"type":"string","description":"The whole text of the file."}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","content","ctx"],
    },
    "editFile": {
      parameters: [
        {"name":"path","schema":{"type":"string","description":"A file, relative to the root."}},
        JSON.parse('{"name":"old_text","schema":{"type":"string","description":"The exact text to replace, with enough around it to match only once."}}'),
        {"name":"new_text","schema":{"type":"string","description":"What to put in its place."}},
        JSON.parse('{"name":"replace_all","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"Whether to replace every match."}}'),
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","old_text","new_text","replace_all","ctx"],
    },
  });
  true satisfies $Same<$Method<(typeof FileTools.prototype & $Lacking)["listFiles"], 0 | 1 | 2>, $b0b333017b39, "FileTools.listFiles has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof FileTools.prototype & $Lacking)["readFile"], 0 | 1 | 2 | 3 | 5>, { count: "1" | "2" | "3" | "4" | "5" | "6"; parameters: $fa64a8496f24; result: `'${string}'` }, "FileTools.readFile has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof FileTools.prototype & $Lacking)["searchFiles"], 0 | 1 | 2 | 3 | 4 | 5 | 7>, $95e4e9e7aa55, "FileTools.searchFiles has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof WritableFileTools.prototype & $Lacking)["writeFile"], 0 | 1>, { count: "2" | "3"; parameters: { 0: `'${string}'`; 1: `'${string}'` }; result: `'${string}'` }, "WritableFileTools.writeFile has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof WritableFileTools.prototype & $Lacking)["editFile"], 0 | 1 | 2 | 3>, $5b0233095894, "WritableFileTools.editFile has changed. Run `npx toolwright generate`.">;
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
type $b0b333017b39 = { count: "0" | "1" | "2" | "3" | "4"; parameters: { 0: "undefined" | `'${string}'`; 1: "undefined" | `'${string}'`; 2: "undefined" | `${number}` }; result: `'${string}'` };
type $fa64a8496f24 = { 0: `'${string}'`; 1: "undefined" | `${number}`; 2: "undefined" | `${number}`; 3: "undefined" | `${number}`; 5: "false" | "true" | "undefined" };
type $d705283679ba = { 0: `'${string}'`; 1: "undefined" | `'${string}'`; 2: "undefined" | `'${string}'`; 3: "false" | "true" | "undefined"; 4: "false" | "true" | "undefined"; 5: "undefined" | `${number}`; 7: "false" | "true" | "undefined" };
type $95e4e9e7aa55 = { count: "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8"; parameters: $d705283679ba; result: `'${string}'` };
type $5b0233095894 = { count: "3" | "4" | "5"; parameters: { 0: `'${string}'`; 1: `'${string}'`; 2: `'${string}'`; 3: "false" | "true" | "undefined" }; result: `'${string}'` };
