import type { Decision } from '../core/decision.js';
import type { JsonObject, MaybePromise } from '../core/json.js';
import type { ToolCall } from '../core/message.js';
import type { HostedTool } from '../core/model.js';

/** A call that the provider will make to a hosted MCP server, if it is approved. */
export interface HostedApprovalRequest {
  serverLabel: string;
  name: string;
  arguments: JsonObject;
}

/** What `hostedMcpTool` gives. */
export interface HostedMcpTool extends HostedTool {
  /** Decides on a call while the run waits. Without it, or on `undefined`, the run pauses. */
  onApproval?: (request: HostedApprovalRequest) => MaybePromise<Decision | undefined>;
}

/** The name under which a hosted call is shown and stored. Any provider accepts it in a history. */
export const hostedCallName = ({ serverLabel, name }: NonNullable<ToolCall['hosted']>): string =>
  `${serverLabel}__${name}`.replace(/[^\w-]/g, '_').slice(0, 64);

export const serverOf = (tools: readonly HostedTool[], { hosted }: ToolCall): HostedMcpTool | undefined =>
  hosted && tools.find(({ definition }) => definition.server_label === hosted.serverLabel);
