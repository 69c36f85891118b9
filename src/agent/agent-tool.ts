import { ToolError } from '../core/errors.js';
import type { MaybePromise } from '../core/json.js';
import { scopes, type CallOptions } from '../core/scope.js';
import type { AnyContext, Tool } from '../core/tool.js';
import { spentBetween } from '../core/usage.js';
import type { ToolOptions } from '../registry/define-tool.js';
import { describeError, toError } from '../registry/failure.js';
import { createFunctionTool } from '../registry/function-tool.js';
import type { Agent } from './agent.js';
import type { AnyAgent } from './config.js';
import type { RunResult } from './events.js';
import type { DelegatedOptions } from './features/delegation.js';
import { toToolName } from './features/handoffs.js';
import { messagesOf } from './history.js';
import { EARLIER_STEPS, pendingCalls, type Decisions, type RunEnd } from './loop/loop.js';
import type { Run } from './run.js';
import { createRun, resultOf, runToEnd } from './runner.js';
import { initialState } from './stored-state.js';

export interface AgentToolOptions<Output> extends Pick<
  ToolOptions,
  'name' | 'description' | 'concurrent' | 'needsApproval' | 'enabled' | 'timeoutMs' | 'onError'
> {
  /** What the calling model reads; by default, `result.output`. */
  extractOutput?: (result: RunResult<Output>) => MaybePromise<unknown>;
}

/** A tool made by `asTool`. A durable runner reads `delegate` to run the agent step by step. */
export interface AgentTool extends Tool {
  readonly delegate: { agent: AnyAgent; extractOutput: (result: RunResult<never>) => unknown };
}

/** Called by something other than an agent, which cannot store a pause: its `approve` callback is asked instead. */
async function askUntilDone(run: Run, paused: RunEnd, approve: CallOptions['approve']): Promise<RunEnd> {
  let end = paused;
  while (end.status === 'paused') {
    const decisions: Record<string, Decisions[string]> = {};
    for (const pending of pendingCalls(end.state)) {
      decisions[pending.id] = await approve?.(pending);
      if (decisions[pending.id] !== undefined) continue;
      const message = `${run.root.name} stopped part-way: ${pending.name} needs a person's approval, so it has not run.`;
      throw new ToolError(message, { code: 'approval_required' });
    }
    end = await runToEnd({ run: { ...run, decisions }, state: end.state });
  }
  return end;
}

/** The calling model must not take a failed agent for one that did nothing. */
export function failureOfAgent(
  agent: AnyAgent,
  { state, error }: RunEnd & { status: 'failed' },
  masked?: boolean,
): ToolError {
  const wrote = state.messages.some((message) => message.role === 'tool' && !agent.tools.get(message.name)?.readOnly);
  const caution = wrote ? ` ${EARLIER_STEPS}` : '';
  const cause = toError(error);
  return new ToolError(`${agent.name} failed: ${describeError(cause, masked)}${caution}`, {
    code: 'agent_failed',
    cause,
  });
}

async function runInside(
  { agent, extractOutput }: AgentTool['delegate'],
  input: string,
  ctx: AnyContext,
): Promise<unknown> {
  const options: DelegatedOptions = scopes.getStore()?.call?.options ?? {};
  const { parent } = options;
  const run = { ...createRun(agent, {}), ...parent?.link(agent) };
  const state = parent?.resumeFrom ?? initialState(agent.name, messagesOf(input), ctx.traceId);

  const ending = (parent?.runNested ?? runToEnd)({ run, state });
  parent?.charge(ending.then((end) => spentBetween(state.usage, end.state.usage)));
  let end = await ending;
  if (end.status === 'paused' && parent) return parent.pauseAt(end.state);
  end = await askUntilDone(run, end, options.approve);
  if (end.status === 'failed') throw failureOfAgent(agent, end, run.maskErrors);
  try {
    return await extractOutput(resultOf(end));
  } catch (error) {
    throw failureOfAgent(agent, { status: 'failed', state: end.state, error }, run.maskErrors);
  }
}

/** A request to its model may itself have side effects. */
export const writesThroughProvider = ({ hostedTools }: AnyAgent): boolean =>
  hostedTools.some((tool) => tool.definition.type === 'mcp');

export function agentTool<Output, Context>(
  agent: Agent<Output, Context>,
  options: AgentToolOptions<Output>,
): AgentTool {
  const { extractOutput = (result: RunResult<Output>) => result.output, ...settings } = options;
  const delegate = { agent, extractOutput };
  const { config } = agent;
  // What a handoff's target or a remote MCP server does cannot be known from here.
  const onlyReads = () => agent.tools.tools.every((tool) => tool.readOnly) && !writesThroughProvider(agent);
  const tool = createFunctionTool(({ input }: { input: string }, ctx) => runInside(delegate, input, ctx), {
    ...settings,
    name: settings.name ?? toToolName(agent.name),
    description: settings.description ?? config.description ?? `Ask the ${agent.name} agent.`,
    schema: INPUT,
    readOnly: !config.handoffs && onlyReads(),
    // Its own model calls and tools have their limits, and together they often take more than a minute.
    timeoutMs: settings.timeoutMs ?? Infinity,
  });
  return { ...tool, delegate };
}

const INPUT = {
  type: 'object',
  properties: { input: { type: 'string', description: 'The whole task. The agent sees nothing else.' } },
  required: ['input'],
};
