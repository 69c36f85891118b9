import { ToolwrightError } from '../../core/errors.js';
import type { ModelWrapper } from '../run.js';

/** How often in a row a model is asked again for a turn that it got wrong. */
export const MAX_RETRIES = 2;

const CUT_OFF = {
  content:
    'Error: Your reply was cut off at the token limit, so this call did not run. Send it again, shorter or in parts.',
  isError: true,
};

/** A reply that was cut off or declined never passes for a whole one. */
export const cutOffReplies: ModelWrapper = async (step, next) => {
  const reply = await next(step);
  const { finishReason, slots = [] } = reply;
  if (finishReason === 'refusal') {
    const error = new ToolwrightError(
      'model_refused',
      'The model declined to answer. Its words, if any, end error.messages.',
    );
    return { ...reply, error };
  }
  if (finishReason !== 'length') return reply;

  // The last call may look whole, even as {}, and still lack what the model was about to write.
  const marked = slots.map((slot, index) => (index === slots.length - 1 ? { ...slot, result: CUT_OFF } : slot));
  if (slots.length > 0 && step.state.retries < MAX_RETRIES) return { ...reply, slots: marked, retry: true };
  const error = new ToolwrightError(
    'output_truncated',
    "The model's reply was cut off at its token limit. Raise modelSettings.maxTokens.",
  );
  return { ...reply, slots: marked, error };
};
