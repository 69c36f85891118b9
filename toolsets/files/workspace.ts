import { type Caller, limitsFor, readerOf } from '../caller.js';
import { type Edit, edited, rewritten } from './edit.js';
import { refuse } from './errors.js';
import { Folder } from './folder.js';
import { extractOf, formatToParse, partsOf } from './formats/documents.js';
import { Job } from './job.js';
import { listLines, matching } from './list.js';
import { FILE_LIMITS, type FileLimits, type FileToolsOptions, checkedOptions } from './options.js';
import { nearLines } from './near-lines.js';
import { page } from './page.js';
import { type Range, readRange } from './read.js';
import { type Query, searchLines } from './search.js';
import { readText } from './text.js';
import { changeFile } from './write.js';

/** They are only a hint, so they are not waited for long. */
const NEAR_LINES_MS = 1000;

const forCode = (size: number) => ({ maxChars: size, maxEntries: size, maxMatches: size });

/** Which files to go through, and how many results to pass over. */
export interface Selection {
  path?: string;
  glob?: string;
  offset?: number;
}

/**
 * The files below a root, under the guards and limits of `FileTools`. A subclass has it as `this.files`.
 *
 * @example
 * await this.files.search({ query: 'TODO', glob: '*.ts' }, ctx);
 */
export class Workspace {
  readonly #limits: FileLimits;
  readonly #chosen: Partial<FileLimits>;
  readonly #folder: Folder;

  constructor(options: FileToolsOptions) {
    this.#limits = checkedOptions('FileTools', options, FILE_LIMITS);
    this.#chosen = { ...options };
    this.#folder = new Folder('FileTools', options);
  }

  /** The real, absolute path of something that exists and is visible. Keep it from the model. */
  resolve(path: string): string {
    return this.#folder.find(path).real;
  }

  list({ path = '.', glob, offset = 0 }: Selection = {}, caller?: Caller): Promise<string> {
    return this.#reading(caller, (job, { maxEntries, maxChars }) => {
      const lines = listLines(matching(this.#folder, this.#folder.find(path), glob, job));
      return page(lines, { offset, maxLines: maxEntries, maxChars }, 'No files.', job);
    });
  }

  read(path: string, range: Range = {}, caller?: Caller): Promise<string> {
    return this.#reading(caller, async (job, limits) => {
      const entry = this.#folder.find(path);
      const format = formatToParse(entry, range.asText);
      if (!format) return readRange({ entry, chunks: readText(entry) }, range, limits.maxChars, job);
      const extract = await extractOf(entry, format, limits, job);
      const { texts, fault = '' } = extract;
      if (texts.length === 0) throw refuse('unreadable', `${fault}: ${entry.path}.`);
      const chunks = Array.from(partsOf(extract, format), ({ text }) => text);
      return readRange({ entry, chunks, fault }, range, limits.maxChars, job);
    });
  }

  search({ path = '.', glob, offset = 0, ...query }: Query & Selection, caller?: Caller): Promise<string> {
    return this.#reading(caller, async (job, { timeoutMs, maxMatches, maxChars }) => {
      const lines = searchLines(matching(this.#folder, this.#folder.find(path), glob, job), query, this.#limits, job);
      const hint =
        !query.regex && /[|\\^]|\.[*+]/.test(query.query) ? ' For a regular expression, set regex=true.' : '';
      const none = `No matches.${hint}${glob ? ' Leave out glob to search the other files.' : ''}`;
      const text = await page(lines, { offset, maxLines: maxMatches, maxChars }, none, job);
      if (query.regex || text.split('\n', 1)[0] !== none) return text;

      const again = new Job(Math.min(timeoutMs, NEAR_LINES_MS), job.signal);
      const everywhere = matching(this.#folder, this.#folder.find(path), undefined, again);
      const near = await nearLines(everywhere, query, this.#limits, again).catch(() => []);
      return near.length > 0 ? `${text}\nLines with some of its words:\n${near.join('\n')}` : text;
    });
  }

  async write(path: string, content: string, signal?: AbortSignal): Promise<string> {
    if (path.endsWith('/')) throw refuse('wrong_kind', "Give a file's path. Its folders are made as needed.");
    const entry = this.#folder.place(path);
    await changeFile(entry, (before) => rewritten(before, content), this.#limits.maxWriteBytes, signal);
    return `${entry.kind === 'missing' ? 'Created' : 'Replaced'} ${entry.path}.`;
  }

  async edit(path: string, edit: Edit, signal?: AbortSignal): Promise<string> {
    const { maxWriteBytes } = this.#limits;
    const entry = this.#folder.find(path);
    let count = 0;
    const change = async (before: Buffer = Buffer.alloc(0)) => {
      const result = await edited(before, edit, maxWriteBytes, new Job(Infinity, signal));
      count = result.count;
      return result.bytes;
    };
    await changeFile(entry, change, maxWriteBytes, signal);
    return `Edited ${entry.path}: ${count} ${count === 1 ? 'replacement' : 'replacements'}.`;
  }

  async #reading(caller: Caller | undefined, work: (job: Job, limits: FileLimits) => Promise<string>): Promise<string> {
    const reader = readerOf(caller);
    const limits = limitsFor(reader, this.#limits, this.#chosen, forCode);
    const job = new Job(limits.timeoutMs, reader.signal);
    job.isForCode = reader.dataLimit !== undefined;
    const text = await work(job, limits);
    if (job.missing) reader.markPartial?.(job.missing);
    return text;
  }
}
