import type { ModelRequest } from '../../../core/model.js';
import { CALL_TOOL } from '../../../models/added-tools/call-tool.js';
import type { Plugin } from '../../plugin.js';
import { DEFAULT_MAX_ITERATIONS } from '../budget.js';
import { MAX_RETRIES } from '../cut-off.js';
import { announcesCall, redraftedCall } from './announced-call.js';
import { bareCall, taggedCall } from './written-call.js';

const OR_ANSWER = 'If no call was meant, give your answer.';

/** What to tell a model whose reply is neither a call nor an answer. */
function correctionOf(text: string, request: ModelRequest) {
  const { tools, addedTools, hostedTools, messages, outputSchema, settings } = request;
  // What a hosted tool makes, such as an image, is not text.
  if (!text.trim())
    return hostedTools?.length ? undefined : 'Your reply was empty. Go on with the task, or give your answer.';
  if (tools.length === 0 || settings.toolChoice === 'none') return undefined;
  const names = new Set([...tools, ...(addedTools ?? []).flatMap((added) => added.tools)].map(({ name }) => name));
  if (addedTools) names.add(CALL_TOOL);
  // JSON that was asked for is judged by its schema.
  if (outputSchema && /^\s*[{`]/.test(text)) return undefined;
  const written = taggedCall(text, names) ?? bareCall(text, names) ?? redraftedCall(text, messages);
  if (written)
    return `That was only text, so nothing ran. Use the ${written} tool now, in the format for tool calls. ${OR_ANSWER}`;
  return announcesCall(text, names)
    ? `Nothing ran. Make that tool call now, with no explanation. ${OR_ANSWER}`
    : undefined;
}

/**
 * Asks again when a reply writes a call as text, only announces one, or is empty. Text never runs a tool, since it may
 * be quoted from anywhere: the model has to make the call, and a reply that it stands by is its answer.
 */
export const unmadeCalls: Plugin<{ retries: number }> = {
  name: 'unmade-calls',
  model: (step, next, own) =>
    next(step).then((reply) => {
      const { message, finishReason } = reply;
      const { retries = 0 } = own;
      if (retries) own.retries = 0;
      if (!message || message.toolCalls?.length || finishReason !== 'stop' || retries >= MAX_RETRIES) return reply;

      const isRepeated =
        retries > 0 && message.content !== '' && step.state.messages.at(-2)?.content === message.content;
      const isLastTurn = step.state.iteration + 1 >= (step.run.root.config.maxIterations ?? DEFAULT_MAX_ITERATIONS);
      const followUp = !isRepeated && !isLastTurn && correctionOf(message.content, step.request);
      if (!followUp) return reply;
      own.retries = retries + 1;
      return { ...reply, followUp, retry: 'The reply was neither a call nor an answer.' };
    }),
};
