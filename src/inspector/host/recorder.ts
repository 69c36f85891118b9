import type { RunState } from '../../agent/loop/loop.js';
import { newId, newSpanId } from '../../core/ids.js';
import type { Operation, Operations, Tracer } from '../../tracing/index.js';
import { CHAT, type Prompt, promptOf } from '../cache/prompt.js';
import type { Span } from '../protocol.js';
import { faultOf, shown } from './fault.js';
import { workFollower } from './follow-work.js';
import { type Place, places } from './place.js';
import { READINGS, type Reading } from './readings.js';
import { RunCalls } from './run-calls.js';

type SpanStart = Pick<Span, 'kind' | 'name'> & Partial<Span>;

const now = () => performance.timeOrigin + performance.now();

/** The chat's messages are separate runs of one conversation. Any other run is its own, unless it names one. */
function conversationOf(operation: Operation, place: Place | undefined): string | undefined {
  if (operation.kind !== 'run') return place?.conversation;
  if (place && !place.span) return CHAT;
  return operation.conversationId ? `conversation ${operation.conversationId}` : operation.state.runId;
}

function spanIn({ runId, span: parent }: Place, start: SpanStart, idempotencyKey?: string): Span {
  // The root is one run through all its parts, whichever agent goes on with it.
  // A call that a tool makes has a new id each time that tool starts again.
  const own = (parent?.kind === 'tool' ? idempotencyKey : undefined) ?? start.callId ?? start.name;
  const key = parent ? `${parent.key}/${own}` : '';
  return { id: newSpanId(), key, runId, parentId: parent?.id, outcome: 'running', start: now(), ...start };
}

/**
 * Reports each span as it starts and as it ends, and leaves the application's own tracer working.
 *
 * @param catchUp Awaited before each step, so that the step is shown before it starts, and does not start after a Stop.
 */
export function recorder(
  report: (span: Span, prompt?: Prompt) => void,
  catchUp: () => unknown = () => undefined,
): (next: Tracer) => Tracer {
  const followWork = workFollower(catchUp);
  const reportShown = ({ input, output, ...span }: Span, prompt?: Prompt) =>
    report({ ...span, input: input && shown(input), output: output && shown(output) }, prompt);

  return (next) => async (operation, work) => {
    const given: Operation = operation;
    const reading = READINGS[given.kind] as Reading<Operation['kind']>;
    const outer = places.getStore() ?? { runId: newId('run'), working: new Map<string, Promise<unknown>>() };
    const { runId, working, calls } = outer;
    const asked = given.kind === 'model' ? given : undefined;
    await catchUp();

    const span = spanIn(
      outer,
      { kind: given.kind, ...reading.atStart(given) },
      given.kind === 'tool' ? given.idempotencyKey : undefined,
    );
    const amend = (changes: Partial<Span>, prompt?: Prompt) => reportShown(Object.assign(span, changes), prompt);
    const finish = (end: Partial<Span>, prompt?: Prompt) =>
      amend(
        { outcome: 'ok', ...end, steps: asked?.bill.steps, duration: now() - span.start - (place.held ?? 0) },
        prompt,
      );
    const place: Place = { runId, working, span, amend, conversation: conversationOf(given, places.getStore()) };
    const isTurn = asked && !span.purpose;
    if (isTurn) calls?.beforeRequest(asked.request.messages);
    if (given.kind === 'tool') {
      followWork(given.tool);
      calls?.started(given.callId, span.start);
    } else if (given.kind === 'run') {
      place.calls = new RunCalls(given.state as RunState, span.start, (call) =>
        reportShown(spanIn(place, { kind: 'tool', duration: 0, ...call })),
      );
    }

    reportShown(span);
    try {
      const end = await places.run(place, () => next(operation, work));
      if (isTurn && calls) calls.askedAt = now();
      if (place.calls) {
        const { status, state } = end as Operations['run']['end'];
        await catchUp();
        place.calls.atEnd(status, state as RunState);
      }
      const ending = reading.atEnd(end);
      const lingering =
        ending.outcome === 'stopped' && (place.calls ? [...working.values()] : [Promise.resolve(working.get(span.id))]);
      const stop = () => finish(span.outcome === 'skipped' ? { ...ending, outcome: 'skipped' } : ending);
      if (lingering) void Promise.allSettled(lingering).then(stop);
      else finish(ending, isTurn && place.conversation ? promptOf(asked, place.conversation) : undefined);
      return end;
    } catch (error) {
      finish(asked?.request.signal?.aborted ? { outcome: 'stopped' } : { outcome: 'error', error: faultOf(error) });
      throw error;
    }
  };
}
