import type { Entry } from '../folder.js';
import type { Job } from '../job.js';
import type { ParseLimits } from '../options.js';
import { countLineEnds } from '../text.js';
import { stateOf } from '../version.js';
import { type Extract, type Format, extract } from './extract.js';

const MAX_KEPT_CHARS = 64 * 2 ** 20;
/** What an entry costs besides its text. */
const ENTRY_CHARS = 1000;
/** Of a job's time, this share is kept for the files that need no parsing. */
const RESERVE = 0.25;
const NOT_YET: Extract = { texts: [], fault: 'Not read in the time allowed, so ask again', isPassing: true };

interface Kept {
  reading: Promise<Extract>;
  chars: number;
  done?: Extract;
}

/** For all instances, the least recently used first. */
const kept = new Map<string, Kept>();
let keptChars = 0;

/** By the file's own name or a link's. */
export function formatOf({ path, real, kind }: Entry): Format | undefined {
  if (kind === 'folder' || kind === 'special') return undefined;
  const ending = /\.(?:(pdf|docx)|x?html?)$/i;
  const match = ending.exec(real) ?? ending.exec(path);
  return match ? ((match[1]?.toLowerCase() ?? 'html') as Format) : undefined;
}

/** To `FileTools`, HTML is source code unless its text is asked for. */
export function formatToParse(entry: Entry, asText = false): Format | undefined {
  const format = formatOf(entry);
  return format === 'html' && !asText ? undefined : format;
}

export const lengthOf = ({ texts }: Extract): number => texts.reduce((sum, text) => sum + text.length, 0);

function forget(key: string): void {
  keptChars -= kept.get(key)?.chars ?? 0;
  kept.delete(key);
}

function keep(key: string, reading: Promise<Extract>) {
  const item: Kept = { reading, chars: 0 };
  void reading.then((done) => {
    if (kept.get(key) !== item) return;
    if (done.isPassing) return void kept.delete(key);
    item.done = done;
    keptChars += item.chars = lengthOf(done) + ENTRY_CHARS;
    for (const oldest of kept.keys()) {
      if (keptChars <= MAX_KEPT_CHARS) break;
      forget(oldest);
    }
  });
  return item;
}

/** A document's text, parsed once for each version. Parsing outlasts a job that cannot wait, so the next one gains. */
export async function extractOf(entry: Entry, format: Format, limits: ParseLimits, job: Job): Promise<Extract> {
  const { maxDocumentBytes, maxParseMs } = limits;
  const { size, version } = stateOf(entry);
  if (size > maxDocumentBytes) return { texts: [], fault: `Larger than ${maxDocumentBytes} bytes, so not read` };
  const key = [entry.real, format, version, maxDocumentBytes, maxParseMs].join('\0');
  const patience = job.remainingMs - RESERVE * job.timeoutMs;
  if (!kept.has(key) && patience <= 0) return NOT_YET;
  const item = kept.get(key) ?? keep(key, extract(entry, format, limits));
  kept.delete(key);
  kept.set(key, item);
  return item.done ?? job.within(item.reading, patience, () => NOT_YET);
}

/** The text as `read_file` shows it, in parts. A PDF's pages each follow a line that gives their number. */
export function* partsOf({ texts }: Extract, format: Format): Generator<{ text: string; line: number; page?: number }> {
  let line = 1;
  for (const [index, body] of texts.entries()) {
    const page = format === 'pdf' ? index + 1 : undefined;
    const text = page ? `[Page ${page}]\n${body}\n` : `${body}\n`;
    yield { text, line, page };
    line += countLineEnds(text);
  }
}
