import { refuse, tooLarge } from './errors.js';
import type { Job } from './job.js';
import { matchesOf, type Match } from './matches.js';
import { nearestLine } from './nearest-line.js';
import { countLineEnds, withLineFeeds } from './text.js';

const MARK = '\uFEFF';
const MAX_LINES_NAMED = 10;
const SAMPLE_BYTES = 64 * 1024;

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

function encoded(text: string): Buffer {
  if (text.isWellFormed() && !text.includes('\0')) return Buffer.from(text);
  throw refuse('not_text', 'The text holds a NUL or half a character, so nothing changed.');
}

/** One character for each byte. UTF-8 can be searched and joined in this form, which spares decoding a large file. */
const byteText = (text: string): string => encoded(text).toString('latin1');

/** The commonest among the first lines, if there is any. */
function usualLineEnd(file: Buffer): string | undefined {
  const first = file.indexOf('\n');
  if (first < 0) return file.includes('\r') ? '\r' : undefined;
  const sample = file.toString('latin1', Math.max(first - 1, 0), first + SAMPLE_BYTES);
  return 2 * (sample.split('\r\n').length - 1) > countLineEnds(sample) ? '\r\n' : '\n';
}

/** New content for a file, with the byte-order mark and line ends of what it replaces. */
export function rewritten(before: Buffer | undefined, content: string): Buffer {
  const needsMark = before?.toString('utf8', 0, 3) === MARK && !content.startsWith(MARK);
  const lineEnd = before && usualLineEnd(before);
  return encoded((needsMark ? MARK : '') + (lineEnd ? withLineFeeds(content).replaceAll('\n', lineEnd) : content));
}

/** Gives each new line the end of the old line that it stands for. An edit that spells out a `\r` is taken as it is. */
function replacer(oldText: string, newText: string, usual: string): (match: Match) => string {
  if (oldText.includes('\r') || newText.includes('\r')) return () => newText;
  const [oldLines, newLines] = [oldText.split('\n').slice(0, -1), newText.split('\n')];
  const rest = newLines.pop() ?? '';
  const shift = oldLines.length - newLines.length;
  const places = new Map(oldLines.map((line, index) => [line, index]));
  const origins = newLines.map((line, index) => {
    if (oldLines[index] === line) return index;
    if (oldLines[index + shift] === line) return index + shift;
    return places.get(line) ?? Math.min(index, oldLines.length - 1);
  });
  return ({ lineEnds }) => newLines.map((line, at) => line + (lineEnds[origins[at] ?? 0] ?? usual)).join('') + rest;
}

/** The lines of the first few matches. Those that overlap count too, since they are as ambiguous. */
async function linesOf(text: string, pattern: string, most: number, job: Job): Promise<number[]> {
  const lines: number[] = [];
  const inner = countLineEnds(withLineFeeds(pattern).slice(0, -1));
  for (const match of matchesOf(text, pattern, true)) {
    if (match && lines.push(match.line - inner) === most) break;
    if (job.due) await job.pause();
  }
  return lines;
}

/** `old_text` in the Unicode form that the file has. */
async function patternFor(file: Buffer, text: string, { oldText, replaceAll }: Edit, job: Job): Promise<string> {
  if (!oldText) throw refuse('no_match', 'old_text is empty. Quote the text to replace, or use write_file.');
  for (const pattern of new Set([oldText, oldText.normalize('NFC'), oldText.normalize('NFD')].map(byteText))) {
    const lines = await linesOf(text, pattern, replaceAll ? 1 : MAX_LINES_NAMED, job);
    if (lines.length === 1) return pattern;
    if (lines.length === 0) continue;
    throw refuse(
      'many_matches',
      `old_text matches more than once (line ${[...new Set(lines)].join(', ')}), so nothing changed. Quote more of the text around it, or set replace_all.`,
    );
  }
  const advice = oldText.includes('\r') ? 'with \\n for each line end' : 'with its indentation';
  const hint = await nearestLine(file, oldText, job);
  throw refuse(
    'no_match',
    `old_text is not in the file, so nothing changed.${hint} Copy it from read_file, ${advice}.`,
  );
}

/** Matches against the text as `read_file` shows it, and leaves every byte outside the matches as it was. */
export async function edited(before: Buffer, edit: Edit, maxBytes: number, job: Job) {
  const text = before.toString('latin1');
  const pattern = await patternFor(before, text, edit, job);
  const replacementOf = replacer(pattern, byteText(edit.newText), usualLineEnd(before) ?? '\n');
  const parts: Buffer[] = [];
  let [part, done, size, count] = ['', 0, 0, 0];
  for (const match of matchesOf(text, pattern, false)) {
    if (match) {
      part += text.slice(done, match.start) + replacementOf(match);
      done = match.end;
      count++;
      if (size + part.length > maxBytes) throw tooLarge(maxBytes);
      if (!edit.replaceAll) break;
    }
    if (!job.due) continue;
    parts.push(Buffer.from(part, 'latin1'));
    size += part.length;
    part = '';
    await job.pause();
  }
  const bytes = Buffer.concat([...parts, Buffer.from(part, 'latin1'), before.subarray(done)]);
  if (bytes.equals(before)) throw refuse('no_change', 'The file already reads as new_text, so nothing changed.');
  return { bytes, count };
}
