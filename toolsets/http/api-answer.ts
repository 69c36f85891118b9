import { STATUS_CODES } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { ToolError, removeSecrets } from '../../src/index.js';
import { wholeText } from './body.js';
import { adviceFor, failure, quoted } from './errors.js';
import type { Answer } from './exchange.js';

/** A string, or an integer long enough to be past 2^53. */
const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/**
 * An API answered with an error status. Catch it to word the failure yourself.
 *
 * @example
 * if (error instanceof ApiError && error.status === 404) throw new ToolError('No such city. Try a larger one nearby.');
 */
export class ApiError extends ToolError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message, { code: 'http_status' });
  }
}

/** Parses JSON with no secret left in a string, and with integers that a number would round kept as text. */
export function parse(text: string): unknown {
  const exact = /\d{16}/.test(text)
    ? text.replace(STRING_OR_LONG_INTEGER, (token) =>
        token[0] === '"' || Number.isSafeInteger(+token) ? token : `"${token}"`,
      )
    : text;
  // An escape can hide a secret from a search of the whole text.
  if (!/\\[u/]/.test(text) && removeSecrets(text) === text) return JSON.parse(exact);
  return JSON.parse(exact, (_key, value: unknown) => (typeof value === 'string' ? removeSecrets(value) : value));
}

/**
 * Gives the value of a JSON answer, or throws what the API complains of.
 *
 * @param shown What may be quoted of a complaint: of its value, or of its text if it is not JSON.
 */
export async function readJson(
  { url, status, headers, bytes }: Answer,
  keyVariable?: string,
  shown = (said: unknown) => said,
): Promise<unknown> {
  let text = wholeText(await buffer(bytes), headers['content-type']);
  let said: unknown = text;
  try {
    said = text.trim() ? parse(text) : undefined;
    if (status < 300) return said;
  } catch {
    // The parser's error is not kept, since it quotes the text.
    if (status < 300) throw failure('http_unreadable', `${url.host} answered with something other than JSON.`);
  }
  said = shown(said ?? '');
  text = typeof said === 'string' ? said : JSON.stringify(said);
  const advice =
    status === 401 && keyVariable
      ? `Tell the user to check the key in ${keyVariable}.`
      : adviceFor(status, headers['retry-after']);
  const says = text.trim() && ` It says: ${quoted(text, 500)}`;
  throw new ApiError(status, `${url.host} answered ${status} ${STATUS_CODES[status] ?? ''}. ${advice}${says}`);
}
