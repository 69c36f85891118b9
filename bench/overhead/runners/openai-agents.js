import { Agent, OpenAIChatCompletionsModel, Runner, setTracingDisabled, tool } from '@openai/agents';
import OpenAI from 'openai';
import { BASE_URL, INSTRUCTIONS, MODEL, QUESTION, toolDescription, toolName } from '../workloads.js';
import { zodOrder } from './zod-order.js';

export function createRunner({ tools: length, turns, placeOrder, fetch }) {
  setTracingDisabled(true);
  const tools = Array.from({ length }, (_, index) =>
    tool({
      name: toolName(index),
      description: toolDescription(index),
      parameters: zodOrder(),
      execute: async (order) => placeOrder(order),
    }),
  );
  const model = new OpenAIChatCompletionsModel(new OpenAI({ baseURL: BASE_URL, apiKey: 'none', fetch }), MODEL);
  const agent = new Agent({ name: 'Orders', instructions: INSTRUCTIONS, model, tools });
  const runner = new Runner({ tracingDisabled: true });
  return {
    run: async () => (await runner.run(agent, QUESTION, { maxTurns: turns + 1 })).finalOutput,
    async stream() {
      let text = '';
      for await (const event of await runner.run(agent, QUESTION, { stream: true })) {
        if (event.data?.type === 'output_text_delta') text += event.data.delta;
      }
      return text;
    },
  };
}
