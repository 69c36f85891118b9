import { untilAborted } from '../core/abort.js';
import { ToolwrightError } from '../core/errors.js';
import { tooLarge } from './errors.js';
import { badRequest } from './protocol.js';

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A body as it arrives, or as a framework has read it. */
export type Body = { chunks: Chunks } | { parsed: unknown };

const FIRST_CHUNK_MS = 500;
const HEAD_BYTES = 65_536;
/** Both clients write the chat's id before its messages. */
const CHAT_ID = /"(?:id|threadId)"\s*:\s*"([^"\\]+)"/g;
const IDS_TRIED = 4;

function checkIsJson({ headers }: Request): void {
  // A form cannot send this type, and another site's script must ask first.
  if (/^application\/json\s*(;|$)/i.test(headers.get('content-type') ?? '')) return;
  throw new ToolwrightError('not_json', 'The content type must be application/json.');
}

/** A body that is declared too large is waited for only long enough to learn whose chat it repeats. */
async function* promptly(chunks: Chunks, limit: number): AsyncGenerator<Uint8Array> {
  const rest = (async function* () {
    yield* chunks;
  })();
  const late = AbortSignal.timeout(FIRST_CHUNK_MS);
  const first = await untilAborted(rest.next(), late).catch((error: unknown) => {
    throw late.aborted ? tooLarge('The body', limit) : error;
  });
  try {
    if (!first.done) yield first.value;
    yield* rest;
  } finally {
    await rest.return();
  }
}

/**
 * Clients send the whole chat with each message, so a body may pass the limit by what that chat holds already.
 *
 * @param roomFor The bytes that a client may need to repeat one of this caller's chats.
 */
export async function readJson(
  request: Request,
  body: Body,
  limit: number,
  roomFor: (chatId: string) => Promise<number>,
): Promise<unknown> {
  checkIsJson(request);
  if ('parsed' in body) return body.parsed;
  const declared = Number(request.headers.get('content-length')) || 0;
  const chunks: Uint8Array[] = [];
  let size = 0;
  let room: number | undefined;
  for await (const chunk of declared > limit ? promptly(body.chunks, limit) : body.chunks) {
    chunks.push(chunk);
    const expected = Math.max((size += chunk.length), declared);
    if (expected <= limit) continue;
    if (room === undefined) {
      const head = Buffer.concat(chunks, Math.min(size, HEAD_BYTES)).toString();
      const ids = Array.from(head.matchAll(CHAT_ID), ([, id = '']) => id).slice(0, IDS_TRIED);
      room = Math.max(0, ...(await Promise.all(ids.map(roomFor))));
    }
    if (expected > limit + room) throw tooLarge('The body', limit);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw badRequest('The body is not JSON.');
  }
}
