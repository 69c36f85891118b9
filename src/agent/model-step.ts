import { untilAborted } from '../core/abort.js';
import type { ModelSettings } from '../core/model.js';
import { usageOfRequest } from '../core/usage.js';
import { memoise } from '../schema/memoise.js';
import { aborted } from './errors.js';
import { withUniqueCallIds } from './history.js';
import type { Reply, RunState, Slot } from './loop/loop.js';
import { contextOf, wrap, type ModelReply, type ModelStep, type Run } from './plugin.js';
import { agentNamed } from './team.js';

async function respond({ model, request }: ModelStep): Promise<ModelReply> {
  const { message, finishReason, usage } = await model.respond(request);
  return { message, finishReason, usage: usageOfRequest(usage) };
}

const through = memoise((plugins: Run['plugins']) => wrap(plugins, 'model', respond));

/** A forced call holds for the first turn only, or the model could never answer. */
function settingsFor(iteration: number, settings: ModelSettings = {}): ModelSettings {
  const { toolChoice = 'auto' } = settings;
  return iteration === 1 || toolChoice === 'auto' || toolChoice === 'none'
    ? settings
    : { ...settings, toolChoice: 'auto' };
}

async function ask(run: Run, state: RunState): Promise<Reply> {
  const agent = agentNamed(run.root, state.agentName);
  const { instructions, modelSettings } = agent.config;
  const ctx = contextOf({ run, state });
  const request = {
    instructions: typeof instructions === 'function' ? await instructions(ctx) : instructions,
    messages: state.messages,
    tools: await agent.tools.list({ parent: null, ...ctx }),
    hostedTools: agent.hostedTools,
    settings: settingsFor(ctx.iteration, modelSettings),
    signal: run.signal,
  };
  const reply = await through(run.plugins)({ run, state, agent, model: agent.model, request });

  const { usage, finishReason, followUp, retry, error, answered } = reply;
  const message = reply.message && withUniqueCallIds(reply.message, state.messages);
  const slots = message?.toolCalls?.map(({ name }, index): Slot => {
    const [tool, result] = [agent.tools.get(name), answered?.[index]];
    const concurrent = !tool || tool.readOnly === true || tool.concurrent === true;
    return result ? { concurrent, result } : { concurrent };
  });
  const output = reply.output === undefined ? message?.content : reply.output;
  return { message, slots, output, usage, finishReason, followUp, retry, error };
}

/** Asks the model for one turn. */
export async function modelStep(run: Run, state: RunState): Promise<Reply> {
  try {
    if (run.demand) await run.demand();
    run.signal?.throwIfAborted();
    return await untilAborted(ask(run, state), run.signal);
  } catch (error) {
    throw run.signal?.aborted ? aborted(run.signal) : error;
  }
}
