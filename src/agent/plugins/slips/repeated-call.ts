import type { Message, ToolCall } from '../../../core/message.js';
import { callsIn } from '../../compaction/writes.js';
import type { Plugin } from '../../plugin.js';

const ADVICE = 'This same call has failed in the same way before. Change it, or tell the user what is in the way.';

const isSame = (a: ToolCall, b: ToolCall) =>
  a.name === b.name && a.arguments.replace(/\s/g, '') === b.arguments.replace(/\s/g, '');

function failedBefore(call: ToolCall, text: string, messages: Message[]): boolean {
  const earlier = callsIn(messages);
  const ids = new Set(earlier.filter((other) => isSame(other, call)).map(({ id }) => id));
  return messages.some((it) => it.role === 'tool' && ids.has(it.callId) && it.content === text);
}

/** Tells a model that it is going round in a circle. The call still runs, since a fault may have passed. */
export const repeatedCalls: Plugin = {
  name: 'repeated-calls',
  tool: (step, next) =>
    next(step).then((outcome) => {
      const { result } = outcome;
      const { messages, inputStart } = step.state;
      if (!result || result.ok || !failedBefore(step.call, result.text, messages.slice(inputStart))) return outcome;
      return { ...outcome, result: { ...result, text: `${result.text}\n${ADVICE}` } };
    }),
};
