import { ToolwrightError } from '../../../core/errors.js';
import { redact } from '../../../core/secrets.js';
import { clip } from '../../../core/text.js';
import type { Plugin } from '../../plugin.js';
import { MAX_RETRIES } from '../cut-off.js';

const MAX_FAULT_LENGTH = 500;

/** Some providers read a model's calls themselves, and give only a verdict on one that they cannot read. */
export const malformedCalls: Plugin<{ retries: number }> = {
  name: 'malformed-calls',
  model: (step, next, own) =>
    next(step).then((reply) => {
      const { finishReason, fault } = reply;
      const { retries = 0 } = own;
      if (retries) own.retries = 0;
      if (finishReason !== 'malformed_call') return reply;

      const reason = fault ? `: ${clip(redact(fault), MAX_FAULT_LENGTH).replace(/\.$/, '')}.` : '.';
      if (retries >= MAX_RETRIES) {
        const message = `After ${MAX_RETRIES + 1} tries, the provider still cannot read the calls of ${step.model.name}${reason}`;
        return { finishReason, error: new ToolwrightError('model_call_malformed', message) };
      }
      own.retries = retries + 1;
      return {
        finishReason,
        message: { role: 'assistant', content: '' },
        retry: 'The provider could not read a call.',
        followUp: `Your tool call could not be read, so nothing ran${reason} Call one of your tools by its exact name, with JSON arguments that fit its schema, or give your answer.`,
      };
    }),
};
