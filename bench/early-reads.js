// Wall time saved by starting reads while the model still streams. Run: npm run bench:setup && node bench/early-reads.js
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, createFunctionTool, openaiModel } from 'toolwright';
import { startTestServer } from 'toolwright/testing';

const PACE_MS = 20;
const input = 'a query that takes the model a number of tokens to write';

async function wallTime(toolMs, options) {
  const toolCalls = toolMs.map((_, index) => ({ name: `read_${index}`, args: { input } }));
  const server = await startTestServer([{ toolCalls }, 'Done.'], { paceMs: PACE_MS });
  const tools = toolMs.map((ms, index) =>
    createFunctionTool(() => sleep(ms), { name: `read_${index}`, description: 'Reads.', ...options }),
  );
  const agent = new Agent({ name: 'Reader', model: openaiModel('bench', { baseURL: server.baseURL }), tools });
  const start = performance.now();
  for await (const event of agent.stream('Go.')) if (event.type === 'tool_result' && !event.ok) throw event.error;
  const elapsed = performance.now() - start;
  await server.close();
  return elapsed.toFixed(0);
}

await wallTime([0], {});
console.log('| Four reads take (ms) | Started after the turn | Started early |\n| --- | --: | --: |');
for (const toolMs of [
  [800, 100, 100, 100],
  [800, 600, 400, 200],
  [400, 400, 400, 400],
]) {
  // Concurrent tools run together just as reads do, but never start early.
  console.log(
    `| ${toolMs.join(', ')} | ${await wallTime(toolMs, { concurrent: true })} | ${await wallTime(toolMs, { readOnly: true })} |`,
  );
}
