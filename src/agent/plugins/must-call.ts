import { ToolError, ToolwrightError } from '../../core/errors.js';
import { isWorthCaching } from '../conversations/trim.js';
import type { ModelReply, ModelStep, Next, Plugin, ToolStep } from '../plugin.js';
import { MAX_RETRIES } from './cut-off.js';

interface Own {
  /** The demanded tools that have succeeded. */
  succeeded: string[];
  /** A person refused one of them, and is not to be asked again and again. */
  declined: boolean;
  /** Failed calls of them. A model that is forced to go on has no way to say that the task cannot be done. */
  failures: number;
  /** Answers in a row that came too early. */
  retries: number;
}

/** The started agent's demand outlasts a handoff, beside that of the agent in control. */
function unmet({ run, agent }: ModelStep | ToolStep, { succeeded }: Partial<Own>): string[][] | undefined {
  const [outer, inner] = [run.root.config.mustCall, agent.config.mustCall];
  if (outer === undefined && inner === undefined) return undefined;
  return [outer, inner]
    .map((demand) => [demand ?? []].flat())
    .filter((names) => names.length > 0 && !names.some((name) => succeeded?.includes(name)));
}

const callRequired = ({ agent }: ModelStep, names: string[], problem: string) =>
  new ToolwrightError('call_required', `Agent "${agent.name}" must call ${names.join(' or ')}, but ${problem}`);

/** Claude drops its cache of the messages whenever the tool choice changes, so it is first asked in words. */
const wouldLoseCache = ({ model, request }: ModelStep): boolean =>
  /claude/i.test(model.name) && isWorthCaching(request.messages);

async function demand(names: string[], step: ModelStep, next: Next<ModelStep, ModelReply>, own: Partial<Own>) {
  const { request } = step;
  const { onText, settings } = request;
  if (step.agent.handoffs.length === 0 && !request.tools.some(({ name }) => names.includes(name))) {
    throw callRequired(step, names, 'no such tool is on offer. Correct mustCall, or enable the tool.');
  }
  const isStuck = own.declined ?? (own.failures ?? 0) > MAX_RETRIES;
  const { retries = 0 } = own;
  const isLeft = typeof settings.toolChoice === 'object' || isStuck || (retries < MAX_RETRIES && wouldLoseCache(step));
  const forced = isLeft ? settings : { ...settings, toolChoice: 'required' as const };
  // Text is held back, since it may be the answer that is not allowed yet. Reasoning and calls still stream.
  const held = onText && (() => undefined);
  const { retry, ...reply } = await next({
    ...step,
    request: { ...request, onText: held, isTextDraft: true, settings: forced },
  });
  own.retries = 0;
  if (reply.error) return reply;
  if (reply.message?.toolCalls?.length) {
    if (reply.message.content) onText?.(reply.message.content);
    return reply;
  }
  if (isStuck || retries >= MAX_RETRIES) {
    const problem = own.declined ? 'the call was not approved.' : 'its model would not, or no call succeeded.';
    return { finishReason: reply.finishReason, error: callRequired(step, names, problem) };
  }
  own.retries = retries + 1;
  return { ...reply, followUp: `Do not answer yet. Use the ${names.join(' or ')} tool now, with no explanation.` };
}

/** Lets no answer through until one of the named tools has succeeded, whether or not the provider forces a call. */
export const mustCall: Plugin<Own> = {
  name: 'must-call',
  model(step, next, own) {
    const names = unmet(step, own)?.[0];
    return names ? demand(names, step, next, own) : next(step);
  },
  tool(step, next, own) {
    const { name } = step.call;
    if (step.held || !unmet(step, own)?.flat().includes(name)) return next(step);
    return next(step).then((outcome) => {
      const { result, pause } = outcome;
      if (pause || !result) return outcome;
      if (result.ok) own.succeeded = [...(own.succeeded ?? []), name];
      own.failures = result.ok ? 0 : (own.failures ?? 0) + 1;
      if (result.ok) delete own.declined;
      else if (result.error instanceof ToolError && result.error.code === 'approval_denied') own.declined = true;
      return outcome;
    });
  },
};
