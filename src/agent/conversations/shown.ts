// What people may be shown of a stored result, which holds only the text that the model read.
import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import type { ToolMessage } from '../../core/message.js';
import { toJson } from '../../registry/to-json.js';
import { EARLIER_STEPS } from '../loop/loop.js';
import type { AgentView } from '../plugin.js';

/** A model repeats what it reads, so in a chat it gets masked errors too, unless its agent says otherwise. */
export const masksInChat = ({ config }: AgentView): boolean => config.maskErrors !== false;

/** @param isMasked The call was made with `maskErrors`. */
export function shownAs(
  result: { ok: boolean; text: string; value?: unknown },
  isMasked: boolean | undefined,
): ToolMessage['shownAs'] {
  if (!result.ok) return isMasked ? 'error' : undefined;
  const { value, text } = result;
  // A decimal or a large integer leaves as text, too.
  return typeof value === 'string' || (/^-?[\d.]+$/.test(text) && typeof toJson(value) === 'string')
    ? 'text'
    : undefined;
}

const NOT_APPROVED = 'Error: This call was not approved, so it did not run.';
const CANCELLED = 'Error: The call was cancelled. It did not run.';

/** What a run stores for a call that has no result of its own. */
const STAND_INS = new Set([
  NOT_APPROVED,
  CANCELLED,
  `Error: No result came for this call. ${OUTCOME_UNKNOWN}`,
  `Error: This call has not reported back. ${OUTCOME_UNKNOWN}`,
  `Error: This call stopped part-way to wait for approval. ${EARLIER_STEPS}`,
  'Error: This call has not run yet. It may still run, so do not make it again.',
  `Error: This call waits part-way, and may still go on. ${EARLIER_STEPS}`,
]);

type Result = Pick<ToolMessage, 'content' | 'isError'>;

export const isStandIn = ({ isError, content }: Result): boolean => !!isError && STAND_INS.has(content);

export const wasDenied = ({ isError, content }: Result): boolean =>
  !!isError &&
  (content === NOT_APPROVED || content.startsWith('Error: The user refused this call, so it did not run.'));

export const neverStarted = (result: Result): boolean =>
  wasDenied(result) || (!!result.isError && result.content === CANCELLED);
