import { untilAborted } from '../core/abort.js';
import { ToolwrightError } from '../core/errors.js';
import type { JsonObject, MaybePromise } from '../core/json.js';
import type { HostedTool, ModelRequest } from '../core/model.js';
import type { Decision } from '../core/decision.js';
import { argumentsText } from './calls.js';
import type { Item } from './responses-items.js';

/** A call that the provider will make to a hosted MCP server, if it is approved. */
export interface HostedApprovalRequest {
  serverLabel: string;
  name: string;
  arguments: JsonObject;
}

export interface HostedMcpTool extends HostedTool {
  onApproval?: (request: HostedApprovalRequest) => MaybePromise<Decision>;
}

/** Asks the application about an `mcp_approval_request`, and gives the item that answers it. */
export async function answerApproval(item: Item, { hostedTools, signal }: ModelRequest): Promise<Item> {
  const { id, name = '', server_label: serverLabel = '' } = item;
  const tool: HostedMcpTool | undefined = hostedTools?.find(
    ({ definition }) => definition.server_label === serverLabel,
  );
  if (!tool?.onApproval) {
    throw new ToolwrightError(
      'hosted_approval_required',
      `The hosted MCP server "${serverLabel}" needs approval to run ${name}, which has not run. ` +
        "Give hostedMcpTool() an onApproval callback, or requireApproval: 'never'.",
    );
  }
  const args = JSON.parse(argumentsText(item.arguments) || '{}') as JsonObject;
  const decision: unknown = await untilAborted(
    Promise.resolve(tool.onApproval({ serverLabel, name, arguments: args })),
    signal,
  );
  // Only a plain yes approves, whatever an untyped callback returns.
  const { approved, reason } = Object(decision) as { approved?: unknown; reason?: string };
  const approve = decision === true || approved === true;
  const answer = {
    type: 'mcp_approval_response',
    approval_request_id: id,
    approve,
    ...(!approve && reason && { reason }),
  };
  return answer;
}
