import { Agent, extractTools, openaiModel } from 'toolwright';
import { orderTools } from '../../order-tools.js';
import { BASE_URL, INSTRUCTIONS, MODEL, QUESTION } from '../workloads.js';

export function createRunner({ tools, turns, placeOrder, fetch }) {
  const agent = new Agent({
    name: 'Orders',
    instructions: INSTRUCTIONS,
    model: openaiModel(MODEL, { baseURL: BASE_URL, fetch }),
    tools: extractTools(new (orderTools(tools, placeOrder))()),
    maxIterations: turns + 1,
  });
  return {
    run: async () => (await agent.run(QUESTION)).output,
    async stream() {
      let text = '';
      for await (const event of agent.stream(QUESTION)) if (event.type === 'text') text += event.text;
      return text;
    },
  };
}
