import type { Decision } from '../core/decision.js';
import { ToolError } from '../core/errors.js';
import type { MaybePromise } from '../core/json.js';
import { callOf } from '../core/scope.js';
import type { AnyContext, Tool, ToolGuard } from '../core/tool.js';
import { canWrite } from '../models/fallback.js';
import { describeError, toError } from '../registry/failure.js';
import { createFunctionTool } from '../registry/function-tool.js';
import type { ToolOptions } from '../registry/tool-options.js';
import { messagesOf } from './history.js';
import { isWrite } from './is-write.js';
import { EARLIER_STEPS, pendingCalls, type RunEnd } from './loop/loop.js';
import type { AgentView, Run } from './plugin.js';
import { toToolName } from './plugins/handoffs.js';
import { resultOf, type CompletedRun } from './result.js';
import { createRun, runToEnd } from './runner.js';
import { initialState } from './stored-state.js';

/** What `asTool` takes. */
export interface AgentToolOptions<Output> extends Pick<
  ToolOptions,
  'name' | 'description' | 'concurrent' | 'needsApproval' | 'enabled' | 'timeoutMs' | 'onError'
> {
  /** What the calling model reads; by default, `result.output`. */
  extractOutput?: (result: CompletedRun<Output>) => MaybePromise<unknown>;
}

const INPUT = {
  type: 'object',
  properties: { input: { type: 'string', description: 'The whole task. The agent sees nothing else.' } },
  required: ['input'],
};

/** What a handoff's target or a remote MCP server does cannot be known from here. */
function onlyReads(agent: AgentView, seen = new Set<unknown>()): boolean {
  if (seen.has(agent)) return true;
  seen.add(agent);
  if (agent.config.handoffs || canWrite(agent.hostedTools)) return false;
  return agent.tools.tools.every((tool) => (tool.agent ? onlyReads(tool.agent as AgentView, seen) : tool.readOnly));
}

const readsOnly: ToolGuard = ({ tool }) => tool.readOnly === true || 'This agent was called as one that only reads.';

/** The calling model must not take an agent that stopped for one that did nothing. */
function cautionFor(agent: AgentView, { state: { messages, turn } }: RunEnd): string {
  const started = turn?.message.toolCalls.filter((_call, index) => {
    const { result, pause } = turn.slots[index] ?? {};
    return result ?? pause?.calls ?? pause?.runs;
  });
  const calls = [...messages.filter((message) => message.role === 'tool'), ...(started ?? [])];
  return calls.some(({ name }) => isWrite(agent, name)) ? ` ${EARLIER_STEPS}` : '';
}

/** Its caller cannot store a pause, so that caller's callbacks are asked instead. */
async function askUntilDone(run: Run, first: RunEnd, ctx: AnyContext): Promise<RunEnd> {
  const { approve, answer } = callOf(ctx)?.options ?? {};
  let end = first;
  while (end.status === 'paused') {
    const decisions: Record<string, Decision | undefined> = {};
    for (const pending of pendingCalls(end.state)) {
      const ask = pending.kind === 'external' ? answer : approve;
      decisions[pending.id] = pending.problem === undefined ? await ask?.(pending) : undefined;
      if (decisions[pending.id] !== undefined) continue;
      const message = `${run.root.name} stopped part-way: ${pending.name} needs a person's approval, so it has not run.`;
      throw new ToolError(message + cautionFor(run.root, end), { code: 'approval_required' });
    }
    end = await runToEnd({ run: { ...run, decisions }, state: end.state });
  }
  return end;
}

function failureOfAgent({ root, caller }: Run, end: RunEnd, error: unknown): ToolError {
  const cause = toError(error);
  const message = `${root.name} failed: ${describeError(cause, caller.maskErrors)}${cautionFor(root, end)}`;
  return new ToolError(message, { code: 'agent_failed', cause });
}

export function agentTool<Output>(agent: AgentView, options: AgentToolOptions<Output>): Tool {
  const { extractOutput = (result: CompletedRun<Output>) => result.output, ...settings } = options;

  async function runInside({ input }: { input: string }, ctx: AnyContext): Promise<unknown> {
    const run = createRun(agent, { parent: ctx });
    // A copy of this tool, or a registry of reads, may date from before the agent's tools were replaced.
    if (callOf(ctx)?.tool.readOnly && !onlyReads(agent)) run.caller.guards = [...(run.caller.guards ?? []), readsOnly];
    const state = initialState(agent.name, messagesOf(input), ctx.traceId);
    const end = await askUntilDone(run, await runToEnd({ run, state }), ctx);
    if (end.status === 'failed') throw failureOfAgent(run, end, end.error);
    try {
      return await extractOutput(resultOf(end) as CompletedRun<Output>);
    } catch (error) {
      throw failureOfAgent(run, end, error);
    }
  }

  const tool = createFunctionTool(runInside, {
    ...settings,
    name: settings.name ?? toToolName(agent.name),
    description: settings.description ?? agent.config.description ?? `Ask the ${agent.name} agent.`,
    schema: INPUT,
    resumable: true,
    // Its own model calls and tools have their limits, and together they often take more than a minute.
    timeoutMs: settings.timeoutMs ?? Infinity,
  });
  return {
    ...tool,
    agent,
    get readOnly() {
      return onlyReads(agent);
    },
  };
}
