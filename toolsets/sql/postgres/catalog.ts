import type { Client } from 'pg';
import type { SqlAccess, Table, TableDescription } from '../connection.js';
import { unknownAllowedTable } from '../errors.js';
import { privateRelations } from './private-tables.js';

/** A name as it is stored, or else as it is written in SQL. */
const resolved = (name: string) => `coalesce(to_regclass(quote_ident(${name})), to_regclass(${name}))`;

export const isFromExtension = (catalog: string, oid: string) =>
  `EXISTS (SELECT FROM pg_depend WHERE classid = '${catalog}'::regclass AND objid = ${oid} AND deptype = 'e')`;

/** The values of $1 and $2 for {@link IS_VISIBLE}: the allow-list, and what no list can allow. */
export const visibility = async (client: Client, { tables }: SqlAccess) => [tables, await privateRelations(client)];

/** Whether the pg_class row `c` is on the allow-list or, without one, belongs to the application. */
export const IS_VISIBLE = `(c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.oid <> ALL ($2::oid[]) AND CASE
  WHEN $1::text[] IS NOT NULL THEN c.oid IN (SELECT ${resolved('name')} FROM unnest($1::text[]) name)
  ELSE c.relnamespace::regnamespace::text !~ '^(pg_|information_schema$)' AND NOT ${isFromExtension('pg_class', 'c.oid')}
END)`;

const COLUMNS = 'FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped';

const namesOf = (table: string, numbers: string) => `ARRAY(
  SELECT attname::text FROM unnest(${numbers}) WITH ORDINALITY key (number, place)
  JOIN pg_attribute ON attrelid = ${table} AND attnum = number ORDER BY place)`;

const TABLES = `
  SELECT c.oid::regclass::text AS name, ARRAY(SELECT attname::text ${COLUMNS} ORDER BY attnum) AS columns
  FROM pg_class c
  WHERE ${IS_VISIBLE} AND (NOT c.relispartition OR $1 IS NOT NULL)
    AND has_schema_privilege(c.relnamespace, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
  ORDER BY 1`;

const DESCRIPTION = `
  SELECT json_strip_nulls(json_build_object(
    'name', c.oid::regclass::text,
    'comment', left(obj_description(c.oid, 'pg_class'), 500),
    'columns', ARRAY(
      SELECT json_build_object('name', attname, 'type', format_type(atttypid, atttypmod), 'nullable', NOT attnotnull,
        'comment', left(col_description(c.oid, attnum), 500))
      ${COLUMNS} ORDER BY attnum),
    'primaryKey', ${namesOf('c.oid', "(SELECT conkey FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p')")},
    'foreignKeys', ARRAY(
      SELECT json_build_object('columns', ${namesOf('conrelid', 'conkey')}, 'table', confrelid::regclass::text,
        'references', ${namesOf('confrelid', 'confkey')})
      FROM pg_constraint
      WHERE conrelid = c.oid AND contype = 'f' AND conparentid = 0
        AND EXISTS (SELECT FROM pg_class c WHERE c.oid = confrelid AND ${IS_VISIBLE})
      ORDER BY conkey)
  )) AS description
  FROM pg_class c WHERE c.oid = $3::regclass`;

export async function listTables(client: Client, access: SqlAccess): Promise<Table[]> {
  return (await client.query<Table>(TABLES, await visibility(client, access))).rows;
}

export async function describe(client: Client, table: Table, access: SqlAccess): Promise<TableDescription> {
  const values = [...(await visibility(client, access)), table.name];
  const { rows } = await client.query<{ description: TableDescription }>(DESCRIPTION, values);
  return (rows[0] as { description: TableDescription }).description;
}

export async function checkAllowList(client: Client, { tables = [] }: SqlAccess): Promise<void> {
  const closed = await privateRelations(client);
  for (const name of tables) {
    const isFound = await client
      .query(`SELECT FROM pg_class WHERE oid = ${resolved('$1')} AND oid <> ALL ($2)`, [name, closed])
      .then(
        ({ rowCount }) => rowCount === 1,
        () => false,
      );
    if (!isFound) throw unknownAllowedTable(name);
  }
}
