import { boundary } from '../../src/core/text.js';
import { refuse } from './errors.js';
import type { Entry } from './folder.js';
import { extractOf, formatToParse, partsOf } from './formats/documents.js';
import type { Extract, Format } from './formats/extract.js';
import type { Job } from './job.js';
import { withLookalikes } from './lookalikes.js';
import { type Hit, type Piece, findHits, findHitsInThread } from './matcher.js';
import type { ParseLimits } from './options.js';
import { shown } from './page.js';
import { HYPHENATED, countLineEnds, detached, readTextOrOmit, slicesOf } from './text.js';

/** Also how far the parts of a long line overlap, so that no match of plain text falls between two. */
const MAX_QUERY_LENGTH = 1000;
const LONG_LINE = 32 * 1024;
const BATCH_CHARS = 128 * 1024;
const EXCERPT_LENGTH = 300;

export interface Query {
  query: string;
  regex?: boolean;
  caseSensitive?: boolean;
  /** Searches HTML files as a reader sees them, and not as source. */
  asText?: boolean;
}

/** `line` counts from 1; `skipped` is how much of that line comes before the text. */
type FilePiece = Piece & { path: string; line: number; skipped: number; label?: string };

const escaped = (text: string) => withLookalikes(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));

function compile({ query, regex, caseSensitive }: Query): RegExp {
  if (!query || query.length > MAX_QUERY_LENGTH || /[\r\n]/.test(query)) {
    throw refuse(
      'invalid_pattern',
      `Lines are searched one by one: give one line of 1 to ${MAX_QUERY_LENGTH} characters.`,
    );
  }
  // An accent may be stored as part of its letter or after it.
  const forms = [...new Set([query, query.normalize('NFC'), query.normalize('NFD')])];
  const source = regex ? query : forms.map(escaped).join('|');
  // Unicode mode refuses harmless escapes such as \-, so it is on only where it is needed.
  const unicode = regex && /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(query);
  try {
    return new RegExp(source, `${caseSensitive ? '' : 'i'}${unicode ? 'u' : ''}`);
  } catch (error) {
    throw refuse(
      'invalid_pattern',
      `${(error as Error).message}. Use JavaScript syntax, or regex=false for plain text.`,
    );
  }
}

/** Cuts a file at line ends, and a line too long to hold into overlapping parts. */
function* piecesOf(
  chunks: Iterable<string>,
  start: { path: string; line: number; label?: string },
): Generator<FilePiece> {
  let next = { ...start, text: '', skipped: 0, from: 0 };
  for (const chunk of chunks) {
    const text = next.text + chunk;
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) {
      yield { ...next, text: text.slice(0, end) };
      next = { ...next, text: text.slice(end), line: next.line + countLineEnds(chunk), skipped: 0, from: 0 };
    } else if (text.length > LONG_LINE) {
      const to = text.length - MAX_QUERY_LENGTH;
      const dropped = boundary(text, to - MAX_QUERY_LENGTH);
      yield { ...next, text, to };
      next = { ...next, text: text.slice(dropped), skipped: next.skipped + dropped, from: to - dropped };
    } else next.text = text;
  }
  if (next.text) yield next;
}

/** Each piece is labelled with its page or heading. A page's split words are also given whole, to be found. */
function* piecesOfDocument(path: string, extract: Extract, format: Format): Generator<FilePiece> {
  for (const { text, line: first, page } of partsOf(extract, format)) {
    let line = first;
    for (const section of page ? [text.replace(HYPHENATED, '$& [$2$1]')] : text.split(/^(?=#{1,6} )/m)) {
      const label = page ? `page ${page}` : /^#{1,6} (.{1,100})/u.exec(section)?.[1];
      yield* piecesOf(slicesOf(section), { path, line, label });
      line += countLineEnds(section);
    }
  }
}

function describe(
  { path, text, line, skipped, to: breaksAt, label }: FilePiece,
  [, lineIndex, lineStart, column]: Hit,
  job: Job,
): string {
  const end = text.indexOf('\n', lineStart);
  const whole = text.slice(lineStart, end < 0 ? undefined : end);
  const place = `${shown(path)}:${line + lineIndex}`;
  const cited = label ? `[${label}] ` : '';
  const isPart = breaksAt !== undefined || (lineIndex === 0 && skipped > 0);
  if (whole.length <= EXCERPT_LENGTH || (job.isForCode && !isPart)) return detached(`${place}: ${cited}${whole}`);
  job.missing ??= `The line ${place} is too long to give whole. Read the file.`;
  const from = boundary(whole, Math.max(0, column - EXCERPT_LENGTH / 3));
  const to = boundary(whole, from + EXCERPT_LENGTH);
  const excerpt = `${from > 0 ? '…' : ''}${whole.slice(from, to)}${to < whole.length ? '…' : ''}`;
  return detached(`${place}:${(lineIndex === 0 ? skipped : 0) + column + 1}: ${cited}${excerpt}`);
}

/** Matching lines as `path:line: text`, or as `path:line:column: …text…` where the line is long. */
export async function* searchLines(
  entries: AsyncIterable<Entry[]>,
  query: Query,
  limits: ParseLimits,
  job: Job,
): AsyncGenerator<string[]> {
  const pattern = compile(query);
  let pieces: FilePiece[] = [];
  let chars = 0;
  async function* flush() {
    const batch = pieces;
    [pieces, chars] = [[], 0];
    const hits = query.regex ? await findHitsInThread(pattern, batch, job) : findHits(pattern, batch);
    yield hits.map((hit) => describe(batch[hit[0]] as FilePiece, hit, job));
  }

  for await (const batch of entries) {
    for (const entry of batch) {
      if (job.due) await job.pause();
      if (entry.kind === 'folder') continue;
      const { path } = entry;
      const format = formatToParse(entry, query.asText);
      const extract = format && (await extractOf(entry, format, limits, job));
      if (extract?.fault) job.omit(extract.fault, path);
      const all = extract
        ? piecesOfDocument(path, extract, format)
        : piecesOf(
            readTextOrOmit(entry, (fault) => job.omit(fault, path)),
            { path, line: 1 },
          );
      for (const piece of all) {
        // Plain text that is nowhere in a piece is in none of its lines.
        if (query.regex || pattern.test(piece.text)) pieces.push(piece);
        chars += piece.text.length;
        if (chars > BATCH_CHARS) yield* flush();
        if (job.due) await job.pause();
      }
    }
  }
  yield* flush();
}
