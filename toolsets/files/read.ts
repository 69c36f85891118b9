import { boundary } from '../../src/core/text.js';
import { refuse } from './errors.js';
import type { Entry } from './folder.js';
import type { Job } from './job.js';
import { withNotes } from './page.js';
import { countLineEnds } from './text.js';

/** Lines and columns count from 1, and `endLine` is included. */
export interface Range {
  startLine?: number;
  endLine?: number;
  startColumn?: number;
  /** Reads an HTML file as a reader sees it, and not as source. */
  asText?: boolean;
}

interface Source {
  entry: Entry;
  chunks: Iterable<string>;
  /** What is missing from a document's text. */
  fault?: string;
}

/** The index just past the `count`th line end, or past the text if it has fewer. */
function afterLines(text: string, count: number): number {
  let index = 0;
  for (let line = 0; line < count && index < text.length; line++) index = text.indexOf('\n', index) + 1 || text.length;
  return index;
}

/** The text from a position on, until there is more than `maxChars` of it. */
async function textFrom({ entry, chunks }: Source, startLine: number, startColumn: number, maxChars: number, job: Job) {
  let [linesToSkip, charsToSkip] = [startLine - 1, startColumn - 1];
  let text = '';
  let endsOpen = false;
  for (let chunk of chunks) {
    if (job.due) await job.pause();
    if (linesToSkip > 0 && chunk) {
      const lineEnds = countLineEnds(chunk);
      endsOpen = !chunk.endsWith('\n');
      chunk = lineEnds < linesToSkip ? '' : chunk.slice(afterLines(chunk, linesToSkip));
      linesToSkip -= Math.min(lineEnds, linesToSkip);
      endsOpen &&= linesToSkip > 0;
    }
    const skipped = chunk.slice(0, charsToSkip);
    if (skipped.includes('\n')) break;
    charsToSkip -= skipped.length;
    text += chunk.slice(boundary(chunk, skipped.length));
    if (text.length > maxChars) break;
  }
  if (text || (startLine === 1 && startColumn === 1)) return text;
  if (linesToSkip === 0 && startColumn > 1) {
    throw refuse(
      'invalid_range',
      `Line ${startLine} of ${entry.path} ends before column ${startColumn}. Leave out start_column.`,
    );
  }
  const lines = startLine - 1 - linesToSkip + Number(endsOpen);
  throw refuse('invalid_range', `${entry.path} ends at line ${lines}. Give a smaller start_line.`);
}

export async function readRange(source: Source, range: Range, maxChars: number, job: Job): Promise<string> {
  const { startLine = 1, endLine = Infinity, startColumn = 1 } = range;
  if (endLine < startLine)
    throw refuse('invalid_range', 'end_line is before start_line. It is a line number, not a count.');
  const available = await textFrom(source, startLine, startColumn, maxChars, job);
  if (!available) return job.isForCode ? '' : '[The file is empty.]';

  let text = available.slice(0, afterLines(available, endLine - startLine + 1));
  const notes = [];
  if (text.length > maxChars) {
    // Whole lines where there are any; otherwise as much of one as fits.
    text = text.slice(0, text.lastIndexOf('\n', maxChars - 1) + 1 || boundary(text, maxChars) || 2);
    const nextLine = startLine + countLineEnds(text);
    notes.push(
      nextLine > startLine
        ? `Cut after line ${nextLine - 1}. Continue with start_line=${nextLine}.`
        : `Cut inside a long line. Continue with start_line=${startLine}, start_column=${startColumn + text.length}.`,
    );
  }
  if (!source.fault && text.includes('\uFFFD'))
    notes.push('\uFFFD stands for bytes that are not valid UTF-8. The file needs saving as UTF-8.');
  if (source.fault) notes.push(`${source.fault}.`);
  job.missing = notes[0];
  return withNotes(text, notes, job);
}
