import { untilAborted } from '../core/abort.js';
import type { RunContext } from '../core/context.js';
import { digestOf } from '../core/ids.js';
import { promiseOf } from '../core/json.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';
import { noUsage } from '../core/usage.js';
import { memoise } from '../schema/memoise.js';
import { Meter } from './billing/meter.js';
import type { Conversation } from './conversations/conversation.js';
import { inTime } from './conversations/entries.js';
import { aborted } from './errors.js';
import { withUniqueCallIds } from './history.js';
import type { NoReply, Reply, RunState, Slot } from './loop/loop.js';
import { chainAround, contextOf, type AgentView, type ModelReply, type ModelStep, type Run } from './plugin.js';
import { accountsOf } from './plugins/billing.js';
import { agentNamed } from './team.js';

const replyOf = ({ message, finishReason, fault }: ModelResponse): ModelReply => ({ message, finishReason, fault });

const respond = ({ model, request, meter, beforeSend }: ModelStep): Promise<ModelReply> =>
  promiseOf(() => {
    beforeSend?.(model, request);
    return meter.ask(model, request).then(replyOf);
  });

const through = chainAround('model', respond);

const keyOf = memoise((owner: Conversation | AgentView) => digestOf('id' in owner ? owner.id : owner.name));

/** A forced call holds for the first turn only, or the model could never answer. */
function settingsFor(iteration: number, settings: ModelSettings = {}): ModelSettings {
  const { toolChoice = 'auto' } = settings;
  return iteration === 1 || toolChoice === 'auto' || toolChoice === 'none'
    ? settings
    : { ...settings, toolChoice: 'auto' };
}

async function stepOf(run: Run, state: RunState, ctx: RunContext, meter: Meter): Promise<ModelStep> {
  const agent = agentNamed(run.root, state.agentName);
  const { instructions, modelSettings } = agent.config;
  const { agentName, iteration, traceId, context } = ctx;
  const request = {
    instructions: typeof instructions === 'function' ? await instructions(ctx) : instructions,
    messages: state.messages,
    tools: await agent.tools.list({ parent: null, agentName, iteration, traceId, context }),
    hostedTools: agent.hostedTools,
    settings: settingsFor(iteration, modelSettings),
    signal: run.signal,
    cacheKey: keyOf(run.conversation ?? run.root),
    // The meter fills these in. A copy that changes fields is faster than one that adds them.
    onDiscarded: undefined,
    onContinued: undefined,
    onCounts: undefined,
  };
  return { run, state, agent, model: run.model ?? agent.model, request, meter, beforeSend: undefined };
}

const ask = (step: ModelStep): Promise<Reply> => through(step.run.plugins)(step).then((reply) => turnOf(reply, step));

function turnOf(reply: ModelReply, { state, agent, meter }: ModelStep): Reply {
  const { finishReason, followUp, retry, error, answered } = reply;
  const message = reply.message && withUniqueCallIds(reply.message, state.messages);
  const slots = message?.toolCalls?.map(({ name }, index): Slot => {
    const tool = agent.tools.get(name);
    const result = answered?.[index];
    const concurrent = !tool || tool.readOnly === true || tool.concurrent === true;
    return result ? { concurrent, result } : { concurrent };
  });
  const output = reply.output === undefined ? message?.content : reply.output;
  return { message, slots, output, usage: meter.usage, finishReason, followUp, retry, error };
}

/** A cancelled run waits for its listeners only briefly. */
const heardBy = (reporting: ReturnType<Meter['close']>, { signal }: Run) =>
  reporting && inTime(reporting, signal).catch(() => signal && aborted(signal));

/** Asks the model for one turn. It never rejects. */
export async function modelStep(run: Run, state: RunState): Promise<Reply | NoReply> {
  const ctx = contextOf({ run, state });
  let meter: Meter | undefined;
  try {
    meter = new Meter(ctx, accountsOf(run, agentNamed(run.root, state.agentName)));
    if (run.demand) await run.demand();
    run.signal?.throwIfAborted();
    const reply = await untilAborted(stepOf(run, state, ctx, meter).then(ask), run.signal);
    const reporting = meter.close();
    if (reporting) reply.error = (await heardBy(reporting, run)) ?? reply.error;
    return reply;
  } catch (error) {
    await heardBy(meter?.close(), run);
    return { failure: run.signal?.aborted ? aborted(run.signal) : error, usage: meter?.usage ?? noUsage };
  }
}
