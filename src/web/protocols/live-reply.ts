import type { Citation } from '../../core/message.js';
import type { ChatCall, ChatEvent, ChatMessage, ChatStep, ReplyStatus } from '../protocol.js';

export type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

const emptyStep = (): ChatStep => ({ reasoning: '', text: '', citations: [], calls: [] });

export const isBlank = ({ reasoning, text, calls }: ChatStep): boolean => !reasoning && !text && calls.length === 0;

/** A run tells its citations when it ends, so they follow the whole reply, once that is complete. */
export const sourcesOf = (steps: ChatStep[], status: ReplyStatus): Citation[] =>
  status === 'completed' ? steps.flatMap(({ citations }) => citations) : [];

/** A reply as far as it has been streamed, in the shape that it has after a reload. */
export class LiveReply {
  readonly id: string;
  readonly before: ChatMessage[];
  readonly steps: ChatStep[];
  /** The calls whose arguments have been shown, and that the model has not yet made, by id. */
  readonly drafts = new Map<string, { name: string; text: string }>();
  /** The calls that waited for a result from the page when this response began, with any earlier problem. */
  readonly offered = new Map<string, string | undefined>();
  step: ChatStep;
  #usedIds?: Set<string>;
  #holdsDrafts = false;

  constructor({ replyId, earlier, before = [] }: EventOf<'start'>) {
    this.id = replyId;
    this.before = before;
    this.steps = earlier.filter((step) => !isBlank(step)).map(copyOf);
    if (this.steps.length === 0) this.steps.push(emptyStep());
    this.step = this.steps.at(-1) as ChatStep;
    for (const call of this.step.calls) {
      if (call.waiting?.kind === 'external') this.offered.set(call.callId, call.waiting.problem);
      delete call.waiting;
    }
  }

  get index(): number {
    return this.steps.length - 1;
  }

  /** Why a result was refused twice running. A page that answers by itself would go on giving it for ever. */
  get impasse(): string | undefined {
    return this.step.calls.find(({ callId, waiting }) => waiting?.problem && this.offered.get(callId))?.waiting
      ?.problem;
  }

  /** A step that was withdrawn, or that gave nothing, leaves its place to the next. */
  nextStep(): void {
    if (!isBlank(this.step)) this.steps.push((this.step = emptyStep()));
    for (const { callId } of this.steps.at(-2)?.calls ?? []) this.#usedIds?.add(callId);
    this.#holdsDrafts = false;
  }

  /** A model's turn that was cut short is not stored. */
  isLostBy({ status }: EventOf<'end'>): boolean {
    return (status === 'failed' || status === 'interrupted') && this.step.calls.length === 0;
  }

  withdraw(): void {
    Object.assign(this.step, emptyStep());
    this.drafts.clear();
    this.#holdsDrafts = false;
  }

  /**
   * Tells if the arguments may be shown before their call. The run replaces an id that is empty or used, and no client
   * can rename a call, so such a call is shown once it is whole. So are those after it, to keep their order.
   */
  addToDraft({ callId, name, text }: EventOf<'arguments'>): boolean {
    const draft = this.drafts.get(callId);
    if (draft?.name === name) {
      draft.text += text;
      return true;
    }
    this.#usedIds ??= new Set(
      [...this.before.flatMap((message) => (message.role === 'user' ? [] : message.steps)), ...this.steps].flatMap(
        ({ calls }) => calls.map((call) => call.callId),
      ),
    );
    this.#holdsDrafts ||= !callId || this.drafts.has(callId) || this.#usedIds.has(callId);
    if (!this.#holdsDrafts) this.drafts.set(callId, { name, text });
    return !this.#holdsDrafts;
  }

  find(callId: string): ChatCall | undefined {
    return this.step.calls.find((call) => call.callId === callId);
  }

  /** Gives this step's record of the call, which is made if it is new. */
  note({ callId, name, input, parentId }: ChatCall): ChatCall {
    this.drafts.delete(callId);
    const known = this.find(callId);
    if (known) return Object.assign(known, { input });
    const call = { callId, name, input, ...(parentId !== undefined && { parentId }) };
    this.step.calls.push(call);
    return call;
  }
}

function copyOf(step: ChatStep): ChatStep {
  return { ...step, citations: [...step.citations], calls: step.calls.map((call) => ({ ...call })) };
}

/**
 * The waiting calls that the page is asked about. Nothing overtakes an approval, so a result for a call behind one
 * would be asked for again, and the page would run its tool twice.
 */
export function askedOf(calls: ChatCall[]): ChatCall[] {
  const rootOf = (call: ChatCall): ChatCall => {
    const parent = calls.find((other) => other !== call && other.callId === call.parentId);
    return parent ? rootOf(parent) : call;
  };
  const waiting = calls.filter((call) => call.waiting && !call.outcome);
  const placeOf = (call: ChatCall) => calls.indexOf(rootOf(call));
  const barrier = Math.min(...waiting.filter((call) => call.waiting?.kind === 'approval').map(placeOf));
  return waiting.filter((call) => call.waiting?.kind === 'approval' || placeOf(call) <= barrier);
}
