import { isAscii, isUtf8 } from 'node:buffer';
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { boundary } from '../../src/core/text.js';
import { explained, refuse, systemCode } from './errors.js';
import type { Entry } from './folder.js';
import { BY_RULE } from './job.js';

/** Should the file be swapped after it was checked, a link is not followed and a pipe is not waited for. */
export const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** A word that a line's end splits. It starts at the hyphen, so that text without one costs little. */
export const HYPHENATED = /[-\u2010\u00AD](?=\r?\n *(\p{L}+))(?<=(\p{L}+).)/gu;

/** Shared, since it is filled and decoded in one synchronous step. */
const buffer = Buffer.alloc(64 * 1024);

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** A slice keeps alive the whole string that it was cut from; a copy does not. */
export const detached = (text: string): string => Buffer.from(text).toString();

export function requireFile({ kind, path }: Entry): void {
  if (kind === 'folder') throw refuse('wrong_kind', `${path || '.'} is a folder. See what is in it with list_files.`);
  if (kind === 'special') throw refuse('wrong_kind', `${path} is a pipe, socket or device, not a file.`);
}

/** The encoding that a page's `<meta>` names. Bytes that are valid UTF-8 are UTF-8 whatever it says. */
function declaredEncoding(bytes: Buffer): string | undefined {
  const label = /<meta[^<>]{0,200}charset=["']?(?!utf)([\w-]+)/i.exec(bytes.toString('latin1', 0, 4096))?.[1];
  try {
    return label && (isAscii(bytes) || !isUtf8(bytes)) ? new TextDecoder(label).encoding : undefined;
  } catch {
    // As in a browser, a name that is unknown counts for nothing.
    return undefined;
  }
}

/** A file's text in chunks, with no byte-order mark and with `\n` for every line end. */
export function* readText(entry: Entry, isHtml = false): Generator<string> {
  requireFile(entry);
  let fd;
  try {
    fd = openSync(entry.real, READ_FLAGS);
    const stats = fstatSync(fd);
    if (!stats.isFile()) requireFile({ ...entry, kind: 'special' });
    let decoder;
    let afterReturn = false;
    for (let position = 0, more = true; more;) {
      const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position));
      decoder ??= new TextDecoder(
        ENCODING_BY_MARK[bytes.toString('hex', 0, 2)] ?? (isHtml ? declaredEncoding(bytes) : undefined),
      );
      more = bytes.length > 0 && position + bytes.length !== stats.size;
      // Some releases of Node misread windows-1252 unless it is streamed.
      const text = decoder.decode(bytes, { stream: more || decoder.encoding === 'windows-1252' });
      if (position === 0 && text.includes('\0'))
        throw refuse(
          'not_text',
          `${entry.path} holds NUL bytes, so it is taken for a binary file (${stats.size} bytes).`,
        );
      position += bytes.length;
      yield withLineFeeds(afterReturn && text.startsWith('\n') ? text.slice(1) : text);
      afterReturn = text.endsWith('\r');
    }
  } catch (error) {
    throw explained(error, entry.path);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** As `readText`, for one file among many: a fault in it is reported, not thrown. */
export function* readTextOrOmit(entry: Entry, onFault: (fault: string) => void): Generator<string> {
  let garbled = false;
  try {
    for (const chunk of readText(entry)) {
      garbled ||= chunk.includes('\uFFFD');
      yield chunk;
    }
  } catch (error) {
    onFault(systemCode(error) === 'files_not_text' ? BY_RULE.binary : 'Could not be read');
  }
  if (garbled) onFault('Not valid UTF-8, so accented words may be missed');
}

/** Text that is already in memory, in chunks like those of a file. */
export function* slicesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) yield text.slice(start, (start = boundary(text, start + buffer.length)));
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1)) count++;
  return count;
}
