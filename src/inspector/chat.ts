import { newId } from '../core/ids.js';
import { type Conversation, type ConversationStore, type Decision, ToolwrightError } from '../index.js';
import type { ChatInput, JobEnd, Progress } from './host/messages.js';
import type { LiveModule } from './live-module.js';
import type { Approval, Publish, Span, Update } from './protocol.js';
import type { RunLog } from './run-log.js';
import { Transcript } from './transcript.js';

/** The chat's turns. Its history and its pauses are those of a stored conversation, which only the agent's runs write. */
export class Chat {
  readonly #transcript: Transcript;
  #conversation: Conversation;
  #runId = '';
  #phase: 'idle' | 'running' | 'stopping' = 'idle';
  #inControl?: string;
  #waiting: Approval[] = [];
  #decisions: Record<string, Decision> = {};

  constructor(
    private readonly module: LiveModule,
    private readonly store: ConversationStore,
    private readonly runs: RunLog,
    private readonly publish: Publish,
  ) {
    this.#transcript = new Transcript(publish);
    this.#conversation = store.conversation(newId('chat'));
  }

  *snapshot(): Iterable<Update> {
    yield* this.#transcript.snapshot();
    yield this.#status();
  }

  see(span: Span): void {
    if (span.runId === this.#runId) this.#transcript.showSpan(span);
  }

  say(text: string): void {
    this.#assertIdle();
    this.stop();
    this.#runId = newId('run');
    this.#transcript.startTurn(text);
    this.#start({ text });
  }

  /** The call of this chat that waits under this id, if any. */
  waiting(id: string): Approval | undefined {
    return this.#waiting.find((call) => call.id === id);
  }

  /** The run goes on once all calls are decided. */
  decide(id: string, decision: Decision): void {
    this.#decisions[id] = decision;
    this.#waiting = this.#waiting.filter((call) => call.id !== id);
    if (this.#waiting.length > 0) this.publish(this.#status());
    else this.#start({ decisions: this.#decisions });
  }

  stop(): void {
    if (this.#phase === 'running') {
      this.#phase = 'stopping';
      this.publish(this.#status());
      this.module.cancel(this.#runId);
    } else if (this.#waiting.length > 0) {
      // The stored pause reads as not run, and the next question closes it.
      this.#settle([], { error: { code: 'cancelled', message: 'The calls that waited were dropped.' } });
    }
  }

  clear(): void {
    this.#assertIdle();
    this.stop();
    void this.#conversation.delete();
    this.#conversation = this.store.conversation(newId('chat'));
    this.#runId = '';
    this.#inControl = undefined;
    this.runs.cache.forgetChat();
    this.#transcript.clear();
    this.publish(this.#status());
  }

  #assertIdle(): void {
    if (this.#phase === 'idle') return;
    throw new ToolwrightError('inspector_busy', 'The agent is still answering. Wait, or stop it.');
  }

  #status(): Update {
    const [running, stopping] = [this.#phase !== 'idle', this.#phase === 'stopping'];
    return {
      type: 'chat',
      chat: { runId: this.#runId, running, stopping, inControl: this.#inControl, approvals: this.#waiting },
    };
  }

  #start(input: ChatInput): void {
    this.#phase = 'running';
    this.publish(this.#status());
    this.module.start(
      this.#runId,
      { kind: 'chat', conversationId: this.#conversation.id, ...input },
      { onProgress: (progress) => this.#show(progress), onEnd: (end) => void this.#end(input, end) },
    );
  }

  #show(progress: Progress): void {
    this.#transcript.showProgress(progress);
    if (progress.type !== 'note' || !progress.inControl) return;
    this.#inControl = progress.inControl;
    this.publish(this.#status());
  }

  /** A resumption that failed before it began has left its pause in the store, to be decided again. */
  async #end(input: ChatInput, end: JobEnd): Promise<void> {
    const mayWait = this.#phase === 'running' && (!end.error || 'decisions' in input);
    const pause = mayWait ? await this.#conversation.paused() : undefined;
    this.#settle(pause?.pending ?? [], end);
  }

  #settle(waiting: Approval[], { error }: JobEnd): void {
    this.#phase = 'idle';
    this.#waiting = waiting;
    this.#decisions = {};
    if (waiting.length === 0) this.runs.dropPauses(this.#runId);
    if (waiting.length === 0 || error) this.#transcript.add({ kind: 'end', runId: this.#runId, error });
    this.publish(this.#status());
  }
}
