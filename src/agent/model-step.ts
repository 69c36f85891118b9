import { untilAborted } from '../core/abort.js';
import type { ModelRequest, ModelSettings } from '../core/model.js';
import { spans } from '../core/spans.js';
import { usageOfRequest } from '../core/usage.js';
import { aborted } from './errors.js';
import { cutOffReplies } from './features/cut-off.js';
import { guardInput, guardOutput } from './features/guardrails.js';
import { agentNamed } from './features/handoffs.js';
import { turnLimits } from './features/limits.js';
import { structuredOutput } from './features/structured-output.js';
import { toolSearch } from './features/tool-search.js';
import { withUniqueCallIds } from './history.js';
import type { Reply, RunState } from './loop/loop.js';
import { contextOf, wrap, type ModelReply, type ModelStep, type Run } from './run.js';

type OnToolCall = ModelRequest['onToolCall'];

async function askModel({ agent, state, request }: ModelStep): Promise<ModelReply> {
  const { model, tools } = agent;
  const response = await spans.tracer({ kind: 'model', model, request }, () => model.respond(request));
  const message = withUniqueCallIds(response.message, state.messages);
  const slots = message.toolCalls?.map(({ name }) => {
    const tool = tools.get(name);
    return { concurrent: !tool || tool.readOnly === true || tool.concurrent === true };
  });
  return {
    message,
    slots,
    output: message.content,
    usage: usageOfRequest(response.usage),
    finishReason: response.finishReason,
  };
}

const askThroughFeatures = wrap(
  [turnLimits, guardInput, toolSearch, guardOutput, structuredOutput, cutOffReplies],
  askModel,
);

/** A forced call holds for the first turn only, or the model could never answer. */
function settingsFor(iteration: number, settings: ModelSettings = {}): ModelSettings {
  const { toolChoice = 'auto' } = settings;
  return iteration === 1 || toolChoice === 'auto' || toolChoice === 'none'
    ? settings
    : { ...settings, toolChoice: 'auto' };
}

async function prepareAndAsk(run: Run, state: RunState, onToolCall: OnToolCall): Promise<Reply> {
  const { emit, signal } = run;
  const agent = agentNamed(run.root, state.agentName);
  const { instructions, modelSettings } = agent.config;
  const ctx = contextOf({ run, state });
  const request = {
    instructions: typeof instructions === 'function' ? await instructions(ctx) : instructions,
    messages: state.messages,
    tools: await agent.tools.list(ctx),
    hostedTools: agent.hostedTools,
    settings: settingsFor(ctx.iteration, modelSettings),
    signal,
    onText: run.streaming && emit ? (text: string) => emit({ type: 'text', text }) : undefined,
    onToolCall,
  };
  return await askThroughFeatures({ run, state, agent, request });
}

/** Asks the model for one turn. */
export async function modelStep(run: Run, state: RunState, onToolCall?: OnToolCall): Promise<Reply> {
  try {
    if (run.demand) await run.demand();
    run.signal?.throwIfAborted();
    return await untilAborted(prepareAndAsk(run, state, onToolCall), run.signal);
  } catch (error) {
    throw run.signal?.aborted ? aborted(run.signal) : error;
  }
}
