import { ToolwrightError } from '../../core/errors.js';
import { isRecord, type JsonSchema } from '../../core/json.js';
import type { Checked } from '../../core/tool.js';
import { contractOf, type Contract } from '../../schema/contract.js';
import { formatIssues } from '../../schema/issues.js';
import { memoise } from '../../schema/memoise.js';
import { parseJson } from '../../schema/parse-json.js';
import type { RunState } from '../loop/loop.js';
import type { AgentView, ModelReply, Plugin } from '../plugin.js';
import { MAX_RETRIES } from './cut-off.js';

interface AnswerFormat {
  schema: JsonSchema;
  parse(text: string): Promise<Checked<unknown>>;
}

const formatOf = memoise((contract: Contract): AnswerFormat => {
  // Providers take only an object as the root, so anything else travels inside one.
  const { $defs, ...root } = contract.schema;
  const boxed = root.type !== 'object';
  const box: JsonSchema = {
    type: 'object',
    properties: { output: root },
    required: ['output'],
    additionalProperties: false,
  };
  return {
    schema: boxed ? { ...box, ...($defs && { $defs }) } : contract.schema,
    async parse(text) {
      const json = parseJson(text.trim().replace(/^```(?:json)?\s([^]*)```$/, '$1'));
      if (json.issues) return json;
      const unboxed = boxed && isRecord(json.value) ? json.value.output : undefined;
      const parsed = await contract.parse(unboxed === undefined ? json.value : unboxed);
      return parsed.issues ? parsed : { value: parsed.value.value };
    },
  };
});

export function answerFormatOf({ name, config: { outputSchema } }: AgentView): AnswerFormat | undefined {
  return outputSchema && formatOf(contractOf(outputSchema, { place: `Agent "${name}", outputSchema` }));
}

/** The answer of a run that completed earlier. It is parsed again, since JSON would have lost its classes and dates. */
export async function outputOf(root: AgentView, { messages }: RunState): Promise<unknown> {
  const text = messages.at(-1)?.content as string;
  const answer = await answerFormatOf(root)?.parse(text);
  return answer && !answer.issues ? answer.value : text;
}

/** Asks for the answer as JSON, validates it, and gives the model a few tries to mend it. */
export const structuredOutput: Plugin<{ retries: number }> = {
  name: 'structured-output',
  model(step, next, own) {
    const { run, agent, request } = step;
    // The caller was promised the started agent's type, whoever ends up answering.
    const format = answerFormatOf(run.root) ?? answerFormatOf(agent);
    if (!format) return next(step);
    const asked = next({ ...step, request: { ...request, outputSchema: format.schema } });
    return asked.then(async (reply): Promise<ModelReply> => {
      const { retries = 0 } = own;
      delete own.retries;
      if (reply.error ?? reply.followUp ?? reply.message?.toolCalls?.length) return reply;
      const answer = await format.parse(reply.message?.content ?? '');
      if (!answer.issues) return run.root.config.outputSchema ? { ...reply, output: answer.value } : reply;

      const reason = formatIssues(answer.issues, 'answer');
      if (retries >= MAX_RETRIES) {
        const message = `Agent "${agent.name}": after ${MAX_RETRIES + 1} tries, the answer still does not match outputSchema:\n${reason}`;
        return { ...reply, error: new ToolwrightError('invalid_output', message) };
      }
      own.retries = retries + 1;
      return {
        ...reply,
        retry: reason,
        followUp: `That answer is invalid. Reply with only the corrected JSON.\n${reason}`,
      };
    });
  },
};
