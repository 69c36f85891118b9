import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { BASE_URL, INSTRUCTIONS, MODEL, QUESTION, toolDescription, toolName } from '../workloads.js';
import { zodOrder } from './zod-order.js';

export function createRunner({ tools: length, turns, placeOrder, fetch }) {
  const tools = Array.from({ length }, (_, index) => [
    toolName(index),
    tool({ description: toolDescription(index), inputSchema: zodOrder(), execute: async (order) => placeOrder(order) }),
  ]);
  const options = {
    model: createOpenAI({ baseURL: BASE_URL, apiKey: 'none', fetch }).chat(MODEL),
    instructions: INSTRUCTIONS,
    prompt: QUESTION,
    tools: Object.fromEntries(tools),
    stopWhen: stepCountIs(turns + 1),
  };
  return {
    run: async () => (await generateText(options)).text,
    async stream() {
      let text = '';
      for await (const delta of streamText(options).textStream) text += delta;
      return text;
    },
  };
}
