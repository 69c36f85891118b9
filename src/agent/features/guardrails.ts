import type { RunContext } from '../../core/context.js';
import { ToolError, ToolwrightError } from '../../core/errors.js';
import type { ToolGuard } from '../../core/tool.js';
import type { AnyAgent, Guardrail, Guardrails } from '../config.js';
import { userText } from '../history.js';
import { contextOf, type ModelWrapper, type Run, type ToolWrapper } from '../run.js';

/** The started agent's guardrails stay in force after a handoff, beside those of the agent in control. */
function guardrailsOf<Kind extends keyof Guardrails>(
  kind: Kind,
  { run, agent }: { run: Run; agent: AnyAgent },
): Guardrails[Kind] {
  const [outer, own] = [run.root.config.guardrails?.[kind], agent.config.guardrails?.[kind]];
  return (outer && own && outer !== own ? [...outer, ...own] : (outer ?? own)) as Guardrails[Kind];
}

async function objection<Subject>(
  guardrails: Guardrail<Subject>[],
  subject: Subject,
  ctx: RunContext,
): Promise<string | undefined> {
  for (const guardrail of guardrails) {
    const verdict = await guardrail(subject, ctx);
    if (typeof verdict === 'string' && verdict) return verdict;
    if (verdict === false) return guardrail.name ? `${guardrail.name} did not allow it.` : 'It is not allowed.';
  }
  return undefined;
}

export const guardInput: ModelWrapper = (step, next) => {
  const { iteration, messages, inputStart } = step.state;
  const guardrails = iteration === 0 && guardrailsOf('input', step);
  if (!guardrails) return next(step);
  const text = messages.slice(inputStart).flatMap(userText).join('\n');
  return objection(guardrails, text, contextOf(step)).then((reason) => {
    if (reason) throw new ToolwrightError('input_blocked', `A guardrail blocked the input: ${reason}`);
    return next(step);
  });
};

export const guardOutput: ModelWrapper = (step, next) => {
  const guardrails = guardrailsOf('output', step);
  if (!guardrails) return next(step);
  // Text that has been streamed cannot be taken back, so it is held until it has passed.
  const { onText, onToolCall: _, ...request } = step.request;
  // With no text shown there is none to withdraw, and a retry's reason may quote it.
  const run = { ...step.run, emit: undefined };
  return next({ ...step, run, request }).then(async (reply) => {
    const { usage, finishReason, message } = reply;
    if (!message?.content) return reply;
    const reason = await objection(guardrails, message.content, contextOf(step));
    if (reason)
      return {
        usage,
        finishReason,
        error: new ToolwrightError('output_blocked', `A guardrail blocked the answer: ${reason}`),
      };
    if (!reply.followUp) onText?.(message.content);
    return reply;
  });
};

/** The guards that hold for an agent's calls, and for those of any agent that runs inside them. */
export function guardsOf(step: { run: Run; agent: AnyAgent }): readonly ToolGuard[] | undefined {
  const guardrails = guardrailsOf('toolCall', step);
  if (!guardrails) return step.run.guards;
  const guard: ToolGuard = async (call) => {
    const reason = await objection(guardrails, call, call.ctx);
    if (reason) throw new ToolError(`This call was blocked, so it did not run: ${reason}`, { code: 'call_blocked' });
    return true;
  };
  return [...(step.run.guards ?? []), guard];
}

export const guardToolCalls: ToolWrapper = (step, next) => {
  const guards = guardsOf(step);
  return next(guards ? { ...step, options: { ...step.options, guards } } : step);
};
