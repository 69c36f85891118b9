import { AsyncLocalStorage } from 'node:async_hooks';
import { newId, newSpanId } from '../../core/ids.js';
import { tokensOf } from '../../core/usage.js';
import { type Message, toJson } from '../../index.js';
import type { Operation, Operations, Tracer } from '../../tracing/index.js';
import type { Span } from '../protocol.js';
import { faultOf, shown } from './fault.js';

interface Reading<Kind extends keyof Operations> {
  atStart(start: Operations[Kind]['start']): Pick<Span, 'name'> & Partial<Span>;
  atEnd(end: Operations[Kind]['end']): Partial<Span>;
}

function textOf(message: Message | undefined): string {
  if (!message) return '';
  const { content } = message;
  if (typeof content !== 'string')
    return content.map((it) => (it.type === 'text' ? it.text : `[${it.type}]`)).join('\n');
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  return [content, ...calls.map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join('\n');
}

/** Only what the model has not seen before: whole histories would make a run's size grow with its square. */
function newInput(messages: readonly Message[], instructions?: string): string {
  const seen = messages.findLastIndex(({ role }) => role === 'assistant') + 1;
  const parts = messages.slice(seen).map((it) => `[${it.role === 'tool' ? it.name : it.role}]\n${textOf(it)}`);
  if (instructions && messages[seen]?.role !== 'tool') parts.unshift(`[instructions]\n${instructions}`);
  return parts.join('\n\n');
}

const READINGS: { [Kind in keyof Operations]: Reading<Kind> } = {
  group: { atStart: ({ name }) => ({ name }), atEnd: () => ({}) },
  run: {
    atStart: ({ agentName, state }) => ({
      name: agentName,
      input: textOf(state.messages.findLast(({ role }) => role === 'user')),
    }),
    atEnd({ status, state, error }) {
      if (status === 'failed') return { outcome: 'error', error: faultOf(error) };
      return status === 'paused' ? { outcome: 'paused' } : { output: textOf(state.messages.at(-1)) };
    },
  },
  model: {
    atStart: ({ model, request }) => ({
      name: model.name,
      input: newInput(request.messages, request.instructions),
      toolCount: request.tools.length,
    }),
    atEnd: ({ message, usage }) => ({ output: textOf(message), usage: tokensOf(usage) }),
  },
  tool: {
    atStart: ({ tool, args, callId }) => ({
      name: tool.name,
      callId,
      input: typeof args === 'string' ? args : JSON.stringify(toJson(args ?? {})),
    }),
    atEnd(result) {
      if (result.ok) return { output: result.text };
      if (result.pending) return { outcome: 'paused' };
      return { outcome: 'error', output: result.text, error: faultOf(result.error) };
    },
  },
};

const places = new AsyncLocalStorage<{ runId: string; parentId?: string }>();

/** Gives the spans of `work` this run id. A span outside any run starts a run of its own. */
export const inRun = <T>(runId: string, work: () => T): T => places.run({ runId }, work);

/** Reports each span as it starts and as it ends, and leaves the application's own tracer working. */
export function recording(next: Tracer, report: (span: Span) => void): Tracer {
  const reportShown = ({ input, output, ...span }: Span) =>
    report({ ...span, input: input && shown(input), output: output && shown(output) });

  return async (operation, work) => {
    const reading = READINGS[operation.kind] as Reading<Operation['kind']>;
    const { runId, parentId } = places.getStore() ?? { runId: newId('run') };
    const started = performance.now();
    const span: Span = {
      ...{ id: newSpanId(), runId, parentId, kind: operation.kind, outcome: 'running' },
      ...reading.atStart(operation),
      start: performance.timeOrigin + started,
    };
    const finish = (end: Partial<Span>) =>
      reportShown({ ...span, outcome: 'ok', ...end, duration: performance.now() - started });

    reportShown(span);
    try {
      const end = await places.run({ runId, parentId: span.id }, () => next(operation, work));
      finish(reading.atEnd(end));
      return end;
    } catch (error) {
      finish({ outcome: 'error', error: faultOf(error) });
      throw error;
    }
  };
}
