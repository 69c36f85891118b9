import type { JsonObject } from '../../core/json.js';
import type { Message, ToolCall } from '../../core/message.js';
import type { Tool } from '../../core/tool.js';
import { hostedCallName, serverOf, type HostedMcpTool } from '../../models/hosted-approval.js';
import { parseArguments } from '../../registry/parse-arguments.js';
import { fingerprint } from '../../schema/fingerprint.js';
import { withOwnTool, withPlugin, type Plugin, type ToolStep } from '../plugin.js';

const NAME = 'hosted-approvals';

/** It is on record before the provider hears of it, so it must be true however the next request ends. */
const APPROVED =
  'This call was approved, for the provider to make. Unless its result follows, its outcome is unknown: it may have ' +
  'taken effect, so check before you repeat it.';

/** Takes a hosted call through guardrails and the ordinary pause. To run it is only to note its approval. */
function standIn(call: ToolCall, hosted: NonNullable<ToolCall['hosted']>, server: HostedMcpTool): Tool {
  const asked = fingerprint(parseArguments(call.arguments));
  return {
    name: hostedCallName(hosted),
    description: hosted.name,
    origin: `"${hosted.name}" of the hosted MCP server "${hosted.serverLabel}"`,
    inputSchema: { type: 'object' },
    // A predicate says that the call may go on without a pause.
    needsApproval: server.onApproval ? () => true : true,
    bind: (args) =>
      fingerprint({ value: args }) === asked
        ? { value: { args: args as JsonObject, parameters: [] } }
        : { issues: [{ path: [], message: 'cannot be changed, since the provider makes this call' }] },
    execute: () => APPROVED,
  };
}

function withStandIn(step: ToolStep): ToolStep {
  const { agent, call, options } = step;
  const { hosted } = call;
  if (!hosted) return step;
  const server = serverOf(agent.hostedTools, call);
  const approve: typeof options.approve = (pending) =>
    server?.onApproval?.({ ...hosted, arguments: pending.arguments });
  return withOwnTool({ ...step, options: { ...options, approve } }, server && standIn(call, hosted, server));
}

const standIns: Plugin = { name: NAME, tool: (step, next) => next(withStandIn(step)) };

/** The hosted calls of the last turn that were approved. */
function approvedIn(messages: readonly Message[]): ToolCall[] {
  const at = messages.findLastIndex(({ role }) => role !== 'tool');
  const [turn, ...results] = messages.slice(at);
  const isApproved = ({ id }: ToolCall) =>
    results.some((it) => it.role === 'tool' && it.callId === id && !it.isError && it.content.includes(APPROVED));
  return turn?.role === 'assistant' ? (turn.toolCalls ?? []).filter((call) => call.hosted && isApproved(call)) : [];
}

/**
 * A call to a hosted MCP server waits for approval like any other. The provider makes it on hearing of the approval,
 * so only one request may carry that: the first after the turn, in the run that closed the turn.
 */
export const hostedApprovals: Plugin<{ spentAt: number }> = {
  name: NAME,

  run(step, next, own) {
    const { run, state } = step;
    if (run.root.hostedTools.length === 0 && !run.root.config.handoffs) return next(step);
    if (!state.turn && state.iteration > 0) own.spentAt = state.iteration;
    // Outermost, so that a conversation puts the call on record as it does a write.
    return next(withPlugin(step, standIns));
  },

  model(step, next, own) {
    const { state, agent, request } = step;
    if (agent.hostedTools.length === 0 || state.iteration === (own.spentAt ?? 0)) return next(step);
    const approved = approvedIn(state.messages).filter((call) => serverOf(agent.hostedTools, call));
    if (approved.length === 0) return next(step);
    own.spentAt = state.iteration;
    return next({ ...step, request: { ...request, approvedCalls: approved.map(({ id }) => id) } });
  },

  tool(step, next) {
    // A held call comes again when it is its turn, and `onApproval` is to be asked once.
    const waitsItsTurn = step.held && serverOf(step.agent.hostedTools, step.call)?.onApproval;
    return waitsItsTurn ? Promise.resolve({ pause: step.pause }) : next(withStandIn(step));
  },
};
