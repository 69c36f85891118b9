import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { messageOf } from '../../../src/core/errors.js';
import { ToolwrightError } from '../../../src/index.js';
import { secretTest } from '../../files/hidden.js';
import { quoteName, quoteText } from '../names.js';
import { invalid } from '../options.js';
import { startSqlite } from '../sqlite/connection.js';
import { SqliteError } from '../sqlite/process.js';
import { sheetsOfCsv } from './csv.js';
import { linkTables } from './links.js';
import type { Source } from './options.js';
import { freeName } from './sheet.js';
import { creation, storeSheet, type Execute, type StoredSheet } from './table.js';
import { sheetsOfXlsx } from './xlsx.js';

const MOST_FILES = 1_000;
const WORKBOOK = /\.xls[xm]$/i;
/** These are listed though they cannot be read, so that their rows are not missed in silence. */
const OTHER_WORKBOOK = /\.(xlsb?|ods|numbers)$/i;
let isSecret: ((name: string) => boolean) | undefined;

/** Hidden files, Excel's locks and secrets are passed over. */
const isSheetFile = (name: string) =>
  !/^(\.|~\$)/.test(name) &&
  [/\.[ct]sv$/i, WORKBOOK, OTHER_WORKBOOK].some((kind) => kind.test(name)) &&
  !(isSecret ??= secretTest())(name);

export interface SheetFile extends Source {
  size: number;
  /** Differs once the file has changed. */
  stamp: string;
}

export interface SheetTable extends StoredSheet {
  name: string;
  /** The file as it was then, with its settings. */
  key: string;
  sheet?: string;
  /** The file's name, and the sheet's. */
  origin: string;
  /** Why it could not be read, in which case the table is an empty stand-in. */
  failure?: string;
}

const cannotRead = (what: string, cause: unknown) =>
  new ToolwrightError('sql_connection_failed', `SqlTools cannot read ${what}: ${messageOf(cause)}.`, { cause });

/** The files that the sources name at this moment. */
export async function listFiles(sources: Source[]): Promise<SheetFile[]> {
  const list = async (source: Source): Promise<SheetFile[]> => {
    const stats = await stat(source.path);
    const { size, ino, mtimeMs, ctimeMs } = stats;
    if (stats.isFile()) return [{ ...source, size, stamp: `${ino} ${mtimeMs} ${ctimeMs}` }];
    const entries = await readdir(source.path, { withFileTypes: true });
    const names = entries.flatMap((entry) => (entry.isFile() && isSheetFile(entry.name) ? entry.name : [])).sort();
    if (names.length === 0) throw new Error('It holds no CSV, TSV or XLSX file');
    if (names.length > MOST_FILES) throw new Error(`It holds more than ${MOST_FILES} files`);
    const nameOf = (file: string) => source.name && `${source.name}_${parse(file).name}`;
    const files = names.map((file) => list({ ...source, path: join(source.path, file), name: nameOf(file) }));
    return (await Promise.all(files)).flat();
  };
  const lists = sources.map((source) =>
    list(source).catch((cause: unknown) =>
      Promise.reject(
        cannotRead(source.path, existsSync(source.path) ? cause : 'There is no such file or folder. Check files'),
      ),
    ),
  );
  return (await Promise.all(lists)).flat();
}

/** Makes a database of the files, with a copy of what has not changed since `before`. One that cannot be read costs only its own tables. */
export async function loadFiles(
  files: SheetFile[],
  database: string,
  maxBytes: number,
  before?: { path: string; tables: SheetTable[] },
): Promise<SheetTable[]> {
  const sqlite = await startSqlite();
  try {
    await sqlite.send({ on: 'file', open: database });
    const execute: Execute = (script) => sqlite.send({ on: 'file', script });
    await execute('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF');
    if (before) await execute(`ATTACH ${quoteText(before.path)} AS old`);
    const [tables, taken, failures] = [[] as SheetTable[], new Set<string>(), [] as unknown[]];
    for (const file of files) {
      const { base, name: stem } = parse(file.path);
      const key = JSON.stringify(file);
      // A file that is named twice has its tables twice.
      const same = new Map(before?.tables.flatMap((it) => (it.key === key && !it.failure ? [[it.sheet, it]] : [])));
      const storing = same.size
        ? copy([...same.values()], execute)
        : storeFile(file, parse(database).dir, execute, maxBytes);
      const stored = await storing.catch(async (error: unknown) => {
        if (error instanceof SqliteError) throw cannotRead(file.path, error);
        if (failures.push(error) === files.length)
          throw error instanceof ToolwrightError ? error : cannotRead(file.path, error);
        await execute(`DROP TABLE IF EXISTS ${waiting(0)}; CREATE TABLE ${waiting(0)} (unreadable)`);
        // A system error's message has the whole path, which a model has no need of.
        return [{ columns: [], remarks: [], sheet: undefined, failure: messageOf(error).replace(file.path, base) }];
      });
      // A sheet of notes beside the only table does not change that table's name.
      const wide = stored.filter(({ columns }) => columns.length > 1 || stored.length === 1);
      for (const [index, table] of stored.entries()) {
        const suffix = wide.length === 1 && wide[0] === table ? '' : ` ${table.sheet}`;
        const name = freeName(`${file.name ?? stem}${suffix}`, 'sheet', taken);
        await execute(`ALTER TABLE ${waiting(index)} RENAME TO ${quoteName(name)}`);
        tables.push({ ...table, name, key, origin: table.sheet ? `${base}, sheet ${table.sheet}` : base });
      }
    }
    if (failures.length === 0) checkNames(files, tables);
    await linkTables(tables, sqlite);
    return tables;
  } finally {
    await sqlite.kill();
  }
}

/** A table's name until the file's other sheets are known. No other name has a space. */
const waiting = (index: number) => `"sheet ${index}"`;

async function copy(tables: SheetTable[], execute: Execute) {
  for (const [index, { name, columns }] of tables.entries()) {
    const table = waiting(index);
    await execute(`${creation(table, columns)}; INSERT INTO ${table} SELECT * FROM old.${quoteName(name)}`);
  }
  return tables;
}

/** A setting that several files share need only suit one of them. */
function checkNames(files: SheetFile[], tables: SheetTable[]): void {
  const names = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)));
  const unknown = files.flatMap(({ textColumns = [] }) => textColumns).find((name) => !names.has(name));
  if (unknown) throw invalid(`textColumns names no column "${unknown}". The columns are ${[...names].join(', ')}`);
}

async function storeFile(file: SheetFile, folder: string, execute: Execute, maxBytes: number) {
  if (OTHER_WORKBOOK.test(file.path)) throw new Error('Its format is not supported. Save it as XLSX or CSV');
  if (file.size > maxBytes) throw new Error(`It has ${file.size} bytes, and maxFileBytes is ${maxBytes}`);
  const stored: (StoredSheet & { sheet?: string })[] = [];
  try {
    for await (const sheet of WORKBOOK.test(file.path) ? sheetsOfXlsx(file, folder, maxBytes) : sheetsOfCsv(file)) {
      const table = await storeSheet(sheet, waiting(stored.length), file, { folder, execute });
      if (table) stored.push({ ...table, sheet: sheet.name });
    }
  } catch (error) {
    for (const index of stored.keys()) await execute(`DROP TABLE ${waiting(index)}`);
    throw error;
  }
  if (stored.length === 0) throw new Error('It is empty');
  return stored;
}
