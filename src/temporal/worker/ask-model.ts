import { Claims, agentNamed, modelStep, openQuestion } from '../../agent/index.js';
import { errorResult, type Reply, type Slot } from '../../agent/loop/loop.js';
import { noUsage } from '../../core/usage.js';
import { ToolwrightError, toJson, type Conversation, type Run, type RunState } from '../../index.js';
import { canWrite } from '../../models/index.js';
import { withoutRepeats } from '../notes.js';
import type { AskResult, AskStep } from '../protocol.js';
import { withoutSecrets } from '../transfer.js';
import { conversationOf } from './conversation.js';
import { planOf } from './routes.js';
import type { Site } from './site.js';

/** An outage should not end every run that meets it. These attempts span about five minutes. */
const MAX_ATTEMPTS = 10;
const PASSING = /^model_(unreachable|timeout|rate_limited|server_error|reply_cut)$/;
/** A first worker may lack a new agent or a store while others are being replaced. */
const MAX_ATTEMPTS_TO_START = 3;
const LACKING = /^(unknown_agent|no_store)$/;

const HELD_A_SECRET = errorResult('This call held a registered secret, so it did not run.');

const codeOf = (error: unknown): string => (error instanceof ToolwrightError ? error.code : '');

const failed = (error: unknown, site: Site, usage = noUsage): AskResult => ({
  isUnanswered: true,
  usage,
  finishReason: 'stop',
  error: site.report(error),
  notes: site.notebook.all(),
});

/** A call from which a secret was removed is no longer the call that the model made. */
function storable({ message, slots, output, usage, finishReason, followUp }: Reply): AskResult {
  const isAnswer = !slots?.length && output !== undefined;
  const clean = withoutSecrets({ message, slots, followUp, output: isAnswer ? toJson(output) : undefined });
  const changed = (index: number) =>
    message?.toolCalls?.[index]?.arguments !== clean.message?.toolCalls?.[index]?.arguments;
  const checked = clean.slots?.map((slot, index): Slot => (changed(index) ? { ...slot, result: HELD_A_SECRET } : slot));
  return { ...clean, usage, finishReason, slots: checked };
}

async function ask(run: Run, state: RunState, site: Site): Promise<AskResult> {
  const { attempt, host, step } = site;
  const agent = agentNamed(run.root, state.agentName);
  const writes = canWrite(agent.hostedTools);
  if (writes && attempt.isRepeat) {
    const message = `A worker was lost during a request of "${agent.name}", whose hosted MCP tools may have taken effect. Check before you go on.`;
    return failed(new ToolwrightError('outcome_unknown', message), site);
  }
  if (writes) await attempt.claim();

  const changes = site.watchPlugins(state);
  const reply = await modelStep(run, state);
  if ('failure' in reply) {
    const { failure, usage } = reply;
    if (attempt.isInterrupted) throw failure;
    if (!writes && PASSING.test(codeOf(failure)) && attempt.number < MAX_ATTEMPTS) throw failure;
    return failed(failure, site, usage);
  }
  const calls = reply.message?.toolCalls;
  if (!calls?.length && !reply.followUp && step.hops.length === 0) host.transcripts.take(state, attempt);
  const stored = storable(reply);
  return {
    ...stored,
    notes: withoutRepeats(site.notebook.all() ?? [], stored.message),
    plugins: changes(),
    plan: calls?.length ? planOf(run, agent, calls, host.routes) : undefined,
    error: reply.error && site.report(reply.error),
  };
}

/** The first request of a run in a conversation. If no reply comes of it, the conversation is left as it was. */
async function askAfter(conversation: Conversation, run: Run, start: RunState, site: Site): Promise<AskResult> {
  const claims = new Claims(conversation);
  let result: AskResult | undefined;
  try {
    const opening = await openQuestion(conversation, { run, state: start }, claims).catch((error: unknown) => {
      if (['', 'store_failed'].includes(codeOf(error))) throw error;
      return failed(error, site);
    });
    if (!('state' in opening)) return opening;
    const state = { ...opening.state, messages: withoutSecrets(opening.state.messages) };
    result = await ask(run, state, site);
    const plugins = { conversation: state.plugins.conversation ?? {}, ...result.plugins };
    return { ...result, plugins, history: state.messages.slice(0, state.inputStart) };
  } finally {
    if (!result || result.isUnanswered) await claims.release();
  }
}

export async function askModel(step: AskStep, site: Site): Promise<AskResult> {
  const { attempt, host } = site;
  const isFirst = step.hops.length === 0 && step.state.iteration === 0;
  let run: Run, conversation: Conversation | undefined;
  try {
    if (isFirst) conversation = conversationOf(site);
    run = await site.openRun(step, () => true);
  } catch (error) {
    if (isFirst && LACKING.test(codeOf(error)) && attempt.number >= MAX_ATTEMPTS_TO_START) return failed(error, site);
    throw error;
  }
  // Its messages are not cached yet, since the history is about to be put before them.
  if (conversation) return await askAfter(conversation, run, step.state, site);
  return await ask(run, await host.transcripts.restore(step.state, attempt), site);
}

export function replyTooLarge({ usage, finishReason, history, isUnanswered }: AskResult): AskResult {
  const message = history
    ? "The conversation and the model's reply do not fit into the run's history. Give the conversation maxMessages."
    : "The model's reply does not fit into the run's history.";
  return { isUnanswered, usage, finishReason, error: { code: 'run_too_large', message } };
}
