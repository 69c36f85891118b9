import { Agent, extractTools, openaiModel } from 'toolwright';
import { BASE_URL, INSTRUCTIONS, MODEL, QUESTION } from '../workloads.js';

/** An application with plain signatures does not load class-validator. */
async function toolsetOf({ tools, built, placeOrder }) {
  if (built) return new (await import(`../../dist/${tools}/index.js`)).OrderTools(placeOrder);
  const { orderTools } = await import('../../order-tools.js');
  return new (orderTools(tools, placeOrder))();
}

export async function createRunner({ turns, fetch, ...workload }) {
  const agent = new Agent({
    name: 'Orders',
    instructions: INSTRUCTIONS,
    model: openaiModel(MODEL, { baseURL: BASE_URL, fetch }),
    tools: extractTools(await toolsetOf(workload)),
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
