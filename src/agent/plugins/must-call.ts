import { ToolwrightError } from '../../core/errors.js';
import type { ModelReply, ModelStep, Next, Plugin, ToolStep } from '../plugin.js';
import { MAX_RETRIES } from './cut-off.js';

interface Own {
  done: boolean;
  /** Answers in a row that came too early. */
  retries: number;
}

/** The started agent's demand outlasts a handoff. */
const namesOf = ({ run, agent }: ModelStep | ToolStep): readonly string[] =>
  [run.root.config.mustCall ?? agent.config.mustCall ?? []].flat();

async function demandCall(step: ModelStep, next: Next<ModelStep, ModelReply>, own: Partial<Own>): Promise<ModelReply> {
  const { onText, ...request } = step.request;
  const settings = { ...request.settings, toolChoice: 'required' as const };
  const reply = await next({ ...step, request: { ...request, settings } });
  if (reply.error) return reply;
  if (reply.message?.toolCalls?.length) {
    own.retries = 0;
    if (reply.message.content) onText?.(reply.message.content);
    return reply;
  }
  const names = namesOf(step).join(' or ');
  own.retries = (own.retries ?? 0) + 1;
  if (own.retries <= MAX_RETRIES) return { ...reply, followUp: `Call ${names} before you answer.` };
  own.retries = 0;
  const message = `Agent "${step.agent.name}" would not answer from a successful call of ${names}.`;
  return { usage: reply.usage, finishReason: reply.finishReason, error: new ToolwrightError('call_required', message) };
}

/** Lets no answer through until one of the named tools has succeeded. */
export const mustCall: Plugin<Own> = {
  name: 'must-call',
  model: (step, next, own) => (own.done || namesOf(step).length === 0 ? next(step) : demandCall(step, next, own)),
  tool(step, next, own) {
    if (step.held || !namesOf(step).includes(step.call.name)) return next(step);
    return next(step).then((outcome) => {
      if (outcome.result?.ok) own.done = true;
      return outcome;
    });
  },
};
