import { types } from 'node:util';
import { ToolError, ToolwrightError, messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { redact } from '../core/secrets.js';
import type { ToolFailure } from '../core/tool.js';
import { LEAVES_AS } from './plain-form.js';
import { cut } from './success.js';

const MAX_ERROR_LENGTH = 10_000;
const MAX_CAUSES = 5;
const DRIVER_FIELDS = ['errno', 'syscall', 'severity', 'sqlState', 'driverError', 'clientVersion', 'errorResponse'];
const DRIVER_CODE = /^(SQLITE_|ERR_|ER_|UND_ERR_|ORA-|ECONN|ETIME)/;
const STACK_FRAME = /\n[ \t]+at [^\n]*(:\d+:\d+|<anonymous>|\(index \d+)\)?(?=\n|$)/g;

export function toError(thrown: unknown): Error {
  return thrown instanceof Error || types.isNativeError(thrown)
    ? thrown
    : new Error(messageOf(thrown), { cause: thrown });
}

/** Such messages hold paths, hosts, SQL and row values, and a wrapper often quotes its cause's. */
function systemCode(error: unknown, depth = 0): string | undefined {
  if (!isRecord(error) || depth > MAX_CAUSES) return undefined;
  // A failed child process quotes its whole command line.
  if ('signal' in error && ('cmd' in error || 'pid' in error))
    return String(error.code ?? error.status ?? error.signal);
  const code = typeof error.code === 'string' || typeof error.code === 'number' ? String(error.code) : '';
  if (code && (DRIVER_CODE.test(code) || DRIVER_FIELDS.some((field) => field in error))) return code;
  return systemCode(error.cause ?? error.original, depth + 1);
}

/** Toolwright words its own errors with care, unless they just pass on another's message. */
const isOwnWording = (error: Error): boolean =>
  error instanceof ToolwrightError && !(error.cause && error.message.includes(messageOf(error.cause)));

/**
 * What a model may read of an error.
 *
 * @example
 * describeError(new Error('No such order')); // 'No such order'
 */
export function describeError(error: Error, masked = false): string {
  if (error instanceof ToolError) return redact(error.message);
  if (masked) return 'The tool failed with an internal error.';
  const code = isOwnWording(error) ? undefined : systemCode(error);
  if (code) return `The tool failed with the system error ${code}.`;
  return redact(error.message.replace(STACK_FRAME, '')) || 'The tool failed, and gave no reason.';
}

export function failure(error: Error, description: string): ToolFailure {
  const told = { ok: false as const, text: `Error: ${cut(description, MAX_ERROR_LENGTH)}` };
  // A tool that returns a nested call's failure must not pass on the original error.
  return Object.defineProperty({ ...told, error }, LEAVES_AS, { value: () => told });
}

/** A failure that the pipeline itself words. */
export function refusal(code: string, message: string): ToolFailure {
  return failure(new ToolError(message, { code }), redact(message));
}
