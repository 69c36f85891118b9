import { AsyncLocalStorage } from 'node:async_hooks';
import { newId, newSpanId } from '../../core/ids.js';
import { type Message, toJson } from '../../index.js';
import type { Operation, Operations, Tracer } from '../../tracing/index.js';
import { CHAT, type Prompt, promptOf, textOf } from '../cache/prompt.js';
import type { Span } from '../protocol.js';
import { faultOf, shown } from './fault.js';

interface Reading<Kind extends keyof Operations> {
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
    atStart: ({ model, request, purpose, fallbackFor }) => ({
      name: model.name,
      input: newInput(request.messages, request.instructions),
      toolCount: request.tools.length,
      // Every turn has a cache key.
      purpose: purpose ?? (request.cacheKey ? undefined : 'side request'),
      fallbackFor,
    }),
    atEnd: ({ message }) => ({ output: textOf(message) }),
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

interface Place {
  runId: string;
  parentId?: string;
  conversation?: string;
}

const places = new AsyncLocalStorage<Place>();

/** The chat's messages are separate runs of one conversation. Any other run is its own, unless it names one. */
function conversationOf(operation: Operation, place: Place | undefined): string | undefined {
  if (operation.kind !== 'run') return place?.conversation;
  if (place && !place.parentId) return CHAT;
  return operation.conversationId ? `conversation ${operation.conversationId}` : operation.state.runId;
}

const requestOf = (operation: Operation) => (operation.kind === 'model' ? operation : undefined);

/** Gives the spans of `work` this run id. A span outside any run starts a run of its own. */
export const inRun = <T>(runId: string, work: () => T): T => places.run({ runId }, work);

/** Reports each span as it starts and as it ends, and leaves the application's own tracer working. */
export function recording(next: Tracer, report: (span: Span, prompt?: Prompt) => void): Tracer {
  const reportShown = ({ input, output, ...span }: Span, prompt?: Prompt) =>
    report({ ...span, input: input && shown(input), output: output && shown(output) }, prompt);

  return async (operation, work) => {
    const reading = READINGS[operation.kind] as Reading<Operation['kind']>;
    const place = places.getStore();
    const { runId, parentId }: Place = place ?? { runId: newId('run') };
    const conversation = conversationOf(operation, place);
    const asked = requestOf(operation);
    const started = performance.now();
    const span: Span = {
      ...{ id: newSpanId(), runId, parentId, kind: operation.kind, outcome: 'running' },
      ...reading.atStart(operation),
      start: performance.timeOrigin + started,
    };
    const finish = (end: Partial<Span>, prompt?: Prompt) =>
      reportShown(
        { ...span, outcome: 'ok', ...end, steps: asked?.bill.steps, duration: performance.now() - started },
        prompt,
      );

    reportShown(span);
    try {
      const end = await places.run({ runId, parentId: span.id, conversation }, () => next(operation, work));
      finish(reading.atEnd(end), asked && conversation && !span.purpose ? promptOf(asked, conversation) : undefined);
      return end;
    } catch (error) {
      finish({ outcome: 'error', error: faultOf(error) });
      throw error;
    }
  };
}
