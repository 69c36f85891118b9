import { agentNamed, modelStep, writesThroughProvider } from '../../agent/index.js';
import type { Reply, Slot } from '../../agent/loop/loop.js';
import { removeSecrets } from '../../core/secrets.js';
import { noUsage } from '../../core/usage.js';
import { ToolwrightError, toJson, type Run, type StepEvent } from '../../index.js';
import type { AskResult, AskStep } from '../protocol.js';
import { withoutSecrets } from '../transfer.js';
import { planOf } from './routes.js';
import type { Site } from './site.js';

/** An outage should not end every run that meets it. These attempts span about five minutes. */
const MAX_ATTEMPTS = 10;
const PASSING = /^model_(unreachable|timeout|rate_limited|server_error|reply_cut)$/;
/** A first worker may lack a new agent while others are being replaced. */
const MAX_ATTEMPTS_TO_START = 3;
/** Each heartbeat holds all the text so far, so beyond this the rest comes with the whole reply. */
const MAX_LIVE_LENGTH = 32_000;

const HELD_A_SECRET = { content: 'Error: This call held a registered secret, so it did not run.', isError: true };

const codeOf = (error: unknown): string => (error instanceof ToolwrightError ? error.code : '');

/** A call from which a secret was removed is no longer the call that the model made. */
function storable({ message, slots, output, usage, finishReason, followUp, retry }: Reply): AskResult {
  const clean = withoutSecrets({ message, followUp, retry, output: output === undefined ? undefined : toJson(output) });
  const changed = (index: number) =>
    message?.toolCalls?.[index]?.arguments !== clean.message?.toolCalls?.[index]?.arguments;
  const checked = slots?.map((slot, index): Slot => (changed(index) ? { ...slot, result: HELD_A_SECRET } : slot));
  return { ...clean, usage, finishReason, slots: checked, ...(slots?.length && { output: undefined }) };
}

export async function askModel(step: AskStep, site: Site): Promise<AskResult> {
  const { attempt, host } = site;
  const failed = (error: unknown): AskResult => ({ usage: noUsage, finishReason: 'stop', error: site.report(error) });
  let text = '';
  let reasoning = '';
  const listen = (event: StepEvent) => {
    if (event.type === 'reasoning') reasoning += event.text;
    if (event.type !== 'text' || text.length > MAX_LIVE_LENGTH) return;
    text += event.text.slice(0, MAX_LIVE_LENGTH);
    // Up to the last whole word, since the start of a secret would not be recognised.
    site.show(() => [{ event: { type: 'text', text: removeSecrets(text.replace(/[!-~]{1,512}$/, '')) } }]);
  };

  let run: Run;
  try {
    run = await site.openRun(listen);
  } catch (error) {
    const isNew = step.hops.length === 0 && step.state.iteration === 0;
    if (isNew && codeOf(error) === 'unknown_agent' && attempt.number >= MAX_ATTEMPTS_TO_START) return failed(error);
    throw error;
  }
  const agent = agentNamed(run.root, step.state.agentName);
  const state = await host.transcripts.restore(step.state, attempt);
  const writes = writesThroughProvider(agent);
  if (writes && attempt.isRepeat) {
    const message = `A worker was lost during a request of "${agent.name}", whose hosted MCP tools may have taken effect. Check before you go on.`;
    return failed(new ToolwrightError('outcome_unknown', message));
  }
  if (writes) await attempt.claim();

  const changes = site.watchPlugins(state);
  let reply: Reply;
  try {
    reply = await modelStep(run, state);
  } catch (error) {
    if (attempt.isInterrupted) throw error;
    if (!writes && PASSING.test(codeOf(error)) && attempt.number < MAX_ATTEMPTS) throw error;
    return failed(error);
  }
  const calls = reply.message?.toolCalls;
  if (!calls?.length && !reply.followUp && step.hops.length === 0) host.transcripts.take(state, attempt);
  return {
    ...storable(reply),
    reasoning: removeSecrets(reasoning) || undefined,
    plugins: changes(),
    plan: calls?.length ? planOf(run, agent, calls, host.routes) : undefined,
    error: reply.error && site.report(reply.error),
  };
}

export function replyTooLarge({ usage, finishReason }: AskResult): AskResult {
  return {
    usage,
    finishReason,
    error: { code: 'run_too_large', message: "The model's reply does not fit into the run's history." },
  };
}
