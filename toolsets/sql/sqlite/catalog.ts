import type { Table, TableDescription } from '../connection.js';
import { unknownAllowedTable } from '../errors.js';
import { quoteName, quoteText } from '../names.js';
import { privateRelations } from './private-tables.js';
import { ifInvalid, type SqliteProcess } from './process.js';
import { addStandIns } from './stand-ins.js';

export interface SqliteTable extends Table {
  storedName: string;
  type: string;
  /** The statement that made it, if it is a virtual table. */
  virtual?: string;
}

export interface Catalog {
  tables: SqliteTable[];
  /** The names of the tables and views that are not visible. */
  hidden: string[];
  /** The names of all of them, since a visible view may read a hidden one. */
  virtualTables: string[];
}

/** SQLite ignores the case of ASCII letters only. */
export const fold = (name: string): string => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

const TABLES = `
  SELECT list.name, list.type, master.sql
  FROM pragma_table_list list JOIN sqlite_master master ON master.name = list.name AND master.type IN ('table', 'view')
  WHERE list.schema = 'main' AND list.name NOT LIKE 'sqlite!_%' ESCAPE '!'
  ORDER BY list.name`;

/** Generated columns count; a virtual table's hidden ones do not. */
const columnsOf = ({ storedName, type }: { storedName: string; type: string }) =>
  // A table is described as it is stored, and a view as its stand-in compiles.
  `FROM pragma_table_xinfo(${quoteText(storedName)}${type === 'view' ? '' : ", 'main'"}) WHERE hidden <> 1`;

export async function readCatalog(sqlite: SqliteProcess, allowed?: readonly string[]): Promise<Catalog> {
  const rows = (await sqlite.send({ on: 'file', rowsOf: TABLES })) as [string, string, string][];
  const definitions = rows.map(([storedName, type, sql]) => ({ storedName, type, sql }));
  await addStandIns(sqlite, definitions);
  const all = await Promise.all(
    definitions.map(async (definition) => {
      const columns = await sqlite
        .send({ on: 'file', rowsOf: `SELECT name ${columnsOf(definition)}` })
        .catch(ifInvalid([]));
      return { ...definition, columns: columns.flat() as string[] };
    }),
  );
  const closed = await privateRelations(sqlite, all);
  const readable = new Set(all.flatMap((relation) => (closed.has(relation) ? [] : [fold(relation.storedName)])));
  const missing = allowed?.find((name) => !readable.has(fold(name)));
  if (missing !== undefined) throw unknownAllowedTable(missing);

  const wanted = allowed ? new Set(allowed.map(fold)) : readable;
  const visible = all.filter(({ storedName, type }) => wanted.has(fold(storedName)) && (allowed ?? type !== 'shadow'));
  const tables = await Promise.all(
    visible.map(async ({ storedName, type, sql, columns }) => ({
      storedName,
      type,
      name: await spelling(sqlite, storedName),
      columns,
      virtual: type === 'virtual' ? sql : undefined,
    })),
  );
  return {
    // A broken view, or a table that needs an absent extension, is left out and spoils nothing else.
    tables: tables.filter((table) => table.columns.length > 0),
    hidden: all.map(({ storedName }) => fold(storedName)).filter((name) => !wanted.has(name)),
    virtualTables: all.flatMap(({ storedName, type }) => (type === 'virtual' ? [storedName] : [])),
  };
}

/** Asks SQLite whether a name is a keyword, as `order` is. */
async function spelling(sqlite: SqliteProcess, name: string): Promise<string> {
  if (!/^[a-z_]\w*$/i.test(name)) return quoteName(name);
  const parsed = sqlite.send({ on: 'file', columnsOf: `WITH ${name} AS (SELECT 1) SELECT 1` });
  return parsed.then(() => name, ifInvalid(quoteName(name)));
}

export async function describe(sqlite: SqliteProcess, table: SqliteTable, catalog: Catalog): Promise<TableDescription> {
  const rows = async <Row>(rowsOf: string) => (await sqlite.send({ on: 'file', rowsOf })) as Row[];
  const keyOf = async (keyed: SqliteTable) =>
    (await rows<[string]>(`SELECT name ${columnsOf(keyed)} AND pk ORDER BY pk`)).flat();

  const primaryKey = await keyOf(table);
  const columns = await rows<[string, string, bigint]>(`SELECT name, type, "notnull" ${columnsOf(table)}`);
  const isRowid = (name: string, type: string) =>
    primaryKey.length === 1 && primaryKey[0] === name && type === 'INTEGER';

  const links = await rows<[string, string, string]>(`
    SELECT "table", json_group_array("from" ORDER BY seq), json_group_array("to" ORDER BY seq)
    FROM pragma_foreign_key_list(${quoteText(table.storedName)}, 'main') GROUP BY id ORDER BY id DESC`);
  const foreignKeys: TableDescription['foreignKeys'] = [];
  for (const [parentName, from, to] of links) {
    const parent = catalog.tables.find(({ storedName }) => fold(storedName) === fold(parentName));
    if (!parent) continue;
    const named = JSON.parse(to) as (string | null)[];
    const references = named.every((name) => name !== null) ? named : await keyOf(parent);
    foreignKeys.push({ columns: JSON.parse(from) as string[], table: parent.name, references });
  }

  return {
    name: table.name,
    columns: columns.map(([name, type, notNull]) => ({ name, type, nullable: !notNull && !isRowid(name, type) })),
    primaryKey,
    foreignKeys,
  };
}
