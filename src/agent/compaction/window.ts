import { ToolwrightError } from '../../core/errors.js';
import type { Compaction } from '../../core/message.js';
import type { Model, ModelRequest } from '../../core/model.js';
import type { StepUsage } from '../../core/usage.js';
import { estimateMessages, estimateRequest } from '../estimate.js';

/** The share of the window at which the prompt is compacted. The rest is for the reply, and for a wrong estimate. */
const FULL = 0.75;
/** After a refusal, the window is taken to be at least this much smaller than the refused prompt. */
const BELOW_REFUSED = 0.85;

/** What an overflow error may say. */
interface Overflow extends ToolwrightError {
  contextWindow?: number;
  promptTokens?: number;
}

export const isOverflow = (error: unknown): error is Overflow =>
  error instanceof ToolwrightError && error.code === 'model_context_exceeded';

/** What is known, during one turn, of how much its model can read. All sizes are in estimated tokens. */
export class Window {
  /** The latest request, as it was about to be sent. */
  private sent?: { model: Model; request: ModelRequest };
  private watches = true;

  /** @param scale How many tokens the provider counts for an estimated one. */
  constructor(
    private readonly given: number | undefined,
    public learnt: Compaction['window'],
    private readonly scale = 1,
  ) {}

  /** Stops a request that would fill the window, as a provider would a larger one. It does so once. */
  readonly check = (model: Model, request: ModelRequest): void => {
    this.sent = { model, request };
    if (!this.watches || this.size() === Infinity) return;
    if (estimateMessages(request.messages) <= this.room(request.messages)) return;
    throw new ToolwrightError('model_context_exceeded', 'The prompt would fill the window.', { cause: this });
  };

  /** Takes in an overflow, and says whether it came from the provider. */
  learnFrom({ cause, contextWindow, promptTokens }: Overflow): boolean {
    this.watches = false;
    if (cause === this || !this.sent) return false;
    const { model, request } = this.sent;
    const refused = estimateRequest(request);
    const stated = contextWindow && (promptTokens ? (contextWindow * refused) / promptTokens : contextWindow);
    const size = Math.min(
      this.size(),
      stated ?? Infinity,
      stated && stated < refused ? Infinity : refused * BELOW_REFUSED,
    );
    this.learnt = { model: this.keyOf(model), size: Math.floor(size) };
    return true;
  }

  /** What `messages` may take, beside all else that the latest request held. */
  room(messages: ModelRequest['messages']): number {
    if (!this.sent) return Infinity;
    const { request } = this.sent;
    const size = this.size();
    const others = estimateRequest(request) - estimateMessages(messages);
    const full = Math.min(size * FULL, size - Math.min(request.settings.maxTokens ?? 0, size / 2));
    // Instructions and tools may be most of the window, and cannot be compacted.
    return Math.max(full - others, (size - others) / 2, size / 20);
  }

  /** The scale that the provider's count shows, where it matters. */
  scaleFrom(step: StepUsage | undefined): number | undefined {
    if (!this.sent || !step?.inputTokens || !this.statedFor(this.sent.model)) return undefined;
    const estimate = estimateRequest(this.sent.request);
    const scale = Math.min(Math.max(step.inputTokens / estimate, 0.7), 2.5);
    // In a short prompt, the provider's own additions would count for too much.
    return estimate < 1000 ? undefined : Math.round(scale * 100) / 100;
  }

  private statedFor(model: Model): number | undefined {
    return this.given ?? model.contextWindow;
  }

  /** What was learnt of one model, or under one setting, says nothing of another. */
  private keyOf(model: Model): string {
    return [model.provider, model.name, this.statedFor(model)].join(' ').trimEnd();
  }

  private size(): number {
    if (!this.sent) return Infinity;
    const { model } = this.sent;
    const stated = (this.statedFor(model) ?? Infinity) / this.scale;
    if (!this.learnt) return stated;
    return this.learnt.model === this.keyOf(model) ? Math.min(stated, this.learnt.size) : stated;
  }
}
