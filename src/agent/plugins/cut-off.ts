import { ToolwrightError } from '../../core/errors.js';
import { errorResult } from '../loop/loop.js';
import type { Plugin } from '../plugin.js';

/** How often in a row a model is asked again for a turn that it got wrong. */
export const MAX_RETRIES = 2;

const CUT_OFF = errorResult(
  'Your reply was cut off at the token limit, so this call did not run. Send it again, shorter or in parts.',
);

/** A reply that was cut off or declined never passes for a whole one. */
export const cutOffReplies: Plugin<{ retries: number }> = {
  name: 'cut-off',
  model: (step, next, own) =>
    next(step).then((reply) => {
      if (reply.finishReason === 'refusal') {
        const message = 'The model declined to answer. Its words, if any, end error.messages.';
        return { ...reply, error: new ToolwrightError('model_refused', message) };
      }
      if (reply.finishReason !== 'length') {
        if (own.retries) own.retries = 0;
        return reply;
      }

      // The last call may look whole, even as {}, and still lack what the model was about to write.
      const calls = reply.message?.toolCalls ?? [];
      const answered = calls.map((_call, index) => (index === calls.length - 1 ? CUT_OFF : reply.answered?.[index]));
      own.retries = (own.retries ?? 0) + 1;
      if (calls.length > 0 && own.retries <= MAX_RETRIES) return { ...reply, answered };
      own.retries = 0;
      const message = "The model's reply was cut off at its token limit. Raise modelSettings.maxTokens.";
      return { ...reply, answered, error: new ToolwrightError('output_truncated', message) };
    }),
};
