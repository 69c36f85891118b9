import { ToolError } from '../../../src/index.js';
import type { QueryResult, SqlLimits } from '../connection.js';
import { UnknownColumn } from '../errors.js';
import type { GuidanceLimits } from '../options.js';
import type { Pool } from '../pool.js';
import { adviceOnColumn, adviceOnResult, callAgain, type Asked } from './advice.js';
import { Catalog } from './catalog.js';
import { overviewOf, type Overview } from './overview.js';

/** How long a new key, type or category may go unmentioned. A new table or column shows at the next request. */
const FRESH_MS = 5 * 60_000;

const CORRECTABLE = /^sql_(unknown_table|unknown_column|error)$/;

/** What a model is told without asking. */
export class Guide {
  private known?: { catalog: Catalog; listing: string; overviews: Map<boolean, Promise<Overview>> };

  constructor(
    private readonly pool: Pool,
    private readonly dialect: string,
    private readonly limits: SqlLimits & GuidanceLimits,
  ) {}

  async overview(withValues: boolean): Promise<Overview> {
    const { catalog, overviews } = await this.current();
    const overview = overviews.get(withValues) ?? overviewOf(catalog, this.limits.maxGuidanceTokens, withValues);
    overviews.set(withValues, overview);
    overview.catch(() => overviews.delete(withValues));
    return overview;
  }

  /** Adds to a query's result or error what leads a model to the right query. */
  async advise(asked: Asked, running: Promise<QueryResult>): Promise<QueryResult> {
    const result = await running.catch(async (error: unknown) => {
      if (!(error instanceof ToolError && CORRECTABLE.test(error.code))) throw error;
      const joins =
        error instanceof UnknownColumn && (await this.ask(asked, (it) => adviceOnColumn(asked, error.column, it)));
      const message = [error.message, joins, callAgain(asked)].filter(Boolean).join(' ');
      throw new ToolError(message, { code: error.code, cause: error.cause });
    });
    const advice = await this.ask(asked, (catalog) => adviceOnResult(asked, result, catalog));
    return advice ? { ...result, note: [advice, result.note].filter(Boolean).join(' ') } : result;
  }

  /** A result stands, whatever becomes of the advice on it. */
  private async ask({ signal }: Asked, advise: (catalog: Catalog) => Promise<string>): Promise<string> {
    try {
      return await advise((this.fresh() ?? (await this.current(signal))).catalog);
    } catch {
      signal?.throwIfAborted();
      return '';
    }
  }

  private fresh() {
    return this.known && Date.now() - this.known.catalog.madeAt < FRESH_MS ? this.known : undefined;
  }

  private async current(signal?: AbortSignal) {
    const { dialect, pool, limits } = this;
    const tables = await pool.use((connection) => connection.tables(), limits.timeoutMs, signal);
    const [listing, known] = [JSON.stringify(tables), this.fresh()];
    if (known?.listing === listing) return known;
    const overviews = new Map<boolean, Promise<Overview>>();
    return (this.known = { catalog: new Catalog(dialect, tables, pool, limits), listing, overviews });
  }
}
