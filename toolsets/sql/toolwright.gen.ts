// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { SqlTools } from "./sql-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(SqlTools, "SqlTools", {
    "listTables": {
      parameters: [
        JSON.parse('{"name":"page","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":1,"description":"Only for a database with too many tables to list at once.","minimum":1}}'),
        {"name":"ctx","context":true},
        JSON.parse('{"name":"search","optional":true,"schema":{"type":"string","description":"Only tables with this in their name or a column\'s."}}'),
      ],
      returns: JSON.parse('{"type":"object","properties":{"dialect":{"type":"string"},"tables":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string","description":"As it is written in a query: quoted, and with its schema, where that is needed."},"columns":{"type":"array","items":{"type":"string"}}},"required":["name","columns"],"description":"A table or view, as `list_tables` shows it."}},"note":{"type":"string","description":"Says how to see the rest."}},"required":["dialect","tables"],"description":"What `list_tables` gives."}'),
      returnType: JSON.parse('{"type":"object","properties":{"dialect":{"type":"string"},"note":{"type":"string"},"tables":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"name":{"type":"string"}},"required":["columns","name"]}}},"required":["dialect","tables"]}'),
      written: ["page","ctx","search"],
    },
    "describeTable": {
      parameters: [
        {"name":"table","schema":{"type":"string","description":"A name from list_tables."}},
        {"name":"ctx","context":true},
      ],
      returns: JSON.parse('{"type":"object","properties":{"name":{"type":"string"},"comment":{"type":"string"},"title":{"type":"string","description":"What a spreadsheet has above its header, which may give the units."},"columns":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"type":{"type":"string"},"nullable":{"type":"boolean"},"comment":{"type":"string"},"samples":{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}}},"required":["name","type","nullable"],"description":"A table\'s column, with a few of its values."}},"primaryKey":{"type":"array","items":{"type":"string"}},"foreignKeys":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"table":{"type":"string"},"references":{"type":"array","items":{"type":"string"}}},"required":["columns","table","references"]}},"note":{"type":"string","description":"Says what was left out."}},"required":["name","columns","primaryKey","foreignKeys"],"description":"What `describe_table` gives.","$defs":{"Json":{"anyOf":[{"type":"boolean"},{"type":"number"},{"type":"string"},{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}},{"type":"object","additionalProperties":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."},"description":"A JSON value with named fields."},{"type":"null"}]}}}'),
      returnType: JSON.parse('{"type":"object","properties":{"columns":{"type":"array","items":{"type":"object","properties":{"comment":{"type":"string"},"name":{"type":"string"},"nullable":{"type":"boolean"},"samples":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}},"type":{"type":"string"}},"required":["name","nullable","type"]}},"comment":{"type":"string"},"foreignKeys":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"references":{"type":"array","items":{"type":"string"}},"table":{"type":"string"}},"required":["columns","references","table"]}},"name":{"type":"string"},"note":{"type":"string"},"primaryKey":{"type":"array","items":{"type":"string"}},"title":{"type":"string"}},"required":["columns","foreignKeys","name","primaryKey"],"$defs":{"T2":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}},"T1":{"type":"object","additionalProperties":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}}}}'),
      written: ["table","ctx"],
    },
    "runQuery": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"One SELECT statement, which may start with WITH."}},
        {"name":"ctx","context":true},
      ],
      returns: JSON.parse('{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"rows":{"type":"array","items":{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}},"description":"Each row has one value for each of `columns`, in order."},"note":{"type":"string","description":"Says what was left out."}},"required":["columns","rows"],"description":"What `run_query` gives.","$defs":{"Json":{"anyOf":[{"type":"boolean"},{"type":"number"},{"type":"string"},{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}},{"type":"object","additionalProperties":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."},"description":"A JSON value with named fields."},{"type":"null"}]}}}'),
      returnType: JSON.parse('{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"note":{"type":"string"},"rows":{"type":"array","items":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}}}},"required":["columns","rows"],"$defs":{"T2":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}},"T1":{"type":"object","additionalProperties":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}}}}'),
      written: ["query","ctx"],
    },
  });
  true satisfies $Same<$Method<(typeof SqlTools.prototype & $Lacking)["listTables"], 0 | 2>, $30de80e2eb65, "SqlTools.listTables has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof SqlTools.prototype & $Lacking)["describeTable"], 0>, { count: "1" | "2"; parameters: { 0: `'${string}'` }; result: $0f54e9e4288f }, "SqlTools.describeTable has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof SqlTools.prototype & $Lacking)["runQuery"], 0>, $9b08c89a91f1, "SqlTools.runQuery has changed. Run `npx toolwright generate`.">;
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
type $53a3e3ff7a7a = { items: { fields: { columns: { items: `'${string}'` }; name: `'${string}'` }; keys: "columns" | "name" } };
type $527721971ae9 = { fields: { dialect: `'${string}'`; note?: "undefined" | `'${string}'`; tables: $53a3e3ff7a7a }; keys: "dialect" | "note" | "tables" };
type $30de80e2eb65 = { count: "0" | "1" | "2" | "3"; parameters: { 0: "undefined" | `${number}`; 2: "undefined" | `'${string}'` }; result: $527721971ae9 };
type $9382460e1d8b = { [key: string]: "false" | "null" | "true" | `${number}` | `'${string}'` | { fields: any; keys: string } | { items: any } };
type $fc9f05692ff2 = { items: "false" | "null" | "true" | `${number}` | `'${string}'` | { fields: $9382460e1d8b; keys: string } | { items: any } };
type $0ca5889f120e = { items: "false" | "null" | "true" | $fc9f05692ff2 | `${number}` | `'${string}'` | { fields: $9382460e1d8b; keys: string } };
type $4b81dedd287a = { comment?: "undefined" | `'${string}'`; name: `'${string}'`; nullable: "false" | "true"; samples?: "undefined" | $0ca5889f120e; type: `'${string}'` };
type $ceab4a548309 = { fields: { columns: { items: `'${string}'` }; references: { items: `'${string}'` }; table: `'${string}'` }; keys: "columns" | "references" | "table" };
type $ee54e8d9d998 = { columns: { items: { fields: $4b81dedd287a; keys: "comment" | "name" | "nullable" | "samples" | "type" } }; comment?: "undefined" | `'${string}'`; foreignKeys: { items: $ceab4a548309 }; name: `'${string}'`; note?: "undefined" | `'${string}'`; primaryKey: { items: `'${string}'` }; title?: "undefined" | `'${string}'` };
type $0f54e9e4288f = { fields: $ee54e8d9d998; keys: "columns" | "comment" | "foreignKeys" | "name" | "note" | "primaryKey" | "title" };
type $719dca945d4e = { columns: { items: `'${string}'` }; note?: "undefined" | `'${string}'`; rows: { items: $0ca5889f120e } };
type $9b08c89a91f1 = { count: "1" | "2"; parameters: { 0: `'${string}'` }; result: { fields: $719dca945d4e; keys: "columns" | "note" | "rows" } };
