import { type Entry, Folder } from '../files/folder.js';
import { extractOf, formatOf, lengthOf, partsOf } from '../files/formats/documents.js';
import type { Extract } from '../files/formats/extract.js';
import { pathTest } from '../files/globs.js';
import { BY_RULE, type Job } from '../files/job.js';
import { readTextOrOmit } from '../files/text.js';
import { stateOf } from '../files/version.js';
import { walk } from '../files/walk.js';
import type { DocumentLimits, DocumentToolsOptions } from './options.js';
import { type Passage, passagesOf } from './passages.js';

const INCLUDED = ['*.{md,mdx,markdown,txt,text,rst,pdf,docx,html,htm,xhtml}'];
const OTHER_FORMATS = /\.(doc|od[tsp]|rtf|epub|pptx?|xlsx?|[ct]sv|adoc|tex|eml|msg|pages|tiff?)$/i;
/** What Word and macOS leave beside a document, under its name. */
const LITTER = /(?:^|\/)(?:~\$|\._|\.DS_Store$)[^/]*$/;
/** A file costs memory however small it is. */
const MIN_FILE_BYTES = 256;

interface Document {
  entry: Entry;
  /** Its text, if its format has to be parsed. */
  extract?: Extract;
}

/** No passage crosses a page. */
function* passagesIn(entry: Entry, extract: Extract | undefined, length: number, onFault: (fault: string) => void) {
  const format = formatOf(entry);
  if (!extract || !format) {
    yield* passagesOf(entry.path, readTextOrOmit(entry, onFault), length);
    return;
  }
  if (extract.fault) onFault(extract.fault);
  for (const { text, line, page } of partsOf(extract, format)) {
    // The line that gives a page's number is no part of the document.
    const body = page ? text.slice(text.indexOf('\n')) : text;
    const table = page ? extract.tables?.[page - 1] : undefined;
    const continued = table && { line: line + 1 + table.offset, columns: table.columns };
    yield* passagesOf(entry.path, [body], length, { hasHeadings: !page, line, page, continued });
  }
}

/** Finds and reads the documents below a root, and tells the job of every file that it passes over. */
export class Shelf {
  readonly #folder: Folder;
  readonly #isIncluded: (path: string) => boolean;
  /** What the application has left out is not the model's to hear of. */
  readonly #namesOthers: boolean;

  constructor(
    options: DocumentToolsOptions,
    private readonly limits: DocumentLimits,
  ) {
    this.#folder = new Folder('DocumentTools', options);
    this.#isIncluded = pathTest(options.include ?? INCLUDED);
    this.#namesOthers = !options.include;
  }

  async *documents(job: Job): AsyncGenerator<Entry[]> {
    for await (const batch of walk(this.#folder, this.#folder.find('.'), job)) {
      yield batch.filter(({ kind, path }) => {
        if (kind !== 'file' || LITTER.test(path)) return false;
        if (this.#isIncluded(path)) return true;
        if (this.#namesOthers) job.omit(OTHER_FORMATS.test(path) ? BY_RULE.format : BY_RULE.other, path);
        return false;
      });
    }
  }

  extractOf(entry: Entry, job: Job): Promise<Extract> | undefined {
    const format = formatOf(entry);
    return format && extractOf(entry, format, this.limits, job);
  }

  async eachPassage(
    { entry, extract }: Document,
    job: Job,
    use: (passage: Passage) => void,
    onFault: (fault: string) => void,
  ): Promise<void> {
    if (job.due) await job.pause();
    for (const passage of passagesIn(entry, extract, this.limits.excerptLength, onFault)) {
      use(passage);
      if (job.due) await job.pause();
    }
  }

  /** Each document by its real path, so that a link adds no second copy; nothing if they are too much to index. */
  async survey(job: Job): Promise<Map<string, Document & { version: string }> | undefined> {
    const found = new Map<string, Document & { version: string }>();
    let bytes = 0;
    for await (const batch of this.documents(job)) {
      for (const entry of batch) {
        if (found.has(entry.real)) continue;
        const { size, version } = stateOf(entry);
        const extract = await this.extractOf(entry, job);
        bytes += Math.max(extract ? lengthOf(extract) : size, MIN_FILE_BYTES);
        if (bytes > this.limits.maxIndexBytes) return undefined;
        found.set(entry.real, { entry, extract, version: version + (extract?.fault ?? '') });
      }
    }
    return found;
  }
}
