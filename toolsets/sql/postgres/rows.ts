import type { Client, FieldDef } from 'pg';
import type { Json } from '../../../src/index.js';
import type { Rows, SqlLimits } from '../connection.js';
import { exactJson, exactNumber, float, shorten } from '../values.js';

const TYPES = {
  boolean: [16],
  bytea: [17],
  exact: [20, 21, 23, 26, 1700],
  float: [700, 701],
  json: [114, 3802],
  /** Of booleans, integers, text, floats, decimals, dates, UUIDs and JSON. Other arrays keep their SQL form. */
  array: [1000, 1005, 1007, 1016, 1003, 1009, 1014, 1015, 1021, 1022, 1231, 1182, 1115, 1185, 2951, 199, 3807],
};

/** A value can be longer as sent than as shown: it has a prefix, and JSON loses its spaces. */
const SLACK = 10;

/** Runs a query with the server cutting its rows and values, so that nothing large is sent. */
export async function fetchRows(client: Client, sql: string, fields: FieldDef[], limits: SqlLimits): Promise<Rows> {
  const { maxRows, maxBytes, maxValueLength } = limits;
  const names = fields.map((_, index) => `c${index}`);
  const types = fields.map((field) => field.dataTypeID);
  const each = (expression: (name: string, type: number) => string) =>
    types.map((type, index) => expression(`c${index}`, type));
  const aliases = names.length > 0 ? `(${names.join()})` : '';

  const asText = each((name, type) => `${TYPES.array.includes(type) ? `to_json(${name})` : name}::text AS ${name}`);
  const cut = each((name) => `octet_length(${name}) || ' ' || left(${name}, ${maxValueLength + 1}) AS ${name}`);
  const size = ['0', ...each((name) => `coalesce(length(${name}), 0)`)].join(' + ');
  const budget = maxBytes * SLACK;
  const { rows } = await client.query<(string | null)[]>({
    rowMode: 'array',
    text: `SELECT ${[...names, `through > ${budget}`].join()} FROM (
      SELECT *, ${size} AS size, sum(${size}) OVER (ROWS UNBOUNDED PRECEDING) AS through FROM (
        SELECT ${cut.join()} FROM (
          SELECT ${asText.join()} FROM (${sql}\n) result ${aliases} LIMIT ${maxRows + 1}
        ) texts OFFSET 0
      ) cut
    ) sized WHERE through - size <= ${budget}`,
  });
  const decoded = (row: (string | null)[]) =>
    types.map((type, index) => decode(row[index] ?? null, type, maxValueLength));
  // The last row that is sent says whether it went past the budget.
  const overflowed = Boolean(rows.at(-1)?.at(-1));
  if (overflowed) rows.pop();
  return { columns: fields.map((field) => field.name), rows: rows.map(decoded), overflowed };
}

function decode(value: string | null, type: number, maxLength: number): Json {
  if (value === null) return null;
  const bytes = parseInt(value);
  const text = value.slice(value.indexOf(' ') + 1);
  const is = (kind: keyof typeof TYPES) => TYPES[kind].includes(type);
  if (text.length > maxLength) return shorten(text, maxLength, is('bytea') ? (bytes - '\\x'.length) / 2 : bytes);
  if (is('boolean')) return text === 'true';
  if (is('exact')) return exactNumber(text);
  if (is('float')) return float(Number(text));
  return is('json') || is('array') ? exactJson(text) : text;
}
