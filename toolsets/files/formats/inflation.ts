import type * as Zlib from 'node:zlib';

/**
 * Whether a PDF's streams, other than pictures and attachments, inflate to more than `room` bytes. PDF.js has no such
 * limit, and its own inflater takes many seconds to reach that of memory. Its source runs in the parser's process, so it
 * uses nothing outside itself.
 */
export function inflatesPast({ inflateSync, constants }: typeof Zlib, file: Buffer, room: number): boolean {
  for (let at: number, last = 0; (at = file.indexOf('stream', last)) >= 0; last = at + 'stream'.length) {
    if (/\/Subtype\s*\/Image|\/EmbeddedFile/.test(file.toString('latin1', Math.max(last, at - 1000), at))) continue;
    const [keyword] = /^stream\r?\n/.exec(file.toString('latin1', at, at + 8)) ?? [];
    if (!keyword || file.toString('latin1', at - 3, at) === 'end') continue;
    try {
      // A stream may be deflated twice.
      for (let data = file.subarray(at + keyword.length); data.length > 0; room -= data.length)
        data = inflateSync(data, { maxOutputLength: Math.max(room, 1), finishFlush: constants.Z_SYNC_FLUSH });
    } catch (error) {
      if ((error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE') return true;
    }
  }
  return false;
}
