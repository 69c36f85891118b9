import { agentOf, calls, resultsIn, toolOf } from '../../agent/fixtures/harness.js';
import { onlyReading } from './whole-run.js';

test('no write runs behind a handoff, inside an agent or at the provider', async () => {
  let writes = 0;
  const write = toolOf('write', () => ++writes);
  const inner = agentOf([calls('write'), 'Written.'], [write], { name: 'Inner' });
  const clerk = agentOf([calls('write', ['inner', { input: 'Go' }]), 'Done.'], [write, inner.asTool()], {
    name: 'Clerk',
  });
  const front = agentOf([calls('transfer_to_clerk')], [], { handoffs: [clerk] });
  const results = resultsIn(await onlyReading(front).run('Go'));
  expect([writes, results.filter((text) => text.includes('switched off')).length]).toEqual([0, 2]);

  const hostedTools = ['mcp', 'web_search'].map((type) => ({ hostedBy: 'test', definition: { type } }));
  const model = { name: 'm', provider: 'p', hosts: 'test', respond: () => Promise.reject(new Error('Unused.')) };
  expect(onlyReading(agentOf([], hostedTools, { model })).hostedTools).toEqual([hostedTools[1]]);
});
