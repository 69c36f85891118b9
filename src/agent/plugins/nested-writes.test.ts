import { agentOf, calls, toolOf } from '../fixtures/harness.js';
import { NestedWrites } from './nested-writes.js';

test.each(['Ada', 'Ada\u2028Byron'])('a write that is known only by a history has its edit: %j', async (to) => {
  const root = agentOf(
    [calls(['pay', { to: 'Bob' }]), 'Done.'],
    [toolOf('pay', () => 'Paid.', { needsApproval: true })],
  );
  const { state, pending }: any = await root.run('Go.');
  const { messages } = await root.resume(state, { [pending[0].id]: { approved: true, arguments: { to } } });

  const log = new NestedWrites({} as any);
  const end: any = { status: 'completed', state: { messages, inputStart: 0, runId: 'run' } };
  await log.run({ run: { root } } as any, async () => end);
  expect([...log.close()!.values()]).toMatchObject([{ excerpt: expect.stringContaining('Ada'), outcome: 'done' }]);
});
