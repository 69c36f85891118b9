import { ToolwrightError, messageOf } from '../core/errors.js';
import type { ToolResult } from '../core/tool.js';
import { describeError, failure, toError } from '../registry/failure.js';
import { aborted } from './errors.js';
import { approvals } from './features/approvals.js';
import { delegation } from './features/delegation.js';
import { guardToolCalls } from './features/guardrails.js';
import { agentNamed, handoffs } from './features/handoffs.js';
import { callEvents } from './features/call-events.js';
import type { Dispatch, Outcome, RunState } from './loop/loop.js';
import { wrap, type Run, type ToolOutcome, type ToolStep } from './run.js';

async function callTool({ agent, call, options }: ToolStep): Promise<ToolOutcome> {
  try {
    return { result: await agent.tools.call(call.name, call.arguments, options) };
  } catch (thrown) {
    const cause = toError(thrown);
    const error = new ToolwrightError('tool_threw', `${call.name} threw: ${messageOf(cause)}`, { cause });
    return { result: failure(cause, describeError(cause, options.maskErrors)), error };
  }
}

const callThroughFeatures = wrap([callEvents, handoffs, delegation, approvals, guardToolCalls], callTool);

function toStored({ ok, text, ...rest }: ToolResult): Outcome['result'] {
  if (!ok) return { content: text, isError: true };
  return 'attachments' in rest ? { content: text, attachments: rest.attachments } : { content: text };
}

/** Dispatches one call. */
export async function toolStep(run: Run, state: RunState, dispatch: Dispatch): Promise<Outcome> {
  const { context, request, signal, maskErrors, depthLeft } = run;
  const { agentName, iteration, traceId } = state;
  const { call, held } = dispatch;
  const idempotencyKey = `${state.runId}:${call.id}`;
  const options = {
    context,
    request,
    signal,
    maskErrors,
    depthLeft,
    agentName,
    iteration,
    traceId,
    idempotencyKey,
    callId: call.id,
    dryRun: held,
  };
  try {
    if (run.demand) await run.demand();
    const agent = agentNamed(run.root, agentName);
    // An agent's errors are no fitter to be shown for its having been handed control.
    if (agent.config.maskErrors) options.maskErrors = true;
    const step = { run, state, options, agent, ...dispatch };
    const { result, pause, transfer, usage, error } = await callThroughFeatures(step);
    const stored = result && !pause ? toStored(result) : undefined;
    return { result: stored, pause, transfer, usage, error: error ?? (signal?.aborted ? aborted(signal) : undefined) };
  } catch (error) {
    return { pause: dispatch.pause, error: toError(error) };
  }
}
