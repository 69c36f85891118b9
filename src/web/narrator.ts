import type { StepEvent } from '../agent/loop/loop.js';
import { redact } from '../core/secrets.js';
import { FAILED, inputOf, outcomeOf, withoutEdits, type Result } from './outcome.js';
import type { CallOutcome, ChatCall, ChatEvent, ChatMessage, ChatStep } from './protocol.js';

export type End = Extract<ChatEvent, { type: 'end' }>;

/** A reply as it stood when a run began. */
export interface Opening {
  replyId: string;
  /** The chat up to it, with its question. */
  before: ChatMessage[];
  steps: ChatStep[];
  /** The calls that the page has just refused. */
  refused: string[];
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
  private readonly open = new Map<string, Pick<ChatCall, 'name' | 'parentId'>>();
  private readonly known = new Set<string>();
  private readonly failedInside = new Set<string>();

  constructor(
    private readonly opening: Opening,
    /** A result as it is stored. One that cannot be told from its event is told at the end. */
    private readonly storedFormOf: (result: Reported) => Omit<Result, 'name'> | undefined = () => undefined,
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
        const { callId, name, text } = event;
        const stored = this.storedFormOf(event);
        const { edit } = withoutEdits({ name, content: text });
        const asItRan = edit === undefined ? [] : [announcement({ callId, name, input: edit })];
        return stored ? [...asItRan, ...this.settle(callId, outcomeOf({ name, ...stored }))] : asItRan;
      }
      case 'handoff':
        return [{ type: 'handoff', from: event.from, to: event.to }];
      case 'nested': {
        const inner = innermost(event);
        if (inner.type === 'tool_result' && !inner.ok) this.failedInside.add(inner.name);
        return [];
      }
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
      if (isGone) events.push(...this.settle(callId, parentId === undefined ? FAILED : this.inside(callId, true)));
    }
    for (const { callId, name, input, waiting } of last) {
      if (waiting) events.push({ type: 'waiting', callId, name, input, waiting });
    }
    return [...events, end];
  }

  /** Those that the page lacks. */
  outcomesIn(steps: readonly ChatStep[]): ChatEvent[] {
    return steps
      .flatMap(({ calls }) => calls)
      .flatMap(({ callId, outcome }) => (outcome ? this.settle(callId, outcome) : []));
  }

  private announce(call: ChatCall): ChatEvent[] {
    if (this.known.has(call.callId)) return [];
    this.known.add(call.callId);
    this.open.set(call.callId, call);
    return [announcement(call)];
  }

  private settle(callId: string, outcome: CallOutcome): ChatEvent[] {
    const call = this.open.get(callId);
    if (!call) return [];
    const nested = [...this.open].filter(([, { parentId }]) => parentId === callId);
    const inside = nested.flatMap(([id]) => this.settle(id, this.inside(id, outcome.status === 'ok')));
    this.open.delete(callId);
    return [...inside, { type: 'outcome', callId, name: call.name, outcome }];
  }

  /** The result of a nested call is for the agent or the tool that made it, so the page learns only how it ended. */
  private inside(callId: string, isParentWell: boolean): CallOutcome {
    if (this.opening.refused.includes(callId)) return { status: 'denied' };
    const hasFailed = !isParentWell || this.failedInside.has(this.open.get(callId)?.name ?? '');
    return hasFailed ? FAILED : { status: 'ok', value: null };
  }
}

export const innermost = <Result>(event: StepEvent<Result>): StepEvent<Result> =>
  event.type === 'nested' ? innermost(event.event) : event;
