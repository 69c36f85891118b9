import type { Model, ModelRequest } from '../../core/model.js';
import type { StepUsage, TokenCounts } from '../../core/usage.js';
import { estimateRequest, estimateText } from '../estimate.js';

/** A request that has been sent, and what has been heard of the attempt under way. */
export class Sent {
  /** Its attempts that have ended. */
  readonly steps: StepUsage[] = [];
  counts: TokenCounts | undefined;
  text = '';

  constructor(
    readonly model: Model,
    readonly request: ModelRequest,
  ) {}

  /** A stream that is cut short lacks its final counts, so its length is all there is to go by. */
  listenedTo(): ModelRequest {
    const { onText, onReasoning, onArguments } = this.request;
    if (!onText) return this.request;
    const noting =
      <T extends string | { text: string }>(listener: (piece: T) => void) =>
      (piece: T) => {
        this.text += typeof piece === 'string' ? piece : piece.text;
        listener(piece);
      };
    return {
      ...this.request,
      onText: noting(onText),
      onReasoning: onReasoning && noting(onReasoning),
      onArguments: onArguments && noting(onArguments),
    };
  }

  /** What the attempt seems to have spent beyond its counts. Running counts of the output may lag far behind. */
  uncounted(): StepUsage['estimate'] {
    const { inputTokens: input = 0, outputTokens: output = 0 } = this.counts ?? {};
    const written = estimateText(this.text);
    const inputTokens = input > 0 ? 0 : estimateRequest(this.request);
    const outputTokens = output >= written / 2 ? 0 : written - output;
    return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
  }
}
