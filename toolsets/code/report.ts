import { clip } from '../../src/core/text.js';
import { ToolError, removeSecrets } from '../../src/index.js';

/** One call that a script made. */
export interface ScriptCall {
  name: string;
  /** JSON text: an approver's, if they were edited. */
  arguments: string;
  readOnly: boolean;
  status: 'took effect' | 'did not run' | 'failed, perhaps part-way' | 'outcome unknown';
  /** The original error of a call that failed. */
  error?: Error;
}

/**
 * A script did not finish. `calls` says what became of each call that it made.
 *
 * @example
 * if (!result.ok && result.error instanceof ScriptError) audit(result.error.calls);
 */
export class ScriptError extends ToolError {
  constructor(
    code: string,
    message: string,
    readonly calls: readonly ScriptCall[],
    cause?: unknown,
  ) {
    super(message, { code, cause });
  }
}

/** Follows an unknown tool's name. What an agent adds, such as `read_history` and handoffs, is for its model alone. */
export const CALL_DIRECTLY = ' If you do have that tool, scripts cannot reach it: call it directly.';

// Together, these stay inside the 10,000 characters that the pipeline shows of an error.
const REASON_LENGTH = 1_500;
const CALLS_LENGTH = 6_500;
const LOG_LENGTH = 1_500;

/** Secrets go first, since half of one is not recognised. */
export const excerpt = (text: string, limit: number, mark?: string) => clip(removeSecrets(text), limit, mark);

/** Lists calls under their status. The arguments are what gives way when there are many. */
export function listCalls(calls: readonly ScriptCall[]): string {
  const room = Math.min(300, Math.floor((CALLS_LENGTH - 200) / calls.length) - 3);
  const groups = [...new Set(calls.map(({ status }) => status))].map((status) => {
    const group = calls.filter((call) => call.status === status);
    return { heading: `${status} (${group.length})`, lines: group.map((call) => `${call.name}(${call.arguments})`) };
  });
  return groups
    .map(({ heading, lines }) => [`${heading}:`, ...lines.map((line) => excerpt(line, room))].join('\n'))
    .join('\n');
}

export function describeFailure(reason: string, calls: readonly ScriptCall[], log: string, isResumed: boolean): string {
  const writes = calls.filter(({ readOnly }) => !readOnly);
  const parts = [excerpt(reason, REASON_LENGTH)];
  if (writes.some(({ status }) => status !== 'did not run')) {
    parts.push(`Nothing was undone, so do not repeat what took effect. Its writes:\n${listCalls(writes)}`);
  } else if (isResumed) {
    parts.push('Whatever it wrote before it paused was not undone.');
  } else if (calls.length > 0) {
    parts.push('It changed nothing.');
  }
  if (log) parts.push(`Its log:\n${excerpt(log.trimEnd(), LOG_LENGTH)}`);
  return parts.join('\n');
}
