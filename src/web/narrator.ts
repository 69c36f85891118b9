import { isDeepStrictEqual } from 'node:util';
import type { StepEvent } from '../agent/loop/loop.js';
import { redact } from '../core/secrets.js';
import { FAILED, inputOf, outcomeOf, withoutEdits, type Result } from './outcome.js';
import type { CallOutcome, ChatCall, ChatEvent, ChatMessage, ChatStep } from './protocol.js';
import { nestedCall } from './view.js';

const UNKNOWN: CallOutcome = { status: 'error', error: 'How this call ended is not on record. It may have run.' };

export type End = Extract<ChatEvent, { type: 'end' }>;

/** A reply as it stood when a run began. */
export interface Opening {
  replyId: string;
  /** The chat up to it, with its question. */
  before: ChatMessage[];
  steps: ChatStep[];
}

const announcement = ({ callId, name, input, parentId }: ChatCall): ChatEvent => ({
  type: 'call',
  callId,
  name,
  input,
  ...(parentId !== undefined && { parentId }),
});

/** The events that give a page these steps. */
function* retold(steps: readonly ChatStep[]): Generator<ChatEvent> {
  for (const { reasoning, text, citations, calls } of steps) {
    yield { type: 'step' };
    if (reasoning) yield { type: 'reasoning', text: reasoning };
    if (text) yield { type: 'text', text };
    for (const citation of citations) yield { type: 'citation', citation };
    yield* calls.map(announcement);
    for (const { callId, name, outcome } of calls) if (outcome) yield { type: 'outcome', callId, name, outcome };
  }
}

/** @param onPage As much of the reply so far as the page has. It is told the rest first. */
export const started = (opening: Opening, onPage: ChatStep[]): ChatEvent[] => [
  { type: 'start', replyId: opening.replyId, before: opening.before, earlier: onPage },
  ...new Narrator({ ...opening, steps: onPage }).outcomesIn(opening.steps),
  ...retold(opening.steps.slice(onPage.length)),
];

/** Picks from a run's events what a page may be told. Of an agent inside a call, that is only the calls that wait. */
export class Narrator<Reported extends { ok: boolean; text: string }> {
  /** The calls that the page knows of, and has no outcome for. */
  private readonly open = new Map<string, ChatCall>();
  private readonly known = new Set<string>();

  constructor(
    private readonly opening: Opening,
    /** A result as it is stored. */
    private readonly storedFormOf: (result: Reported) => Omit<Result, 'name'> = ({ ok, text }) => ({
      content: text,
      isError: !ok,
    }),
  ) {
    for (const call of opening.steps.flatMap(({ calls }) => calls)) {
      this.known.add(call.callId);
      if (!call.outcome) this.open.set(call.callId, call);
    }
  }

  tell(event: StepEvent<Reported>): ChatEvent[] {
    switch (event.type) {
      case 'text':
      case 'reasoning':
        return [{ type: event.type, text: event.text }];
      case 'step_start':
        return [{ type: 'step' }];
      case 'retry':
        return [{ type: 'retry' }];
      case 'tool_arguments':
        return [{ type: 'arguments', callId: event.callId, name: event.name, text: event.text }];
      case 'tool_call':
        return this.announce({ callId: event.callId, name: event.name, input: inputOf(event.arguments) });
      case 'tool_progress':
        return [{ type: 'progress', callId: event.callId, name: event.name, message: redact(event.message) }];
      case 'tool_result': {
        const { callId, name, text, nested = [] } = event;
        const { edit } = withoutEdits({ name, content: text });
        return [
          ...nested.flatMap((result) => this.update(nestedCall(result, callId))),
          ...(edit === undefined ? [] : [announcement({ callId, name, input: edit })]),
          ...this.settle(callId, outcomeOf({ name, ...this.storedFormOf(event) })),
        ];
      }
      case 'handoff':
        return [{ type: 'handoff', from: event.from, to: event.to }];
      case 'nested':
      case 'step_end':
        return [];
    }
  }

  /** Brings the page level with the stored steps, which also have the calls that were never made, and those that wait. */
  end(steps: readonly ChatStep[], end: End): ChatEvent[] {
    const events: ChatEvent[] = [];
    for (const { citations } of steps.slice(this.opening.steps.length)) {
      events.push(...citations.map((citation) => ({ type: 'citation', citation }) as const));
    }
    const last = steps.at(-1)?.calls ?? [];
    events.push(...last.flatMap((call) => this.announce(call)));
    events.push(...this.outcomesIn(steps));
    for (const [callId, { parentId }] of this.open) {
      const isGone = !last.some((call) => call.callId === callId);
      if (isGone) events.push(...this.settle(callId, parentId === undefined ? FAILED : UNKNOWN));
    }
    for (const { callId, name, input, waiting } of last) {
      if (waiting) events.push({ type: 'waiting', callId, name, input, waiting });
    }
    return [...events, end];
  }

  /** Those that the page lacks. */
  outcomesIn(steps: readonly ChatStep[]): ChatEvent[] {
    const calls = steps.flatMap((step) => step.calls).filter(({ callId, outcome }) => outcome && this.open.has(callId));
    return calls.flatMap((call) => this.update(call));
  }

  /** Tells of a call that has ended, with the arguments that it ran with. */
  private update(call: ChatCall): ChatEvent[] {
    const shown = this.open.get(call.callId);
    const isEdited = shown && !isDeepStrictEqual(shown.input, call.input);
    return [...(isEdited ? [announcement(call)] : this.announce(call)), ...this.settle(call.callId, call.outcome)];
  }

  private announce(call: ChatCall): ChatEvent[] {
    if (this.known.has(call.callId)) return [];
    this.known.add(call.callId);
    this.open.set(call.callId, call);
    return [announcement(call)];
  }

  private settle(callId: string, outcome: CallOutcome | undefined): ChatEvent[] {
    const call = this.open.get(callId);
    if (!call || !outcome) return [];
    this.open.delete(callId);
    return [{ type: 'outcome', callId, name: call.name, outcome }];
  }
}

export const innermost = <Result>(event: StepEvent<Result>): StepEvent<Result> =>
  event.type === 'nested' ? innermost(event.event) : event;
