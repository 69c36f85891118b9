import { MemoryStore } from 'toolwright';
import { agentOf, useCluster } from '../../temporal/fixtures/cluster.js';
import { calls } from '../fixtures/harness.js';
import { read } from '../fixtures/windowed.js';

const { deploy } = useCluster();

test("a durable run's compaction holds for the next run, and covers only what it saw", async () => {
  const store = new MemoryStore();
  let turn = 0;
  async function reply() {
    if (++turn === 2) await store.conversation('c').append([{ role: 'system', content: 'Speak French.' }]);
    return turn <= 8 ? calls(['read', { n: turn, length: 5000 }]) : 'Done.';
  }
  const agent = agentOf(reply, [read], { compaction: { contextWindow: 8000 } });
  const { start } = await deploy(agent, { store });
  await (await start('Read all.', { conversation: 'c' })).result();
  const { messages } = await (await start('And now?', { conversation: 'c' })).result();
  expect(messages.some(({ compaction }) => compaction)).toBe(true);
  expect(messages.at(-1)).not.toHaveProperty('compaction');
  expect(agent.model.requests.at(-1).messages.at(-2).content).toBe('Speak French.');
});
