import type { Client } from 'pg';
import { STORE_COLUMNS } from '../store-columns.js';

export const FIRST_USER_OID = 16384;

/** While no table is hidden, these views of `information_schema` tell no more than describe_table does. */
export const IS_SCHEMA_VIEW = `(c.relnamespace = 'information_schema'::regnamespace AND c.relname = ANY
  ('{schemata,tables,columns,table_constraints,key_column_usage,constraint_column_usage}'))`;

const STORES = `
  SELECT attrelid AS oid FROM pg_attribute WHERE attrelid >= ${FIRST_USER_OID} AND attname = ANY ($1)
  GROUP BY attrelid HAVING count(*) = cardinality($1)`;

/** Statistics hold samples of each column. The server does not record what a function's text reads, so it is searched. */
const READERS = `
  WITH RECURSIVE private (oid, name) AS (
    SELECT oid, CASE WHEN NOT ${IS_SCHEMA_VIEW} THEN relname END FROM pg_class c
    WHERE oid = ANY ($1) OR ${IS_SCHEMA_VIEW} OR oid < ${FIRST_USER_OID} AND relname ~ '^pg_stat(s|istic)(_ext.*)?$'
    UNION
    SELECT reader.* FROM private, LATERAL (
      SELECT coalesce(c.oid, p.oid), coalesce(relname, proname) FROM pg_depend
      LEFT JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid AND ev_type = '1'
      LEFT JOIN pg_class c ON c.oid = ev_class
      LEFT JOIN pg_proc p ON classid = 'pg_proc'::regclass AND p.oid = objid
      WHERE refclassid IN ('pg_class'::regclass, 'pg_proc'::regclass) AND refobjid = private.oid
      UNION ALL
      SELECT c.oid, relname FROM pg_inherits JOIN pg_class c ON c.oid = inhparent WHERE inhrelid = private.oid
      UNION ALL
      SELECT p.oid, proname FROM pg_proc p
      WHERE p.oid >= ${FIRST_USER_OID} AND strpos(lower(prosrc), lower(private.name)) > 0
        AND lower(private.name) = ANY (regexp_split_to_array(lower(prosrc), '[^[:alnum:]_]+'))
    ) reader
  )
  SELECT oid FROM private WHERE oid IS NOT NULL`;

/**
 * The ids of conversation stores' tables and of whatever shows them: views, parent tables, catalogs and statistics.
 * Asked each time, since a store makes its table on first use.
 */
export async function privateRelations(client: Client): Promise<number[]> {
  const ids = async (sql: string, values: unknown[]) =>
    (await client.query<{ oid: number }>(sql, [values])).rows.map(({ oid }) => oid);
  const stores = await ids(STORES, STORE_COLUMNS);
  return stores.length > 0 ? ids(READERS, stores) : [];
}
