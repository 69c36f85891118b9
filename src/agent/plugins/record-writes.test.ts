import { jest } from '@jest/globals';
import { MemoryStore } from 'toolwright';
import { agentOf, calls, failureOf, hang, resultsIn, toolOf } from '../fixtures/harness.js';

function setUp(turn = calls('read', 'pay')) {
  const store = new MemoryStore();
  const conversation = store.conversation('c');
  const onRecord = async () => resultsIn({ messages: await conversation.messages() });
  const seen: string[][] = [];
  const pay = jest.fn(async () => (seen.push(await onRecord()), 'Paid.'));
  const tools = [toolOf('read', () => 'Read.', { readOnly: true }), toolOf('pay', pay)];
  const answer = async () => (seen.push(await onRecord()), 'Done.');
  const run = (options = {}) => agentOf([turn, answer], tools).run('Go.', { conversation, ...options });
  return { store, conversation, onRecord, seen, pay, run };
}

test('a write is on record before it starts and after it ends, in the one entry of its run', async () => {
  const { store, seen, run } = setUp();
  await run();
  expect(seen).toEqual([
    ['Read.', expect.stringContaining('outcome is unknown')],
    ['Read.', 'Paid.'],
  ]);
  expect(await store.read('c', {})).toHaveLength(1);
});

test('reads cost no extra write', async () => {
  const { store, run } = setUp(calls('read', 'read'));
  const writes = [jest.spyOn(store, 'append'), jest.spyOn(store, 'replace')];
  await run();
  expect(writes.map(({ mock }) => mock.calls.length)).toEqual([1, 0]);
});

test('a write that cannot be put on record does not start', async () => {
  const { store, pay, run, onRecord } = setUp();
  store.timeoutMs = 20;
  jest.spyOn(store, 'append').mockReturnValueOnce(hang());
  expect([(await failureOf(run())).code, pay.mock.calls]).toEqual(['store_failed', []]);
  expect(await onRecord()).toEqual(['Read.', 'Error: The call was cancelled. It did not run.']);
});

test.each(['append', 'replace'] as const)('a lost answer to %s stores nothing twice', async (method) => {
  const { store, conversation, run } = setUp();
  const real = store[method].bind(store);
  jest
    .spyOn(store, method)
    .mockImplementationOnce((...args) => real(...args).then(() => Promise.reject(new Error('Reset.'))));
  const { messages } = await run();
  expect(await conversation.messages()).toEqual(messages);
});

test('a silent store does not hold up a cancelled run, whose history can be stored later, once', async () => {
  const { store, conversation, pay, run, onRecord } = setUp();
  const cancel = new AbortController();
  const replace = jest.spyOn(store, 'replace').mockImplementation(() => (cancel.abort(), hang()));
  store.timeoutMs = 2000;
  const error = await failureOf(run({ signal: cancel.signal }));
  expect([error.code, resultsIn(error), pay.mock.calls.length]).toEqual([
    'conversation_not_saved',
    ['Read.', 'Paid.'],
    1,
  ]);
  replace.mockRestore();
  for (let times = 0; times < 2; times++) await conversation.append(error.messages.slice(error.state.inputStart));
  expect(await onRecord()).toEqual(['Read.', 'Paid.']);
});

test('messages that the application appends twice are there twice', async () => {
  const { conversation, onRecord } = setUp();
  const call = { role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'weather', arguments: '{}' }] };
  for (const content of ['Sun.', 'Rain.'])
    await conversation.append([call, { role: 'tool', callId: 'a', name: 'weather', content }] as any);
  expect(await onRecord()).toEqual(['Sun.', 'Rain.']);
});

test.each([
  ['was made', ['Hi.', 'Hello.']],
  ['was not made', []],
])('an answer whose unanswered write %s is stored once, after a turn just like it', async (_case, made) => {
  const store = Object.assign(new MemoryStore(), { timeoutMs: 5 });
  const run = () => agentOf(['Hello.']).run('Hi.', { conversation: store.conversation('id') });
  const contents = async () => (await store.conversation('id').messages()).map(({ content }) => content);
  await run();
  const append = store.append.bind(store);
  jest.spyOn(store, 'append').mockImplementationOnce((...args) => (made.length > 0 && append(...args), hang()));
  const error = await failureOf(run());
  expect(await contents()).toEqual(['Hi.', 'Hello.', ...made]);
  await store.conversation('id').append(error.messages.slice(error.state.inputStart));
  expect(await contents()).toEqual(['Hi.', 'Hello.', 'Hi.', 'Hello.']);
});
