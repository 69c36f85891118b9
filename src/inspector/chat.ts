import { newId } from '../core/ids.js';
import { type Decision, type Message, ToolwrightError } from '../index.js';
import type { ChatInput, JobEnd, Progress } from './host/messages.js';
import type { LiveModule } from './live-module.js';
import type { Entry, EntryBody, Outcome, Publish, Update } from './protocol.js';

type CallEntry = Entry & { kind: 'call' };

/** The conversation: its history for the model, and its transcript for the page. */
export class Chat {
  #messages: Message[] = [];
  #entries: Entry[] = [];
  #runId = '';
  #running = false;
  #pause?: JobEnd['pause'];
  #decisions = new Map<string, Decision>();
  readonly #openCalls = new Map<string, CallEntry>();

  constructor(
    private readonly module: LiveModule,
    private readonly publish: Publish,
  ) {}

  *snapshot(): Iterable<Update> {
    for (const entry of this.#entries) yield { type: 'entry', entry };
    yield this.#status();
  }

  say(text: string): void {
    this.#assertIdle();
    // The history of a pause already has its calls as not approved.
    this.stop();
    this.#runId = newId('run');
    this.#messages = [...this.#messages, { role: 'user', content: text }];
    this.#add({ kind: 'user', text });
    this.#start({ messages: this.#messages });
  }

  /** Tells whether the approval was for a call of this chat. The run goes on once all are decided. */
  decide(id: string, decision: Decision): boolean {
    const pause = this.#pause;
    if (!pause || !this.#undecided().some((approval) => approval.id === id)) return false;
    this.#decisions.set(id, decision);
    if (this.#undecided().length > 0) this.publish(this.#status());
    else this.#start({ state: pause.state, decisions: Object.fromEntries(this.#decisions) });
    return true;
  }

  stop(): void {
    if (this.#running) this.module.cancel(this.#runId);
    else if (this.#pause) this.#end({});
  }

  clear(): void {
    this.#assertIdle();
    this.stop();
    this.#messages = [];
    this.#entries = [];
    this.#runId = '';
    this.publish({ type: 'new_chat' });
    this.publish(this.#status());
  }

  #assertIdle(): void {
    if (this.#running) throw new ToolwrightError('inspector_busy', 'The agent is still answering. Wait, or stop it.');
  }

  #undecided() {
    return this.#pause?.approvals.filter(({ id }) => !this.#decisions.has(id)) ?? [];
  }

  #status(): Update {
    return { type: 'chat', chat: { runId: this.#runId, running: this.#running, approvals: this.#undecided() } };
  }

  #start(input: ChatInput): void {
    this.#running = true;
    this.#pause = undefined;
    this.#markOpenCalls('running');
    this.publish(this.#status());
    this.module.start(
      this.#runId,
      { kind: 'chat', ...input },
      { onProgress: (progress) => this.#show(progress), onEnd: (end) => this.#end(end) },
    );
  }

  #end({ messages = this.#messages, pause, error }: JobEnd): void {
    this.#running = false;
    this.#messages = messages;
    this.#pause = pause;
    this.#decisions = new Map();
    this.#markOpenCalls(pause ? 'paused' : 'error');
    if (!pause) {
      this.#openCalls.clear();
      this.#add({ kind: 'end', runId: this.#runId, error });
    }
    this.publish(this.#status());
  }

  #show(progress: Progress): void {
    const last = this.#entries.at(-1);
    if (progress.type === 'text' && last?.kind === 'assistant') {
      last.text += progress.text;
      this.publish({ type: 'text', index: last.index, text: progress.text });
    } else if (progress.type === 'text' || progress.type === 'note') {
      this.#add({ kind: progress.type === 'text' ? 'assistant' : 'note', text: progress.text });
    } else if (progress.type === 'tool_call') {
      const { key, type, ...call } = progress;
      this.#openCalls.set(key, this.#add({ kind: 'call', ...call, outcome: 'running' } as const));
    } else if (progress.type === 'tool_progress') {
      this.#change(progress.key, { progress: progress.message });
    } else if (progress.type === 'tool_result') {
      this.#change(progress.key, { outcome: progress.ok ? 'ok' : 'error', text: progress.text, progress: undefined });
      this.#openCalls.delete(progress.key);
    }
  }

  #add<Body extends EntryBody>(body: Body): Body & { index: number } {
    const entry = { ...body, index: this.#entries.length };
    this.#entries.push(entry);
    this.publish({ type: 'entry', entry });
    return entry;
  }

  #change(key: string, changes: Partial<CallEntry>): void {
    const entry = this.#openCalls.get(key);
    if (entry) this.publish({ type: 'entry', entry: Object.assign(entry, changes) });
  }

  #markOpenCalls(outcome: Outcome): void {
    for (const key of this.#openCalls.keys()) this.#change(key, { outcome });
  }
}
