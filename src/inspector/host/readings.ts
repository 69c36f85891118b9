import { type Message, toJson } from '../../index.js';
import type { Operations } from '../../tracing/index.js';
import { textOf } from '../cache/prompt.js';
import type { Span } from '../protocol.js';
import { faultOf } from './fault.js';
import { outcomeOf } from './run-calls.js';

export interface Reading<Kind extends keyof Operations> {
  atStart(start: Operations[Kind]['start']): Pick<Span, 'name'> & Partial<Span>;
  atEnd(end: Operations[Kind]['end']): Partial<Span>;
}

/** Only what the model has not seen before: whole histories would make a run's size grow with its square. */
function newInput(messages: readonly Message[], instructions?: string): string {
  const seen = messages.findLastIndex(({ role }) => role === 'assistant') + 1;
  const parts = messages.slice(seen).map((it) => `[${it.role === 'tool' ? it.name : it.role}]\n${textOf(it)}`);
  if (instructions && messages[seen]?.role !== 'tool') parts.unshift(`[instructions]\n${instructions}`);
  return parts.join('\n\n');
}

export const READINGS: { [Kind in keyof Operations]: Reading<Kind> } = {
  group: { atStart: ({ name }) => ({ name }), atEnd: () => ({}) },
  run: {
    atStart: ({ agentName, state }) => ({
      name: agentName,
      input: textOf(state.messages.findLast(({ role }) => role === 'user')),
    }),
    atEnd({ status, state, error }) {
      if (status === 'failed') {
        const fault = faultOf(error);
        return fault.code === 'aborted' ? { outcome: 'stopped' } : { outcome: 'error', error: fault };
      }
      return status === 'paused' ? { outcome: 'paused' } : { output: textOf(state.messages.at(-1)) };
    },
  },
  model: {
    atStart: ({ model, request, purpose, fallbackFor }) => ({
      name: model.name,
      input: newInput(request.messages, request.instructions),
      toolCount: request.tools.length,
      // Every turn has a cache key.
      purpose: purpose ?? (request.cacheKey ? undefined : 'side request'),
      fallbackFor,
    }),
    atEnd: ({ message }) => ({ output: textOf(message), asked: message.toolCalls?.map(({ name }) => name) }),
  },
  tool: {
    atStart: ({ tool, args, callId }) => ({
      name: tool.name,
      callId,
      input: typeof args === 'string' ? args : JSON.stringify(toJson(args ?? {})),
    }),
    atEnd(result) {
      if (result.ok) return { output: result.text, attachments: result.attachments };
      if (result.pending) return { outcome: 'paused' };
      const outcome = outcomeOf({ content: result.text, isError: true });
      return { outcome, output: result.text, error: outcome === 'error' ? faultOf(result.error) : undefined };
    },
  },
};
