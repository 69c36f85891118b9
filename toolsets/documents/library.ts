import { untilAborted } from '../../src/core/abort.js';
import { type Embed, ToolError } from '../../src/index.js';
import { type Caller, readerOf } from '../caller.js';
import { Job } from '../files/job.js';
import { checkedOptions } from '../files/options.js';
import { invalidOptions } from '../limits.js';
import { DEFAULTS, type DocumentLimits, type DocumentToolsOptions } from './options.js';
import { NEAR_SPELLINGS, PassageIndex } from './passage-index.js';
import type { Passage } from './passages.js';
import { Shelf } from './shelf.js';
import { Shortlist } from './shortlist.js';
import { queryWords } from './words.js';

/** What `search_documents` gives. */
export interface DocumentResults {
  /** The best first. */
  results: Passage[];
  /** Says what to try next, and what could not be searched. */
  note?: string;
}

const TOO_SLOW = 'Tell the user that the documents could not be searched in time.';
const [MOST_LISTED, LISTING_MS] = [20, 200];
const MAX_QUERY_LENGTH = 1000;
const WORDS_ONLY = 'The documents are larger than maxIndexBytes, so words were matched and not meaning.';

/**
 * The documents below a root, as they are on disk at each search. A subclass of `DocumentTools` has it as `this.library`.
 *
 * @example
 * const { results } = await this.library.search('refund policy', 3, ctx);
 */
export class Library {
  readonly #limits: DocumentLimits;
  readonly #shelf: Shelf;
  readonly #embed?: Embed;
  #index = new PassageIndex();
  readonly #indexed = new Map<string, { version: string; ids: number[]; fault?: string }>();
  /** Searches take turns to bring the index up to date. */
  #lastUpdate: Promise<unknown> = Promise.resolve();

  constructor(options: DocumentToolsOptions) {
    this.#limits = checkedOptions('DocumentTools', options, DEFAULTS, ['include'], ['embed']);
    this.#shelf = new Shelf(options, this.#limits);
    this.#embed = options.embed;
    if (!['function', 'undefined'].includes(typeof options.embed))
      throw invalidOptions('DocumentTools', 'embed must be a function');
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
    // In a list, so that the next search need not wait for this one's `embed`.
    const turn = this.#lastUpdate.then(async () => {
      if (!(await this.#update(job))) return [];
      const lookUp = this.#lookUp(query, words, count, job);
      // A caller that has aborted is no longer there to hear of a failure.
      lookUp.catch(() => undefined);
      return [lookUp];
    });
    this.#lastUpdate = turn.catch(() => undefined);
    const [lookUp] = await untilAborted(turn, job.signal);
    const { results, note } = await (lookUp ?? this.#scan(words, count, job));
    // However many results there are, the best may be in a document that was not read.
    if (job.missing) reader.markPartial?.(job.missing);
    const advice = note ?? (results.length > 0 ? '' : 'Nothing matches. Try other words for the same thing.');
    const notes = [advice, ...job.notes].join(' ').trim();
    // A small model answers from what it read last.
    return notes ? { note: notes, results } : { results };
  }

  /** @internal The documents' paths, if they are few and quickly found. */
  async paths(signal?: AbortSignal): Promise<string[]> {
    const paths: string[] = [];
    for await (const batch of this.#shelf.documents(new Job(LISTING_MS, signal, TOO_SLOW)))
      if (paths.push(...batch.map(({ path }) => path)) > MOST_LISTED) return [];
    return paths.sort();
  }

  async #lookUp(query: string, words: string[], count: number, job: Job): Promise<DocumentResults> {
    if (this.#indexed.size === 0) return { results: [], note: 'The folder holds no documents.' };
    if (this.#index.isEmpty) return { results: [], note: 'No document has text that could be searched.' };
    if (this.#embed) {
      const ranking = this.#index.searchByMeaning(query, words, count, this.#embed);
      const results = await job.within(ranking, job.remainingMs, () => {
        throw job.timeout();
      });
      return { results };
    }
    const results = this.#index.search(words, count);
    const near = results.length > 0 ? [] : this.#index.search(words, count, NEAR_SPELLINGS);
    return near.length > 0
      ? { results: near, note: 'No word matches. These have words of a similar spelling.' }
      : { results };
  }

  /** Indexes what has changed, and says whether the index can be used. An update that is cut short is finished by the next. */
  async #update(job: Job): Promise<boolean> {
    const found = await this.#shelf.survey(job);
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
    for (const [real, { entry, version, extract }] of found) {
      const file = this.#indexed.get(real) ?? { version: '', ids: [] };
      if (file.version !== version) {
        this.#indexed.set(real, file);
        await this.#shelf.eachPassage(
          { entry, extract },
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
    for await (const batch of this.#shelf.documents(job)) {
      for (const entry of batch) {
        await this.#shelf.eachPassage(
          { entry, extract: await this.#shelf.extractOf(entry, job) },
          job,
          (passage) => shortlist.consider(passage, entry.real),
          (fault) => job.omit(fault, entry.path),
        );
      }
    }
    return { results: shortlist.best(count), ...(this.#embed && { note: WORDS_ONLY }) };
  }
}
