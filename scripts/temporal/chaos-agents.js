import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, createFunctionTool } from 'toolwright';
import { SqliteStore } from 'toolwright/stores';

const schema = { type: 'object', properties: {} };

export const storeIn = (folder) => new SqliteStore(join(folder, 'conversations.db'));

/** A model that makes the given calls, a turn at a time, and then answers with every result. */
const modelOf = (...turns) => ({
  name: 'scripted',
  provider: 'toolwright',
  async respond({ messages }) {
    await sleep(Math.random() * 100);
    const turn = messages.filter(({ role }) => role === 'assistant').length;
    const toolCalls = turns[turn]?.map(([name, args = {}]) => ({ id: '', name, arguments: JSON.stringify(args) }));
    const results = messages.flatMap(({ role, name, content }) => (role === 'tool' ? `${name}: ${content}` : []));
    const message = { role: 'assistant', content: toolCalls ? '' : results.join('\n'), toolCalls };
    return { message, finishReason: toolCalls ? 'tool_calls' : 'stop' };
  },
});

/** Each call adds a line to a file, with time before and after in which its worker may be killed. */
export function agentsIn(folder) {
  function toolOf(name, policy) {
    async function work(_args, { context, idempotencyKey }) {
      await sleep(Math.random() * 200);
      appendFileSync(join(folder, 'effects'), `${context.order} ${name} ${idempotencyKey}\n`);
      await sleep(Math.random() * 200);
      return 'done';
    }
    return createFunctionTool(work, { name, description: name, schema, ...policy });
  }
  const tools = [toolOf('look', { readOnly: true }), toolOf('reserve', { idempotent: true }), toolOf('charge')];
  const courier = new Agent({ name: 'Courier', model: modelOf([['ship']]), tools: [toolOf('ship')] });
  const first = [['look'], ['reserve'], ['charge']];
  return [
    new Agent({ name: 'Plain', model: modelOf(first), tools }),
    new Agent({
      name: 'Nested',
      model: modelOf(first, [['courier', { input: 'Ship.' }]]),
      tools: [...tools, courier.asTool()],
    }),
    new Agent({
      name: 'Gated',
      model: modelOf(first, [['refund']]),
      tools: [...tools, toolOf('refund', { needsApproval: true })],
    }),
  ];
}
