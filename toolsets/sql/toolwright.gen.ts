// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { SqlTools } from "./sql-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(SqlTools, "SqlTools", {
    "listTables": {
      parameters: [
        {"name":"page","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":1,"description":"Only for a database with too many tables to list at once.","minimum":1}},
        {"name":"ctx","context":true},
        {"name":"search","optional":true,"schema":{"type":"string","description":"Only tables with this in their name or a column's."}},
      ],
      returns: {"type":"object","properties":{"dialect":{"type":"string"},"tables":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string","description":"As it is written in a query: quoted, and with its schema, where that is needed."},"columns":{"type":"array","items":{"type":"string"}}},"required":["name","columns"],"description":"A table or view, as `list_tables` shows it."}},"note":{"type":"string","description":"Says how to see the rest."}},"required":["dialect","tables"],"description":"What `list_tables` gives."},
      returnType: {"type":"object","properties":{"dialect":{"type":"string"},"note":{"type":"string"},"tables":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"name":{"type":"string"}},"required":["columns","name"]}}},"required":["dialect","tables"]},
      written: ["page","ctx","search"],
    },
    "describeTable": {
      parameters: [
        {"name":"table","schema":{"type":"string","description":"A name from list_tables."}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"object","properties":{"name":{"type":"string"},"comment":{"type":"string"},"columns":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"type":{"type":"string"},"nullable":{"type":"boolean"},"comment":{"type":"string"},"samples":{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}}},"required":["name","type","nullable"],"description":"A table's column, with a few of its values."}},"primaryKey":{"type":"array","items":{"type":"string"}},"foreignKeys":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"table":{"type":"string"},"references":{"type":"array","items":{"type":"string"}}},"required":["columns","table","references"]}},"note":{"type":"string","description":"Says what was left out."}},"required":["name","columns","primaryKey","foreignKeys"],"description":"What `describe_table` gives.","$defs":{"Json":{"anyOf":[{"type":"boolean"},{"type":"number"},{"type":"string"},{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}},{"type":"object","additionalProperties":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."},"description":"A JSON value with named fields."},{"type":"null"}]}}},
      returnType: {"type":"object","properties":{"columns":{"type":"array","items":{"type":"object","properties":{"comment":{"type":"string"},"name":{"type":"string"},"nullable":{"type":"boolean"},"samples":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}},"type":{"type":"string"}},"required":["name","nullable","type"]}},"comment":{"type":"string"},"foreignKeys":{"type":"array","items":{"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"references":{"type":"array","items":{"type":"string"}},"table":{"type":"string"}},"required":["columns","references","table"]}},"name":{"type":"string"},"note":{"type":"string"},"primaryKey":{"type":"array","items":{"type":"string"}}},"required":["columns","foreignKeys","name","primaryKey"],"$defs":{"T2":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}},"T1":{"type":"object","additionalProperties":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}}}},
      written: ["table","ctx"],
    },
    "runQuery": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"One SELECT statement, which may start with WITH."}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"rows":{"type":"array","items":{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}},"description":"Each row has one value for each of `columns`, in order."},"note":{"type":"string","description":"Says what was left out."}},"required":["columns","rows"],"description":"What `run_query` gives.","$defs":{"Json":{"anyOf":[{"type":"boolean"},{"type":"number"},{"type":"string"},{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."}},{"type":"object","additionalProperties":{"anyOf":[{"$ref":"#/$defs/Json"}],"description":"Any value that JSON can hold."},"description":"A JSON value with named fields."},{"type":"null"}]}}},
      returnType: {"type":"object","properties":{"columns":{"type":"array","items":{"type":"string"}},"note":{"type":"string"},"rows":{"type":"array","items":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}}}},"required":["columns","rows"],"$defs":{"T2":{"type":"array","items":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}},"T1":{"type":"object","additionalProperties":{"anyOf":[{"type":"boolean"},{"$ref":"#/$defs/T1"},{"$ref":"#/$defs/T2"},{"type":"null"},{"type":"number"},{"type":"string"}]}}}},
      written: ["query","ctx"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
