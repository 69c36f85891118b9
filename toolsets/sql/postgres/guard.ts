import type { Client, Connection as Wire, FieldDef } from 'pg';
import { ToolwrightError } from '../../../src/index.js';
import type { SqlAccess } from '../connection.js';
import { notAllowed, notReadOnly, unknownTable } from '../errors.js';
import { IS_VISIBLE, isFromExtension, listTables, visibility } from './catalog.js';
import { FIRST_USER_OID, IS_SCHEMA_VIEW } from './private-tables.js';

/** Built-in functions that are not immutable, yet reach nothing but their arguments, the clock and the locale. */
const HARMLESS = `
  age clock_timestamp date_part date_trunc date_add date_subtract extract make_timestamptz now overlaps
  statement_timestamp timeofday timezone transaction_timestamp to_char to_date to_number to_timestamp generate_series
  array_to_string concat concat_ws convert convert_from convert_to format length quote_literal quote_nullable
  array_to_json row_to_json to_json to_jsonb enum_first enum_last enum_range gen_random_uuid random random_normal
  phraseto_tsquery plainto_tsquery to_tsquery to_tsvector ts_headline websearch_to_tsquery
  current_database current_schema pg_column_size pg_typeof version`.split(/\s+/);

/** Of the tables ($3), functions ($4) and types ($5) that a query uses, those it may not. */
const FORBIDDEN = `
  SELECT 'table' AS kind, c.oid::regclass::text AS name FROM pg_class c
  WHERE (c.oid = ANY ($3) OR c.relkind <> 'c' AND c.oid = ANY (ARRAY(SELECT typrelid FROM pg_type WHERE oid = ANY ($5))))
    AND NOT ${IS_VISIBLE}
    AND NOT ($1 IS NULL AND c.oid <> ALL ($2) AND ${IS_SCHEMA_VIEW})
  UNION ALL
  SELECT 'function', proname::text FROM pg_proc p
  WHERE p.oid = ANY ($4) AND NOT CASE
    WHEN proname = ANY ($6) THEN true
    WHEN p.oid < ${FIRST_USER_OID} AND (provolatile = 'i' OR proname = ANY ('{${HARMLESS.filter(Boolean).join()}}')) THEN true
    WHEN provolatile = 'v' THEN false
    WHEN p.oid >= ${FIRST_USER_OID} AND NOT ${isFromExtension('pg_proc', 'p.oid')} THEN false
    ELSE provolatile = 'i' OR p.oid < ${FIRST_USER_OID} AND proname ~ '^jsonb?_'
      OR EXISTS (SELECT FROM pg_operator WHERE oprcode = p.oid) OR EXISTS (SELECT FROM pg_cast WHERE castfunc = p.oid)
  END
  UNION ALL
  SELECT 'type', typname::text FROM pg_type
  WHERE oid = ANY ($5) AND oid < ${FIRST_USER_OID} AND typname ~ '^_?(reg(?!config)|aclitem)'
  LIMIT 1`;

/** The tree is sent as a log message. Only a superuser can keep it out of the server's own log. */
const serverLogLevel = (level: string) =>
  `SELECT set_config('log_min_messages', ${level}, true) WHERE current_setting('is_superuser') = 'on'`;

export const SHOW_TREES = `${serverLogLevel("'fatal'")};
  SET LOCAL client_min_messages = log; SET LOCAL debug_pretty_print = off; SET LOCAL debug_print_parse = on`;
const HIDE_TREES = `SET LOCAL debug_print_parse = off; SET LOCAL client_min_messages = error; ${serverLogLevel('NULL')}`;

/**
 * Decides whether a query may run, from the server's own parse tree, in which every table and function is resolved to
 * its id. A read-only transaction is not enough: it lets a query read files, end sessions, take locks and change role.
 * Call it in a transaction that has run {@link SHOW_TREES}. Gives the query's columns.
 */
export async function check(client: Client, sql: string, access: SqlAccess): Promise<FieldDef[]> {
  const { tree, fields } = await parse(client, sql);
  await client.query(HIDE_TREES);
  const numbers = (field: string) => [...new Set(tree.match(new RegExp(`(?<=:(?:${field})\\s+)\\d+`, 'g')))];

  const commands = numbers('commandType');
  if (commands.length === 0) {
    const message = 'SqlTools ran nothing, because the server did not send a parse tree. It needs PostgreSQL itself.';
    throw new ToolwrightError('sql_unsupported_server', message);
  }
  if (commands.some((command) => command !== '1')) throw notReadOnly();

  const { rows } = await client.query<{ kind: string; name: string }>(FORBIDDEN, [
    ...(await visibility(client, access)),
    numbers('relid'),
    numbers('funcid|opfuncid|aggfnoid|winfnoid'),
    numbers('consttype|resulttype|funcresulttype'),
    access.functions ?? [],
  ]);
  const [forbidden] = rows;
  if (!forbidden) return fields;
  if (forbidden.kind === 'table') throw unknownTable(forbidden.name, await listTables(client, access));
  throw notAllowed(`The ${forbidden.kind} ${forbidden.name}`);
}

/** Has the server analyse one statement without planning it, since planning already calls functions. */
function parse(client: Client, text: string): Promise<{ tree: string; fields: FieldDef[] }> {
  const parsed = { tree: '', fields: [] as FieldDef[] };
  const onNotice = ({ message, detail = '' }: { message?: string; detail?: string }) => {
    if (message === 'parse tree:') parsed.tree += detail;
  };
  client.on('notice', onNotice);
  return new Promise<typeof parsed>((resolve, reject) => {
    client.query({
      submit(wire: Wire) {
        wire.stream.cork();
        wire.parse({ name: '', text, types: [] }, true);
        wire.describe({ type: 'S', name: '' }, true);
        wire.sync();
        wire.stream.uncork();
      },
      handleRowDescription: ({ fields }: { fields: FieldDef[] }) => (parsed.fields = fields),
      handleReadyForQuery: () => resolve(parsed),
      handleError: reject,
    });
  }).finally(() => client.off('notice', onNotice));
}
