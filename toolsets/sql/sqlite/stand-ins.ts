import { quoteName } from '../names.js';
import { SQLITE_TOKENS } from '../statement.js';
import { SqliteError, ifInvalid, type SqliteProcess } from './process.js';
import type { Relation } from './private-tables.js';

type Definition = Omit<Relation, 'columns'>;

/** Respells blob literals. A program's listing shows them as text, and the driver aborts on text that is not UTF-8. */
export const listable = (sql: string): string =>
  sql.replace(SQLITE_TOKENS, (token) => (/^x'/i.test(token) ? ` unhex(${token.slice(1)})` : token));

/** Makes readable what is not as it stands. Temporary views take precedence over the file's names, and change nothing in it. */
export async function addStandIns(sqlite: SqliteProcess, all: Definition[]): Promise<void> {
  const views = all.flatMap(({ type, sql }) => (type === 'view' ? [sql] : []));
  // The file's own views cannot see temporary ones, so all are copied or none.
  if (!(await replaceCollations(sqlite, all)) && views.every((view) => listable(view) === view)) return;
  for (const view of views) {
    const run = listable(view).replace(/^CREATE VIEW/, 'CREATE TEMP VIEW');
    await sqlite.send({ on: 'file', run }).catch(ifInvalid([]));
  }
}

/**
 * A column may have a collation that only its own application has, as Android's LOCALIZED, and SQLite will then not even
 * read it in a subquery. Each such table is put behind a temporary view, in which NOCASE stands in.
 *
 * @returns Whether there was one.
 */
async function replaceCollations(sqlite: SqliteProcess, relations: Definition[]): Promise<boolean> {
  let found = false;
  for (const { storedName, type, sql } of relations) {
    if (type !== 'table' || !/collate/i.test(sql)) continue;
    const table = quoteName(storedName);
    const lacksCollation = (name: string) =>
      sqlite.send({ on: 'file', columnsOf: `SELECT ${name} = '' FROM ${table}` }).then(
        () => false,
        (error: unknown) => isMissingCollation(error) || ifInvalid(false)(error),
      );
    const [columns = []] = await sqlite.send({ on: 'file', columnsOf: `SELECT * FROM ${table}` }).catch(ifInvalid([]));
    const names = (columns as string[]).map(quoteName);
    const lacking = await Promise.all(names.map(lacksCollation));
    if (!lacking.includes(true)) continue;
    const list = names.map((name, index) => (lacking[index] ? `${name} COLLATE NOCASE AS ${name}` : name));
    // With no condition, count(*) would take an index that has the collation.
    const run = `CREATE TEMP VIEW ${table} AS SELECT ${list.join()} FROM main.${table} WHERE 1`;
    await sqlite.send({ on: 'file', run });
    found = true;
  }
  return found;
}

const isMissingCollation = (error: unknown) =>
  error instanceof SqliteError && error.message.startsWith('no such collation sequence');
