import type { SqlAccess } from '../connection.js';
import { notAllowed, notReadOnly, rejected } from '../errors.js';
import { quoteName } from '../names.js';
import { fold, type Catalog, type SqliteTable } from './catalog.js';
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

const TABLE_FUNCTIONS = ['json_each', 'json_tree', 'generate_series'];
const SCHEMA_FUNCTIONS = ['table_info', 'table_xinfo', 'foreign_key_list', 'index_list', 'index_info'].map(
  (pragma) => `pragma_${pragma}`,
);

const OTHER_STATEMENT =
  /^near "(alter|analyze|attach|begin|commit|copy|create|delete|detach|drop|insert|pragma|reindex|replace|set|truncate|update|vacuum)"/i;
const SCHEMA_TABLE_PAGE = 1n;

type Instruction = [address: bigint, opcode: string, p1: bigint, p2: bigint, p3: bigint, p4: string];

/**
 * Decides whether a query may run, by having SQLite compile it against an empty replica that holds only the visible
 * tables. A hidden table does not exist there, and the compiled program shows each function that it would call.
 */
export class Guard {
  private constructor(
    private readonly sqlite: SqliteProcess,
    private readonly functions: Set<string>,
    private readonly virtualTables: Set<string>,
    private readonly showsSchema: boolean,
  ) {}

  static async create(sqlite: SqliteProcess, { tables, names }: Catalog, access: SqlAccess): Promise<Guard> {
    await sqlite.send({ on: 'replica', open: ':memory:' });
    await Promise.all(
      tables.map((table) => sqlite.send({ on: 'replica', exec: emptyCopy(table) }).catch(ifInvalid([]))),
    );

    const builtIn = (await sqlite.send({ on: 'replica', rowsOf: BUILT_IN_FUNCTIONS })).flat() as string[];
    const functions = new Set([...builtIn, ...EXTENSION_FUNCTIONS, ...(access.functions ?? []).map(fold)]);

    // A program names a virtual table by its address, so learn the address of each one that is allowed.
    const sources = [
      ...[...TABLE_FUNCTIONS, ...(access.tables ? [] : SCHEMA_FUNCTIONS)]
        .filter((name) => !names.has(name))
        .map((name) => `${name}(1)`),
      ...tables.filter((table) => table.virtual).map((table) => table.name),
    ];
    const programs = await Promise.all(
      sources.map((source) => compile(sqlite, `SELECT * FROM ${source}`).catch(ifInvalid([]))),
    );
    const addresses = programs
      .flat()
      .filter(([, opcode]) => opcode === 'VOpen')
      .map((instruction) => instruction[5]);
    return new Guard(sqlite, functions, new Set(addresses), !access.tables);
  }

  async check(tokens: string[]): Promise<void> {
    const parameter = tokens.find((token) => '?:@$#'.includes(token));
    if (parameter) throw rejected('SQLite', `Unexpected "${parameter}": write values in place, and cast with CAST()`);
    // A listing quotes each blob as text, and the driver aborts on text that is not UTF-8.
    const sql = tokens.map((token) => token.replace(/(?<=^x')[\da-f]+(?='$)/i, asHex)).join('');

    // Only a SELECT parses here. This comes first because merely compiling a PRAGMA can apply it.
    await this.sqlite.send({ on: 'replica', columnsOf: `WITH q AS (${sql}\n) SELECT 1` }).catch((error: unknown) => {
      throw error instanceof SqliteError && OTHER_STATEMENT.test(error.message) ? notReadOnly() : error;
    });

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

const asHex = (text: string) => Buffer.from(text).toString('hex');

const compile = async (sqlite: SqliteProcess, sql: string) =>
  (await sqlite.send({ on: 'replica', rowsOf: `EXPLAIN ${sql}` })) as Instruction[];

/** Every name in a query must mean the same in the copy as in the original, `rowid` included. */
function emptyCopy({ name, columns, hasRowid, virtual }: SqliteTable): string {
  const list = columns.map(quoteName).join(', ');
  if (virtual) return virtual;
  if (hasRowid) return `CREATE TABLE ${name} (${list})`;
  // Opaque to the planner, so that it drops no code here that it would keep for the original.
  return `CREATE VIEW ${name} (${list}) AS SELECT ${columns.map(() => 'random()').join(', ')} LIMIT random()`;
}
