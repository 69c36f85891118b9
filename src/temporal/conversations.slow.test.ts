import { MemoryStore } from 'toolwright';
import { calls, failureOf, hang, resultsIn, toolOf } from '../agent/fixtures/harness.js';
import { agentOf, pendingOf, until, useCluster } from './fixtures/cluster.js';

const { deploy } = useCluster();
const contents = (messages) => messages.map(({ content }) => content);
/** Makes the calls that the question names, and then answers with all that it was sent. */
const doerOf = (tools, config = {}) =>
  agentOf(
    (_turn, { messages }) =>
      messages.at(-1).role === 'user' ? calls(...messages.at(-1).content.split(' ')) : contents(messages).join('|'),
    tools,
    config,
  );

async function setUp(agent, store = new MemoryStore()) {
  const deployed = await deploy(agent, { store });
  const conversation = store.conversation('c');
  return {
    ...deployed,
    conversation,
    ask: (input, named = 'c') => deployed.start(input, { conversation: named }),
    onRecord: async () => resultsIn({ messages: await conversation.messages() }),
  };
}

test('starts from the stored history, and has each write on record before it starts and after it ends', async () => {
  const seen = [];
  const peek = async () => (seen.push(await onRecord()), 'Done.');
  const agent = doerOf([toolOf('write', peek), toolOf('read', peek, { readOnly: true })]);
  const { ask, conversation, onRecord, replaceWorker } = await setUp(agent);
  await conversation.append('Earlier.');
  const result = await (await ask('write read')).result();

  const notYet = expect.stringContaining('not run yet');
  expect(seen).toEqual([
    [expect.stringContaining('outcome is unknown'), notYet],
    ['Done.', notYet],
  ]);
  expect(result.output).toBe('Earlier.|write read||Done.|Done.');
  expect(await conversation.messages()).toEqual(result.messages);
  expect(await conversation.store.read('c', {})).toHaveLength(2);

  await replaceWorker();
  const { messages } = await (await ask('read', { id: 'c', maxMessages: 5 })).result();
  expect(contents(messages).slice(0, 2)).toEqual(['write read', '']);
});

test('holds a pause as a call that may still run, and not as one to resume', async () => {
  const agent = doerOf([toolOf('pay', () => 'Paid.', { needsApproval: true }), toolOf('read', () => 'Read.')]);
  const { ask, conversation, onRecord } = await setUp(agent);
  const run = await ask('pay');
  const [{ id }] = await pendingOf(run);
  expect(await conversation.paused()).toBeUndefined();
  expect((await agent.run('read', { conversation })).output).toContain('may still run');

  await run.approve(id);
  const { state } = await run.result();
  expect(await onRecord()).toEqual(['Paid.', 'Read.']);
  await expect(agent.resume(state, {}, { conversation })).rejects.toThrow();
});

test('closes a pause of this process, unless its own input is blocked', async () => {
  const guardrails = { input: [(text) => text !== 'bad'] };
  const agent = doerOf([toolOf('pay', () => 'Paid.', { needsApproval: true })], { guardrails });
  const { ask, conversation } = await setUp(agent);
  const { pending, messages } = await agent.run('pay', { conversation });
  await expect((await ask('bad')).result()).rejects.toMatchObject({ code: 'input_blocked' });
  expect([(await conversation.paused()).pending, await conversation.messages()]).toEqual([pending, messages]);
  await (await ask('nothing')).result();
  expect(await conversation.paused()).toBeUndefined();
});

test('stores a run that fails or is cancelled, once', async () => {
  let started = false;
  const tools = [toolOf('write', () => 'Done.'), toolOf('slow', () => ((started = true), hang()))];
  const { ask, conversation } = await setUp(doerOf(tools, { maxIterations: 1 }));
  const failed = await failureOf((await ask('write')).result());
  expect([failed.code, await conversation.messages()]).toEqual(['max_iterations', failed.messages]);

  const run = await ask('slow');
  await until(() => started);
  await run.cancel();
  const cancelled = await failureOf(run.result());
  expect([cancelled.code, await conversation.messages()]).toEqual(['aborted', cancelled.messages]);
  expect(await conversation.store.read('c', {})).toHaveLength(2);
});

test('stores a run once although the answers of the store are lost', async () => {
  const store = Object.assign(new MemoryStore(), { timeoutMs: 100 });
  for (const method of ['append', 'replace']) {
    const original = store[method].bind(store);
    store[method] = (...args) => original(...args).then(() => ((store[method] = original), hang()));
  }
  let written = 0;
  const { ask, conversation } = await setUp(doerOf([toolOf('write', () => (written += 1))]), store);
  const { messages } = await (await ask('write')).result();
  expect([await conversation.messages(), written]).toEqual([messages, 1]);
});

test('names the store that a worker lacks', async () => {
  const run = await (await deploy(doerOf([]))).start('Go.', { conversation: 'c' });
  await expect(run.result()).rejects.toMatchObject({ code: 'no_store' });
});
