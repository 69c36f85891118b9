import type { RunContext } from '../../core/context.js';
import { ToolError, ToolwrightError } from '../../core/errors.js';
import type { Invocation, ToolGuard } from '../../core/tool.js';
import { objectionOf } from '../../core/verdict.js';
import { memoise } from '../../schema/memoise.js';
import { isQuestion, userText } from '../history.js';
import { contextOf, type AgentView, type ModelReply, type Plugin, type Run } from '../plugin.js';
import type { Guardrail, Guardrails } from '../settings.js';

interface Place {
  run: Run;
  agent: AgentView;
}

/** The started agent's guardrails stay in force after a handoff, beside those of the agent in control. */
function guardrailsOf<Kind extends keyof Guardrails>(kind: Kind, { run, agent }: Place): Guardrails[Kind] {
  const [outer, own] = [run.root.config.guardrails?.[kind], agent.config.guardrails?.[kind]];
  return (outer && own && outer !== own ? [...outer, ...own] : (outer ?? own)) as Guardrails[Kind];
}

async function objection<Subject>(guardrails: Guardrail<Subject>[], subject: Subject, ctx: RunContext) {
  for (const guardrail of guardrails) {
    const verdict: unknown = await guardrail(subject, ctx);
    const reason = objectionOf(verdict);
    if (reason === undefined) continue;
    if (reason) return reason;
    if (verdict !== false) return `${guardrail.name || 'A guardrail'} did not return true.`;
    return guardrail.name ? `${guardrail.name} did not allow it.` : 'It is not allowed.';
  }
  return undefined;
}

export const guardInput: Plugin = {
  name: 'guardrails',
  model(step, next) {
    const { iteration, messages, inputStart } = step.state;
    const guardrails = iteration === 0 && guardrailsOf('input', step);
    if (!guardrails) return next(step);
    // A chat that goes on with no new message is still answering its last one.
    const goesOn = step.state.isShown && inputStart === messages.length;
    const input = goesOn ? messages.filter(isQuestion).slice(-1) : messages.slice(inputStart);
    const text = input.flatMap(userText).join('\n');
    return objection(guardrails, text, contextOf(step)).then((reason) => {
      if (reason) throw new ToolwrightError('input_blocked', `A guardrail blocked the input: ${reason}`);
      return next(step);
    });
  },
};

export const guardOutput: Plugin = {
  name: 'guardrails',
  model(step, next) {
    const guardrails = guardrailsOf('output', step);
    if (!guardrails) return next(step);
    // What has been streamed cannot be taken back, so text is held until it has passed, and the rest is not shown.
    const { onText, onToolCall, onReasoning, onArguments, ...request } = step.request;
    // With no text shown there is none to withdraw, and a retry's reason may quote it.
    return next({ ...step, request }).then(async ({ retry, ...reply }): Promise<ModelReply> => {
      const { finishReason, message } = reply;
      if (!message?.content) return reply;
      const reason = await objection(guardrails, message.content, contextOf(step));
      if (reason) {
        const error = new ToolwrightError('output_blocked', `A guardrail blocked the answer: ${reason}`);
        return { finishReason, error };
      }
      if (!reply.followUp) onText?.(message.content);
      return reply;
    });
  },
};

/** Always the same guard for one guardrail, so that it judges a call once, and not the calls that it makes itself. */
const asGuard = memoise((guardrail: Guardrail<Invocation>): ToolGuard => async (call) => {
  const reason = await objection([guardrail], call, call.ctx);
  if (reason) throw new ToolError(`This call was blocked, so it did not run: ${reason}`, { code: 'call_blocked' });
  return true;
});

/** The guards that hold for an agent's calls, and for whatever runs inside them. */
export const guardsOf = (place: Place): ToolGuard[] | undefined => guardrailsOf('toolCall', place)?.map(asGuard);

export const guardToolCalls: Plugin = {
  name: 'guardrails',
  tool(step, next) {
    const guards = guardsOf(step);
    if (!guards) return next(step);
    return next({ ...step, options: { ...step.options, guards: [...(step.options.guards ?? []), ...guards] } });
  },
};
