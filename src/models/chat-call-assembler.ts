import type { JsonObject } from '../core/json.js';
import { argumentsText } from './calls.js';
import { callExtras, readCall, type WireCall } from './chat-reply.js';
import { mergeDelta } from './merge-delta.js';
import type { StreamListener } from './relay.js';

/** A call's arguments so far. It follows their nesting, to know where they end without parsing them again and again. */
class Draft {
  text = '';
  /** The end of the text, which no listener has had. */
  unheard = '';
  closed = false;
  readonly extras: JsonObject = {};
  /** A header came again after the arguments closed, so any further arguments belong to a new call. */
  restarted = false;
  #depth = 0;
  #inString = false;
  #escaped = false;

  constructor(
    readonly index: number | undefined,
    public id: string,
    public name: string,
  ) {}

  /** Servers send `{}` as a placeholder, and in place of arguments that were cut off. */
  get isEmpty(): boolean {
    return this.text === '{}';
  }

  add(piece: string): void {
    if (this.isEmpty && piece.trim()) [this.text, this.unheard, this.closed] = ['', '', false];
    this.text += piece;
    this.unheard += piece;
    for (let i = 0; i < piece.length && !this.closed; i++) {
      const char = piece[i];
      if (this.#escaped) this.#escaped = false;
      else if (this.#inString) [this.#escaped, this.#inString] = [char === '\\', char !== '"'];
      else if (char === '"') this.#inString = true;
      else if (char === '{') this.#depth++;
      else if (char === '}') this.closed = --this.#depth === 0;
    }
  }

  toWire(): WireCall {
    const called = { ...(this.extras.function as JsonObject | undefined), name: this.name, arguments: this.text };
    return { ...this.extras, id: this.id, function: called };
  }
}

/** Sorts streamed fragments into calls. Neither `index` nor `id` can be trusted alone: each may be missing or repeated. */
export class CallAssembler {
  readonly #drafts: Draft[] = [];
  #announced = 0;

  constructor(private readonly listener: StreamListener) {}

  push(fragment: WireCall): void {
    const piece = argumentsText(fragment.function?.arguments);
    const draft = this.#draftFor(fragment.index ?? undefined, fragment.id ?? '', fragment.function?.name ?? '', piece);
    const extras = callExtras(fragment);
    if (extras) mergeDelta(draft.extras, extras);
    if (draft.name && !draft.isEmpty) this.#relay(draft);
    this.#announce();
  }

  end(): WireCall[] {
    for (const draft of this.#drafts) this.#relay(draft);
    return this.#drafts.map((draft) => draft.toWire());
  }

  #draftFor(index: number | undefined, id: string, name: string, piece: string): Draft {
    const inSlot = (draft: Draft) => index === undefined || draft.index === index;
    let draft = this.#drafts.findLast((other) => inSlot(other) && (!id || !other.id || other.id === id));
    if (!name) draft ??= this.#drafts.findLast(inSlot);

    const otherTool = name && draft?.name && name !== draft.name;
    if (draft?.closed) {
      const sameCall = !otherTool && id !== '' && id === draft.id;
      // Some servers repeat a finished call whole, and it must not run twice.
      if (sameCall && piece === draft.text) return draft;
      if (name && !(sameCall && draft.isEmpty)) draft.restarted = true;
    }
    if (!draft || otherTool || (draft.restarted && piece.trim())) {
      draft = new Draft(index, id, name || (draft?.name ?? ''));
      this.#drafts.push(draft);
    }
    draft.id ||= id;
    draft.name ||= name;
    draft.add(piece);
    return draft;
  }

  #relay(draft: Draft): void {
    if (draft.unheard) this.listener.onArguments?.({ callId: draft.id, name: draft.name, text: draft.unheard });
    draft.unheard = '';
  }

  #announce(): void {
    const { onToolCall } = this.listener;
    if (!onToolCall) return;
    for (let draft; (draft = this.#drafts[this.#announced]); this.#announced++) {
      if (!draft.closed || !draft.name || (draft.isEmpty && draft === this.#drafts.at(-1))) return;
      this.#relay(draft);
      onToolCall(readCall(draft.toWire()));
    }
  }
}
