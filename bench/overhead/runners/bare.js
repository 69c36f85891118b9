// The least that anyone would write on the openai client: no validation, limits or error handling.
import OpenAI from 'openai';
import { BASE_URL, INSTRUCTIONS, MODEL, QUESTION, toolDescription, toolName } from '../workloads.js';

const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const parameters = object({
  customer: { type: 'string', minLength: 1, maxLength: 40 },
  quantity: { type: 'integer', minimum: 1, maximum: 100 },
  priority: { type: 'string', enum: ['low', 'high'] },
  gift: { type: 'boolean' },
  tags: { type: 'array', items: { type: 'string' } },
  address: object({
    street: { type: 'string', minLength: 2 },
    city: { type: 'string' },
    zip: { type: 'string', pattern: '^\\d{5}$' },
  }),
});

export function createRunner({ tools: length, placeOrder, fetch }) {
  const { completions } = new OpenAI({ baseURL: BASE_URL, apiKey: 'none', fetch }).chat;
  const tools = Array.from({ length }, (_, index) => ({
    type: 'function',
    function: { name: toolName(index), description: toolDescription(index), parameters },
  }));
  const opening = () => [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: QUESTION },
  ];
  return {
    async run() {
      const messages = opening();
      for (;;) {
        const { message } = (await completions.create({ model: MODEL, messages, tools })).choices[0];
        if (!message.tool_calls) return message.content;
        messages.push(message);
        for (const call of message.tool_calls) {
          const content = JSON.stringify(await placeOrder(JSON.parse(call.function.arguments)));
          messages.push({ role: 'tool', tool_call_id: call.id, content });
        }
      }
    },
    async stream() {
      let text = '';
      for await (const chunk of await completions.create({ model: MODEL, messages: opening(), tools, stream: true })) {
        text += chunk.choices[0].delta.content ?? '';
      }
      return text;
    },
  };
}
