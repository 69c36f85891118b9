import type { ModelRequest } from '../core/model.js';

/** Whoever follows a streamed reply. */
export type StreamListener = Required<Pick<ModelRequest, 'onText'>> &
  Pick<ModelRequest, 'onReasoning' | 'onArguments' | 'onToolCall'>;

/** Passes a stream on to a request's listeners, and knows whether what they have heard rules out another attempt. */
export class Relay {
  /** Absent unless the request asks for a stream. */
  readonly listener: StreamListener | undefined;
  /** A `draft` can be taken back. Text has been shown as the answer, and a call may have started. */
  readonly #heard = { draft: false, final: false };

  constructor(private readonly request: ModelRequest) {
    const { onText, onReasoning, onArguments, onToolCall } = request;
    this.listener = onText && {
      onText: this.#pass(onText, request.isTextDraft ? 'draft' : 'final'),
      onReasoning: onReasoning && this.#pass(onReasoning, 'draft'),
      onArguments: onArguments && this.#pass(onArguments, 'draft'),
      onToolCall:
        onToolCall &&
        ((call) => {
          const isStarted = !request.signal?.aborted && onToolCall(call) !== false;
          this.#heard[isStarted ? 'final' : 'draft'] = true;
          return isStarted;
        }),
    };
  }

  get canRestart(): boolean {
    return !this.#heard.final && (!this.#heard.draft || this.request.onRestart !== undefined);
  }

  restart(): void {
    if (this.#heard.draft) this.request.onRestart?.('The reply broke off.');
    this.#heard.draft = false;
  }

  #pass<T>(listener: (value: T) => void, kind: 'draft' | 'final'): (value: T) => void {
    return (value) => {
      this.#heard[kind] = true;
      if (!this.request.signal?.aborted) listener(value);
    };
  }
}
