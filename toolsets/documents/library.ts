import { statSync } from 'node:fs';
import { untilAborted } from '../../src/core/abort.js';
import { ToolError } from '../../src/index.js';
import { type Caller, readerOf } from '../caller.js';
import { type Entry, Folder } from '../files/folder.js';
import { pathTest } from '../files/globs.js';
import { Job } from '../files/job.js';
import { checkedOptions } from '../files/options.js';
import { readTextOrOmit } from '../files/text.js';
import { walk } from '../files/walk.js';
import { versionOf } from '../files/write.js';
import { DEFAULTS, type DocumentLimits, type DocumentToolsOptions } from './options.js';
import { NEAR_SPELLINGS, PassageIndex } from './passage-index.js';
import { type Passage, passagesOf } from './passages.js';
import { Shortlist } from './shortlist.js';
import { queryWords } from './words.js';

/** What `search_documents` gives. */
export interface DocumentResults {
  /** The best first. */
  results: Passage[];
  /** Says what to try next, and what could not be searched. */
  note?: string;
}

const INCLUDED = ['*.{md,mdx,markdown,txt,text,rst}'];
const OTHER_FORMATS = /\.(pdf|docx?|odt|rtf|x?html?|epub|pptx?|xlsx?|csv|adoc|tex)$/i;
const TOO_SLOW = 'Tell the user that the documents could not be searched in time.';
const MAX_QUERY_LENGTH = 1000;
/** A file costs memory however small it is. */
const MIN_FILE_BYTES = 256;
/** File times are coarse, so a file as young as this may change again and keep the same ones. */
const SETTLING_MS = 50;

function stateOf({ path, real }: Entry): { size: number; version: string } {
  try {
    const stats = statSync(real);
    const settled = Math.abs(Date.now() - stats.ctimeMs) > SETTLING_MS;
    return { size: stats.size, version: `${path} ${versionOf(stats)} ${settled ? '' : performance.now()}` };
  } catch {
    // Reading it will say what is wrong.
    return { size: 0, version: path };
  }
}

/**
 * The documents below a root, as they are on disk at each search. A subclass of `DocumentTools` has it as `this.library`.
 *
 * @example
 * const { results } = await this.library.search('refund policy', 3, ctx);
 */
export class Library {
  readonly #limits: DocumentLimits;
  readonly #folder: Folder;
  readonly #isIncluded: (path: string) => boolean;
  readonly #isOtherDocument: (path: string) => boolean;
  #index = new PassageIndex();
  readonly #indexed = new Map<string, { version: string; ids: number[]; fault?: string }>();
  /** Searches take turns to bring the index up to date. */
  #lastUpdate: Promise<unknown> = Promise.resolve();

  constructor(options: DocumentToolsOptions) {
    this.#limits = checkedOptions('DocumentTools', options, DEFAULTS, ['include']);
    this.#folder = new Folder('DocumentTools', options);
    this.#isIncluded = pathTest(options.include ?? INCLUDED);
    this.#isOtherDocument = (path) => !options.include && OTHER_FORMATS.test(path);
  }

  async search(query: string, count = 5, caller?: Caller): Promise<DocumentResults> {
    const reader = readerOf(caller);
    const words = query.length > MAX_QUERY_LENGTH ? [] : queryWords(query);
    if (words.length === 0) {
      throw new ToolError(`Give a few words to look for, in at most ${MAX_QUERY_LENGTH} characters.`, {
        code: 'documents_invalid_query',
      });
    }
    const job = new Job(this.#limits.timeoutMs, reader.signal, TOO_SLOW);
    const turn = this.#lastUpdate.then(async () => (await this.#update(job)) && this.#lookUp(words, count));
    this.#lastUpdate = turn.catch(() => undefined);
    const { results, note } = (await untilAborted(turn, job.signal)) || (await this.#scan(words, count, job));
    // Fewer than were asked for would pass for all that there are.
    if (job.missing && results.length < count) reader.markPartial?.(job.notes.join(' '));
    const advice = note ?? (results.length > 0 ? '' : 'Nothing matches. Try other words for the same thing.');
    const notes = [advice, ...job.notes].join(' ').trim();
    return notes ? { results, note: notes } : { results };
  }

  #lookUp(words: string[], count: number): DocumentResults {
    if (this.#indexed.size === 0) return { results: [], note: 'The folder holds no documents.' };
    const results = this.#index.search(words, count);
    const near = results.length > 0 ? [] : this.#index.search(words, count, NEAR_SPELLINGS);
    return near.length > 0
      ? { results: near, note: 'No word matches. These have words of a similar spelling.' }
      : { results };
  }

  async *#documents(job: Job): AsyncGenerator<Entry[]> {
    for await (const batch of walk(this.#folder, this.#folder.find('.'), job)) {
      const files = batch.filter(({ kind }) => kind === 'file');
      for (const { path } of files) {
        if (this.#isOtherDocument(path)) job.omit('Not searched, because of their format', path);
      }
      yield files.filter(({ path }) => this.#isIncluded(path));
    }
  }

  async #eachPassage(
    entry: Entry,
    job: Job,
    use: (passage: Passage) => void,
    onFault: (fault: string) => void,
  ): Promise<void> {
    if (job.due) await job.pause();
    for (const passage of passagesOf(entry.path, readTextOrOmit(entry, onFault), this.#limits.excerptLength)) {
      use(passage);
      if (job.due) await job.pause();
    }
  }

  /** Each document by its real path, so that a link adds no second copy; nothing if they are too much to index. */
  async #survey(job: Job): Promise<Map<string, { entry: Entry; version: string }> | undefined> {
    const found = new Map<string, { entry: Entry; version: string }>();
    let bytes = 0;
    for await (const batch of this.#documents(job)) {
      for (const entry of batch) {
        if (found.has(entry.real)) continue;
        const { size, version } = stateOf(entry);
        bytes += Math.max(size, MIN_FILE_BYTES);
        if (bytes > this.#limits.maxIndexBytes) return undefined;
        found.set(entry.real, { entry, version });
      }
    }
    return found;
  }

  /** Indexes what has changed, and says whether the index can be used. An update that is cut short is finished by the next. */
  async #update(job: Job): Promise<boolean> {
    const found = await this.#survey(job);
    if (!found) {
      this.#index = new PassageIndex();
      this.#indexed.clear();
      return false;
    }
    for (const [real, file] of this.#indexed) {
      if (found.get(real)?.version === file.version) continue;
      file.version = '';
      for (let id; (id = file.ids.pop()) !== undefined;) {
        this.#index.remove(id);
        if (job.due) await job.pause();
      }
      this.#indexed.delete(real);
    }
    for (const [real, { entry, version }] of found) {
      const file = this.#indexed.get(real) ?? { version: '', ids: [] };
      if (file.version !== version) {
        this.#indexed.set(real, file);
        await this.#eachPassage(
          entry,
          job,
          (passage) => file.ids.push(this.#index.add(passage)),
          (fault) => (file.fault = fault),
        );
        file.version = version;
      }
      if (file.fault) job.omit(file.fault, entry.path);
    }
    return true;
  }

  async #scan(words: string[], count: number, job: Job): Promise<DocumentResults> {
    job.forget();
    const shortlist = new Shortlist(words);
    for await (const batch of this.#documents(job)) {
      for (const entry of batch) {
        await this.#eachPassage(
          entry,
          job,
          (passage) => shortlist.consider(passage, entry.real),
          (fault) => job.omit(fault, entry.path),
        );
      }
    }
    return { results: shortlist.best(count) };
  }
}
