import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { untilAborted } from '../../../src/core/abort.js';
import type { TableDescription } from '../connection.js';
import { isSameName } from '../names.js';
import { Doubts } from './doubts.js';
import { listFiles, loadFiles, type SheetTable } from './load.js';
import type { Source } from './options.js';
import { makeFolder, removeFolder } from './scratch.js';

const DATABASE = 'tables.db';

interface Settings {
  maxFileBytes: number;
  tables?: readonly string[];
  onLoad: () => void;
}

/** A temporary SQLite database that is kept the same as some spreadsheets. */
export class FileDatabase {
  /** Of the visible tables only. */
  doubts = new Doubts([]);
  readonly #sources: Source[];
  #loaded?: { folder: string; listing: string; tables: SheetTable[] };
  /** The load that has yet to begin, and so will do for all who ask until then. */
  #next?: Promise<void>;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(
    sources: Source[],
    private readonly settings: Settings,
  ) {
    this.#sources = sources.map((source) => ({ ...source, path: resolve(source.path) }));
  }

  get path(): string {
    return this.#loaded ? join(this.#loaded.folder, DATABASE) : '';
  }

  commented(table: TableDescription): TableDescription {
    return this.doubts.commented(table);
  }

  /**
   * Loads the files if they have changed, though not again for the later steps of one call. A caller that gives up
   * leaves the load running for the next.
   */
  async refresh(signal?: AbortSignal, isNew?: boolean): Promise<void> {
    if (this.#loaded && !isNew) return;
    this.#next ??= this.#inTurn(() => {
      this.#next = undefined;
      return this.#load();
    });
    return untilAborted(this.#next, signal);
  }

  close(): Promise<void> {
    this.#next = undefined;
    return this.#inTurn(() => this.#discard());
  }

  #inTurn(work: () => void | Promise<void>): Promise<void> {
    const done = this.#latest.then(work);
    this.#latest = done.catch(() => undefined);
    return done;
  }

  async #load(): Promise<void> {
    const files = await listFiles(this.#sources);
    const listing = JSON.stringify(files);
    // A system may clear out old temporary files under a process that runs for long.
    const before = this.#loaded && existsSync(this.path) ? { ...this.#loaded, path: this.path } : undefined;
    if (listing === before?.listing) return;
    const { maxFileBytes, tables: allowed, onLoad } = this.settings;
    const folder = makeFolder();
    const tables = await loadFiles(files, join(folder, DATABASE), maxFileBytes, before).catch((error: unknown) => {
      removeFolder(folder);
      throw error;
    });
    this.#discard();
    this.#loaded = { folder, listing, tables };
    const visible = tables.filter((table) => allowed?.some((name) => isSameName(name, table.name)) ?? true);
    this.doubts = new Doubts(visible);
    onLoad();
  }

  #discard(): void {
    if (this.#loaded) removeFolder(this.#loaded.folder);
    this.#loaded = undefined;
  }
}
