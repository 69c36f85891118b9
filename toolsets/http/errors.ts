import { clip } from '../../src/core/text.js';
import { ToolError, removeSecrets } from '../../src/index.js';

export const failure = (code: string, message: string, cause?: unknown) => new ToolError(message, { code, cause });

/** Text from a server or a model, fit to stand in a message. Secrets go first, since half of one is not recognised. */
export function quoted(text: string, limit = 200): string {
  return clip(removeSecrets(text).replace(/\s+/g, ' ').trim(), limit);
}

export const notPublic = (url: URL) =>
  failure(
    'http_private_address',
    `${quoted(url.host)} is a private or local address, so it is refused. Use a public URL.`,
  );

/** Gives only the code of a system error, whose message would show the addresses behind a name. */
export function unreachable(url: URL, cause: unknown): ToolError {
  const { code = 'no reason given' } = cause as { code?: string };
  // A parse error holds the server's bytes, which may repeat a key.
  delete (cause as { rawPacket?: Buffer }).rawPacket;
  return failure(
    'http_failed',
    `The request to ${quoted(url.host)} failed (${code}). Check the address, or try later.`,
    cause,
  );
}

export function adviceFor(status: number, retryAfter: string | undefined): string {
  if (retryAfter) return `Try again after ${quoted(retryAfter, 40)}${/^\d+$/.test(retryAfter) ? ' seconds' : ''}.`;
  if (status === 429 || status >= 500) return 'Try again later.';
  if (status === 401 || status === 403) return 'Access is refused, so repeating the call will not help.';
  return status === 404 ? 'Check the spelling of what you asked for.' : 'Correct the request.';
}
