import type { Lease } from '../agent/index.js';
import type { StepEvent } from '../agent/loop/loop.js';
import { codeOf } from './errors.js';
import { standingOf, type Work } from './runner.js';
import type { StoredChat, Turn } from './stored-chat.js';

/** The model might refuse every later request that held such a question. */
const FAULTS_OF_QUESTION = [
  'model_context_exceeded',
  'model_request_refused',
  'model_refused',
  'unsupported_attachment',
];

/** A run stores nothing until the model has replied. This settles what becomes of the question of one that ends sooner. */
export class Reception {
  /** The run is past the point where it could come to nothing. */
  isAnswered = false;
  private hasPassedGuardrails = false;
  private isRead = false;

  constructor(
    private readonly chat: StoredChat,
    private readonly work: Work,
    private readonly lease: Lease<Turn>,
  ) {}

  note({ type }: Pick<StepEvent, 'type'>): void {
    if (type === 'step_start') this.hasPassedGuardrails = true;
    else this.isRead = true;
    if (type === 'step_end') this.isAnswered = true;
  }

  /** Keeps the question, since the next message may refer to it, or else puts back what it was to replace. */
  async settle(error: unknown): Promise<void> {
    const { chat, work, lease } = this;
    if (this.isAnswered || !('input' in work)) return;
    // Only the model can tell whether a file is readable.
    const isSound = this.hasPassedGuardrails && (this.isRead || !lease.value?.hasFiles);
    if (isSound && !FAULTS_OF_QUESTION.includes(codeOf(error))) {
      if ((await standingOf(chat, lease.value, [])).unstored) await chat.keep(work.input);
    } else if (work.replaced) {
      await work.replaced.claims.release();
      lease.value = work.replaced.turn ?? {};
    }
  }
}
