import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { TextDecoder } from 'node:util';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { ENCODING_BY_MARK } from '../files/text.js';
import { failure, quoted } from './errors.js';

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export const ACCEPTED_ENCODINGS = [...DECOMPRESSORS.keys()].join(', ');

const CHARSET = /charset\s*=\s*["']?([\w:.-]+)/i;
const META_CHARSET = new RegExp(`<meta[^<>]*${CHARSET.source}`, 'i');

function decompressed(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity' || response.statusCode === 204) return response;
  const decompress = DECOMPRESSORS.get(encoding);
  if (!decompress) throw failure('http_unreadable', `The answer is packed as ${quoted(encoding)}. Try another source.`);
  // The reader of the last stream sees any error.
  return pipeline(response, decompress(), () => undefined);
}

/** Decodes in the charset that the answer declares, by a byte-order mark, its header or a tag. */
function decoderFor(contentType: string, start: Buffer, otherwise?: string): TextDecoder {
  const declared =
    CHARSET.exec(contentType) ?? META_CHARSET.exec(/html/i.test(contentType) ? start.toString('latin1', 0, 1024) : '');
  try {
    return new TextDecoder(ENCODING_BY_MARK[start.toString('hex', 0, 2)] ?? declared?.[1] ?? otherwise);
  } catch {
    throw failure(
      'http_unreadable',
      `The answer's charset, ${quoted(declared?.[1] ?? '')}, is unknown. Try another source.`,
    );
  }
}

/** A response's content, piece by piece. Nothing is unpacked before it is asked for, nor past `maxBytes`. */
export async function* bytesOf(response: IncomingMessage, maxBytes: number): AsyncGenerator<Buffer> {
  let room = maxBytes;
  for await (const chunk of decompressed(response) as AsyncIterable<Buffer>) {
    yield chunk.subarray(0, room);
    room -= chunk.length;
    if (room < 0)
      throw failure('http_too_large', `The answer is larger than ${maxBytes} bytes. Ask the server for less.`);
  }
}

export async function* textOf(bytes: AsyncIterable<Buffer>, contentType = ''): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of bytes) yield (decoder ??= decoderFor(contentType, chunk)).decode(chunk, { stream: true });
  if (decoder) yield decoder.decode();
}

/** An API's answer has no place for a note, so with no charset and no UTF-8 in it, it is read as HTTP's old default. */
export function wholeText(bytes: Buffer, contentType = ''): string {
  const isLatin = !isUtf8(bytes) && !/[\x80-\uFFFC]/.test(bytes.toString());
  const decoder = decoderFor(contentType, bytes, isLatin ? 'windows-1252' : undefined);
  // Some releases of Node misread windows-1252 unless it is streamed.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}
