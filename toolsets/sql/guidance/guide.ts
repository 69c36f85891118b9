import { ToolError } from '../../../src/index.js';
import type { QueryResult, SqlLimits } from '../connection.js';
import { columnAtFault } from '../errors.js';
import type { GuidanceLimits } from '../options.js';
import type { Pool } from '../pool.js';
import { adviceOnResult, callAgain, type Asked } from './advice.js';
import { Catalog } from './catalog.js';
import { adviceOnColumn } from './lost-column.js';
import { overviewOf, type Overview } from './overview.js';

/** How long a new key, type or category may go unmentioned. A new table or column shows at the next request. */
const FRESH_MS = 5 * 60_000;

const CORRECTABLE = /^sql_(unknown_table|unknown_column|error)$/;

/** A result or an error stands, whatever becomes of the advice on it. */
const ifPossible = ({ signal }: Asked, advise: () => Promise<string>) =>
  advise().catch(() => {
    signal?.throwIfAborted();
    return '';
  });

/** What a model is told without asking. */
export class Guide {
  #known?: { catalog: Catalog; listing: string; overviews: Map<boolean, Promise<Overview>> };

  constructor(
    private readonly pool: Pool,
    private readonly dialect: string,
    private readonly limits: SqlLimits & GuidanceLimits,
  ) {}

  async overview(withValues: boolean): Promise<Overview> {
    const { catalog, overviews } = await this.#current(undefined, true);
    const overview = overviews.get(withValues) ?? overviewOf(catalog, this.limits.maxGuidanceTokens, withValues);
    overviews.set(withValues, overview);
    overview.catch(() => overviews.delete(withValues));
    return overview;
  }

  /** For when the data is known to have changed. */
  forget(): void {
    this.#known = undefined;
  }

  /** Adds to a query's result or error what leads a model to the right query. */
  async advise(asked: Asked, running: Promise<QueryResult>): Promise<QueryResult> {
    const result = await running.catch(async (error: unknown) => {
      throw error instanceof ToolError && CORRECTABLE.test(error.code) ? await this.#explained(error, asked) : error;
    });
    const advice = await ifPossible(asked, async () => {
      const { catalog } = this.#fresh() ?? (await this.#current(asked.signal));
      return adviceOnResult(asked, result, catalog);
    });
    return advice ? { ...result, note: [advice, result.note].filter(Boolean).join(' ') } : result;
  }

  async #explained(error: ToolError, asked: Asked): Promise<ToolError> {
    const joins = await ifPossible(asked, async () => {
      const column = columnAtFault(error);
      if (column === undefined) return '';
      // The tables are listed afresh, since the cause may be a migration.
      return adviceOnColumn(asked, column, (await this.#current(asked.signal)).catalog);
    });
    const message = [error.message, joins, callAgain(asked)].filter(Boolean).join(' ');
    return new ToolError(message, { code: error.code, cause: error.cause });
  }

  #fresh() {
    return this.#known && Date.now() - this.#known.catalog.madeAt < FRESH_MS ? this.#known : undefined;
  }

  async #current(signal?: AbortSignal, isNew?: boolean) {
    const { dialect, pool, limits } = this;
    const tables = await pool.use((connection) => connection.tables(), limits.timeoutMs, signal, isNew);
    const [listing, known] = [JSON.stringify(tables), this.#fresh()];
    if (known?.listing === listing) return known;
    const overviews = new Map<boolean, Promise<Overview>>();
    return (this.#known = { catalog: new Catalog(dialect, tables, pool, limits), listing, overviews });
  }
}
