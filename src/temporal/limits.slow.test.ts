import { temporal } from '@temporalio/proto';
import { image } from 'toolwright';
import { calls, collect, expectWholeHistory, resultsIn, toolOf } from '../agent/fixtures/harness.js';
import { agentOf, pendingOf, useCluster } from './fixtures/cluster.js';

// The server's payload and history limits are its defaults. It only suggests a new history sooner.
const cluster = useCluster({ 'limit.historyCount.suggestContinueAsNew': 150 });
const { deploy, historiesOf } = cluster;
const sizeOf = (history) => temporal.api.history.v1.History.encode(history).finish().length;
const picture = (megabytes) => image(Buffer.alloc(megabytes * 750_000, 'pixels'), 'image/png');

test('stores as much for a late turn as for an early one, whichever worker takes it', async () => {
  const page = toolOf('page', ({ n }) => `${n}`.repeat(5000));
  const sizes = [];
  for (const turns of [3, 6, 9]) {
    const agent = agentOf(
      (n, { messages }) =>
        n < turns
          ? calls(['page', { n }])
          : resultsIn({ messages })
              .map((text) => text[0])
              .join(''),
      [page],
    );
    const { start, options } = await deploy(agent);
    await cluster.startWorker(options);
    const run = await start();
    expect((await run.result()).output).toBe('012345678'.slice(0, turns));
    sizes.push(sizeOf((await historiesOf(run))[0]));
  }
  expect((sizes[2] - sizes[1]) / (sizes[1] - sizes[0])).toBeCloseTo(1, 1);
});

test('goes on in new histories, from inside a turn and a nested agent, and repeats nothing', async () => {
  const written = [];
  const write = toolOf('write', ({ n }) => written.push(n), { needsApproval: ({ n }) => n === 'gated' });
  const steps = (prefix, length) => Array.from({ length }, (_, n) => `${prefix}${n}`);
  const inner = agentOf(
    (n) => (n < 15 ? { ...calls(['write', { n: `inner${n}` }]), usage: { inputTokens: 1 } } : 'Inner done.'),
    [write],
    { name: 'Inner', maxIterations: 99 },
  );
  const many = calls(...[...steps('turn', 30), 'gated'].map((n) => ['write', { n }]));
  const run = await (
    await deploy(
      agentOf([calls(['inner', { input: 'Go.' }], ['write', { n: 'after' }]), many, 'Done.'], [inner.asTool(), write]),
    )
  ).start();

  const events = [];
  for await (const event of run.events()) {
    events.push(event);
    if (event.type === 'paused') await run.approve(event.pending[0].id);
  }
  const { result } = events.at(-1);
  expect(written).toEqual([...steps('inner', 15), 'after', ...steps('turn', 30), 'gated']);
  expect([result.output, result.usage.totalTokens, resultsIn(result)[0]]).toEqual(['Done.', 15, 'Inner done.']);
  expectWholeHistory(result.messages);
  expect((await historiesOf(run)).length).toBeGreaterThan(2);
  const count = (all, type) => all.filter((event) => (event.event ?? event).type === type).length;
  const late = await collect(run.events());
  expect([events, late].flatMap((all) => [count(all, 'tool_call'), count(all, 'tool_result')])).toEqual([
    48, 48, 48, 48,
  ]);
});

test('carries an input, a reply, a result, a state and an end that are each over the payload limit', async () => {
  const [given, drawn, text] = [picture(2.2), picture(2.2), '語"'.repeat(200_000)];
  const tools = [toolOf('draw', () => drawn), toolOf('save', (args) => args.text === text, { needsApproval: true })];
  const compare = ({ messages }) =>
    String(messages[0].content[0].url === given.url && messages[2].attachments[0].url === drawn.url);
  const { start, replaceWorker } = await deploy(agentOf([calls('draw'), calls(['save', { text }]), compare], tools));
  const run = await start([{ role: 'user', content: [given] }]);
  const [{ id, arguments: args }] = await pendingOf(run);
  await replaceWorker();
  await run.approve(id);

  const result = await run.result();
  expect([args.text === text, resultsIn(result)[1], result.output]).toEqual([true, 'true', 'true']);
  expect((await historiesOf(run)).length).toBeGreaterThan(1);
});

test('tells the model that a call ran when its result cannot be stored', async () => {
  const run = await (
    await deploy(agentOf([calls('draw'), 'Done.'], [toolOf('draw', () => ({ id: 7, picture: picture(21) }))]))
  ).start();
  expect(resultsIn(await run.result())).toEqual([expect.stringMatching(/"id":7[^]*the call ran/)]);
});
