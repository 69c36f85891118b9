import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { BASE_URL, INSTRUCTIONS, MODEL, QUESTION, toolDescription, toolName } from '../workloads.js';
import { zodOrder } from './zod-order.js';

export function createRunner({ tools: length, turns, placeOrder, fetch }) {
  const tools = Array.from({ length }, (_, index) =>
    tool(async (order) => placeOrder(order), {
      name: toolName(index),
      description: toolDescription(index),
      schema: zodOrder(),
    }),
  );
  const model = new ChatOpenAI({
    model: MODEL,
    apiKey: 'none',
    useResponsesApi: false,
    configuration: { baseURL: BASE_URL, fetch },
  });
  const agent = createAgent({ model, tools, systemPrompt: INSTRUCTIONS });
  const input = () => ({ messages: [{ role: 'user', content: QUESTION }] });
  return {
    run: async () => (await agent.invoke(input(), { recursionLimit: 2 * turns + 5 })).messages.at(-1).content,
    async stream() {
      let text = '';
      for await (const [chunk] of await agent.stream(input(), { streamMode: 'messages' })) text += chunk.content;
      return text;
    },
  };
}
