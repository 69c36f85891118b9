import { sep } from 'node:path';
import { inspect, types } from 'node:util';
import { ownFrames } from '../../cli/terminal/run-command.js';
import { ToolwrightError, messageOf } from '../../core/errors.js';
import { redact, removeSecrets } from '../../core/secrets.js';
import type { Fault } from '../protocol.js';

const LONGEST_TEXT = 100_000;
const MOST_CAUSES = 5;

/** Text fit to keep and to show: with no secrets, and of bounded length. */
export function shown(text: string): string {
  const clean = removeSecrets(text);
  const excess = clean.length - LONGEST_TEXT;
  return excess > 0 ? `${clean.slice(0, LONGEST_TEXT)}\n[${excess} more characters are not shown.]` : clean;
}

/** A thrown object that is no `Error` has nothing to show but its fields. */
const isBare = (thrown: unknown): boolean => typeof thrown === 'object' && !!thrown && !types.isNativeError(thrown);

const described = (thrown: unknown): string => (isBare(thrown) ? inspect(thrown, { depth: 4 }) : messageOf(thrown));

/** The frames of the developer's own code, and each cause with its own. */
function traceOf(error: unknown, depth = 0): string[] {
  const frames = ownFrames(error).map((frame) => frame.trim());
  // Node heads a syntax error's stack with its place, which no frame has.
  const place = error instanceof SyntaxError && /^.*:\d+\n.*\n.*/.exec(error.stack ?? '');
  if (place) frames.unshift(place[0]);
  const { cause } = Object(error) as { cause?: unknown };
  if (cause === undefined || depth === MOST_CAUSES) return frames;
  const isQuoted = error instanceof ToolwrightError && !isBare(cause) && error.message.includes(messageOf(cause));
  return [...frames, ...(isQuoted ? [] : [`Caused by: ${described(cause)}`]), ...traceOf(cause, depth + 1)];
}

export function faultOf(error: unknown): Fault {
  const { code, name, cause } = Object(error) as { code?: unknown; name?: unknown; cause?: unknown };
  // The pipeline puts an Error around it, which adds nothing.
  if (!isBare(error) && isBare(cause) && code === undefined && messageOf(error) === messageOf(cause))
    return faultOf(cause);
  const trace = traceOf(error).join('\n').replaceAll(`(${process.cwd()}${sep}`, '(');
  return {
    message: redact(shown(described(error))),
    code: [code, name].find((label) => typeof label === 'string'),
    stack: redact(shown(trace)) || undefined,
  };
}
