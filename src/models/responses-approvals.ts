import { OUTCOME_UNKNOWN } from '../core/errors.js';
import type { ToolCall, ToolMessage } from '../core/message.js';
import { RESPONSES, type Item } from './responses-items.js';

const NOT_REPEATED = `This call was approved earlier, but its result was lost, and it is not made again. ${OUTCOME_UNKNOWN}`;

/** The call's own id may have been replaced, as a repeated one is. */
export const approvalIdOf = ({ id, provider }: ToolCall): string =>
  (provider?.[RESPONSES] as Partial<Item> | undefined)?.id ?? id;

export const approvalRequest = (call: ToolCall): Item => ({
  type: 'mcp_approval_request',
  id: approvalIdOf(call),
  server_label: call.hosted?.serverLabel,
  name: call.hosted?.name,
  arguments: call.arguments,
});

/** The approvals whose calls these items report. */
export const reportedIn = (items: readonly Item[]): string[] =>
  items.flatMap(({ type, approval_request_id: id }) => (type === 'mcp_call' && id) || []);

/**
 * The provider acts on any yes that it finds without the report of its call. So a yes is written only for the request
 * that is to make the call, or beside that report. Otherwise the model is given a no that says what is known.
 */
export function approvalResponse(id: string, isYes: boolean, result?: ToolMessage): object {
  const reason = isYes ? undefined : result?.isError ? result.content : NOT_REPEATED;
  return { type: 'mcp_approval_response', approval_request_id: id, approve: isYes, reason };
}
