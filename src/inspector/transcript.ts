import type { Progress } from './host/messages.js';
import type { Entry, EntryBody, Publish, Span, Update } from './protocol.js';

type CallEntry = Entry & { kind: 'call' };

/** What the page shows of the chat. No model reads it. */
export class Transcript {
  #entries: Entry[] = [];
  /** Of the latest turn, by the ids of its spans. */
  readonly #seen = new Map<string, { setbacks: number; call?: CallEntry }>();
  readonly #byKey = new Map<string, CallEntry>();

  constructor(private readonly publish: Publish) {}

  *snapshot(): Iterable<Update> {
    for (const entry of this.#entries) yield { type: 'entry', entry };
  }

  clear(): void {
    this.#entries = [];
    this.publish({ type: 'new_chat' });
  }

  startTurn(text: string): void {
    this.#seen.clear();
    this.#byKey.clear();
    this.add({ kind: 'user', text });
  }

  add<Body extends EntryBody>(body: Body): Body & { index: number } {
    const entry = { ...body, index: this.#entries.length };
    this.#entries.push(entry);
    this.publish({ type: 'entry', entry });
    return entry;
  }

  showProgress(progress: Progress): void {
    const last = this.#entries.at(-1);
    if (progress.type === 'text' && last?.kind === 'assistant') {
      last.text += progress.text;
      this.publish({ type: 'text', index: last.index, text: progress.text });
    } else if (progress.type === 'text' || progress.type === 'note') {
      this.add({ kind: progress.type === 'text' ? 'assistant' : 'note', text: progress.text });
    } else if (progress.type === 'tool_progress') {
      const call = this.#byKey.get(progress.key);
      if (call?.outcome === 'running') this.#change(call, { progress: progress.message });
    }
  }

  /** A call's row follows its spans, so the chat and the run's waterfall never disagree. */
  showSpan(span: Span): void {
    if (span.resumed) return;
    const { key, name, input = '', output: text, outcome, error, attachments, start, setbacks = [] } = span;
    const seen = this.#seen.get(span.id);
    for (const setback of setbacks.slice(seen?.setbacks)) this.add({ kind: 'note', text: `${setback}.` });
    // Anything but a call passes on the call that it is inside.
    const caller = this.#seen.get(span.parentId ?? '')?.call;
    let call = caller;
    if (span.kind === 'tool') {
      const earlier = this.#byKey.get(key);
      const state = { arguments: input, outcome, text, error, attachments, progress: undefined };
      call = seen?.call ?? (earlier?.outcome === 'paused' ? earlier : undefined);
      if (call) this.#change(call, state);
      else call = this.add({ kind: 'call', name, start, caller: caller?.index, ...state } as const);
      this.#byKey.set(key, call);
    }
    this.#seen.set(span.id, { setbacks: setbacks.length, call });
  }

  #change(entry: CallEntry, changes: Partial<CallEntry>): void {
    this.publish({ type: 'entry', entry: Object.assign(entry, changes) });
  }
}
