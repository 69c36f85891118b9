import type { SqlAccess } from '../connection.js';
import { notAllowed, notReadOnly } from '../errors.js';
import { quoteName } from '../names.js';
import { fold, type Catalog } from './catalog.js';
import { SqliteError, ifInvalid, type SqliteProcess } from './process.js';

/**
 * The extension functions that only compute. The driver has others, such as readfile, writefile and sha3_query, which
 * work on a read-only database too.
 */
const EXTENSION_FUNCTIONS = `
  acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh cot coth degrees exp floor ln log log10 pi power radians
  sign sin sinh sqrt square tan tanh lower_quartile median mode stdev upper_quartile variance charindex difference
  leftstr padc padl padr proper regexp regexpi replicate reverse rightstr sha3 uuid uuid_blob uuid_str
  bm25 highlight match matchinfo offsets snippet`.split(/\s+/);
const BUILT_IN_FUNCTIONS = `SELECT name FROM pragma_function_list WHERE builtin AND name <> 'load_extension'`;
const BUILT_IN_TABLES = `SELECT name FROM pragma_module_list`;

const TABLE_FUNCTIONS = ['json_each', 'json_tree', 'generate_series'];
const SCHEMA_FUNCTIONS = ['table_info', 'table_xinfo', 'foreign_key_list', 'index_list', 'index_info'].map(
  (pragma) => `pragma_${pragma}`,
);

/** Only for wording the refusal. */
const OTHER_STATEMENT =
  /^near "(alter|analyze|attach|begin|commit|copy|create|delete|detach|drop|insert|pragma|reindex|replace|set|truncate|update|vacuum)"/i;
const SCHEMA_TABLE_PAGE = 1n;

type Instruction = [address: bigint, opcode: string, p1: bigint, p2: bigint, p3: bigint, p4: string];

/** Has SQLite compile a query, without running it, to learn what it would touch. */
export class Guard {
  private constructor(
    private readonly sqlite: SqliteProcess,
    private readonly functions: Set<string>,
    private readonly virtualTables: Set<string>,
    private readonly showsSchema: boolean,
  ) {}

  static async create(sqlite: SqliteProcess, catalog: Catalog, access: SqlAccess): Promise<Guard> {
    await sqlite.send({ on: 'replica', open: ':memory:' });
    const copies = catalog.tables.map(
      ({ name, columns, virtual }) => virtual ?? `CREATE TABLE ${name} (${columns.map(quoteName).join()})`,
    );
    // Otherwise a hidden table named like a built-in one, such as json_each, would pass for it.
    const builtInTables = new Set((await sqlite.send({ on: 'replica', rowsOf: BUILT_IN_TABLES })).flat());
    for (const name of catalog.hidden) {
      if (builtInTables.has(name) || name.startsWith('pragma_'))
        copies.push(`CREATE VIEW ${quoteName(name)} AS SELECT * FROM ${quoteName(`${name} (hidden)`)}`);
    }
    await Promise.all(copies.map((run) => sqlite.send({ on: 'replica', run }).catch(ifInvalid([]))));

    const builtIn = (await sqlite.send({ on: 'file', rowsOf: BUILT_IN_FUNCTIONS })).flat() as string[];
    const functions = new Set([...builtIn, ...EXTENSION_FUNCTIONS, ...(access.functions ?? []).map(fold)]);

    const showsSchema = !access.tables && catalog.hidden.length === 0;
    // A program names a virtual table by its address, so learn the address of each one that is allowed.
    const tableFunctions = [...TABLE_FUNCTIONS, ...(showsSchema ? SCHEMA_FUNCTIONS : [])];
    const sources = [...tableFunctions.map((name) => `${name}(1)`), ...catalog.virtualTables.map(quoteName)];
    const programs = sources.map((source) => compile(sqlite, `SELECT * FROM ${source}`).catch(ifInvalid([])));
    const addresses = (await Promise.all(programs)).flat().flatMap((step) => (step[1] === 'VOpen' ? [step[5]] : []));
    return new Guard(sqlite, functions, new Set(addresses), showsSchema);
  }

  /** Passes one SELECT that compiles against an empty replica, in which only the visible tables exist. */
  async checkNames(sql: string): Promise<void> {
    const prepare = (columnsOf: string) => this.sqlite.send({ on: 'replica', columnsOf });
    try {
      // Only a SELECT parses here. This comes first because merely compiling a PRAGMA can apply it.
      await prepare(`WITH q AS (${sql}\n) SELECT 1`);
    } catch (error) {
      if (error instanceof SqliteError && OTHER_STATEMENT.test(error.message)) throw notReadOnly();
      // Without the closing parenthesis, the complaint is about the query's own text.
      await prepare(`WITH q AS (${sql}`);
      throw error;
    }
    await prepare(sql);
  }

  /** Passes a program that calls only allowed functions. Give it the very text to be run, made by `listable`. */
  async checkProgram(sql: string): Promise<void> {
    for (const [, opcode, , page, , operand] of await compile(this.sqlite, sql)) {
      if (/^(Function|PureFunc|AggStep)/.test(opcode)) {
        const name = operand.slice(0, operand.lastIndexOf('('));
        if (!this.functions.has(fold(name))) throw notAllowed(`The function ${name}`);
      } else if (opcode === 'VOpen' && !this.virtualTables.has(operand)) {
        throw notAllowed('That table-valued function');
      } else if (opcode === 'OpenRead' && page === SCHEMA_TABLE_PAGE && !this.showsSchema) {
        throw notAllowed('Reading the schema table');
      }
    }
  }
}

const compile = async (sqlite: SqliteProcess, sql: string) =>
  (await sqlite.send({ on: 'file', rowsOf: `EXPLAIN ${sql}` })) as Instruction[];
