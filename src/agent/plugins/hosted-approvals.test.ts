import { jest } from '@jest/globals';
import fc from 'fast-check';
import { Agent, MemoryStore, RunError, createFunctionTool, hostedMcpTool } from 'toolwright';
import { output, roundTrip, said, serve, user } from '../../models/fixtures/loopback.js';

const ask = (id, page = 1) => ({
  type: 'mcp_approval_request',
  id,
  server_label: 'wiki',
  name: 'edit',
  arguments: JSON.stringify({ page }),
});
const LOST = { status: 500, headers: { 'retry-after-ms': '0' } };

/** Makes each call for which it finds a yes and no report, and then gives the next of `replies`. */
async function provider(replies, { onApproval, tools = [], ...config }: any = {}) {
  const made = [];
  const server = await serve(async ({ body: { input, stream } }) => {
    const isReported = (id) => input.some((item) => item.type === 'mcp_call' && item.approval_request_id === id);
    const due = input.filter((item) => item.approve && !isReported(item.approval_request_id));
    const ids = due.map((item) => item.approval_request_id);
    made.push(...ids);
    const reports = ids.map((id) => ({
      ...ask(`mcp_${id}`),
      type: 'mcp_call',
      approval_request_id: id,
      output: 'Saved',
    }));
    const next = replies.shift() ?? [said('Done')];
    const reply = typeof next === 'function' ? await next() : next;
    if (!Array.isArray(reply)) return reply;
    return { ...output([...reports, ...reply], stream ? 'streamed' : 'plain'), headers: { 'x-verbatim': '1' } };
  });
  const wiki = hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://example.com/mcp', onApproval });
  const newAgent = () => new Agent({ name: 'Editor', model: server.openai(), tools: [wiki, ...tools], ...config });
  const answers = () =>
    server
      .bodies()
      .at(-1)
      .input.filter(({ type }) => type === 'mcp_approval_response');
  return { made, newAgent, answers };
}

const all = (pending, decision) => Object.fromEntries(pending.map(({ id }) => [id, decision]));
const endOf = (run) => run.catch((error) => RunError.of(error));

test('pauses, and goes on in another agent from stored state', async () => {
  const { made, newAgent } = await provider([[said('Asking'), ask('a')]]);
  const { status, pending, state } = await newAgent().run('Edit.');
  expect([status, made]).toEqual(['paused', []]);
  expect(pending).toMatchObject([{ kind: 'approval', name: 'wiki__edit', arguments: { page: 1 } }]);

  const { output: answer, messages } = await newAgent().resume(roundTrip(state), all(pending, true));
  await newAgent().run([...roundTrip(messages), user('Thanks.')]);
  expect([answer, made]).toEqual(['Done', ['a']]);
});

test('each of several calls gets its own decision, at its own time', async () => {
  const { made, newAgent, answers } = await provider([[ask('a'), ask('b', 2)]]);
  const first = await newAgent().run('Edit.');
  const second = await newAgent().resume(roundTrip(first.state), { [first.pending[0].id]: true });
  await newAgent().resume(roundTrip(second.state), all(second.pending, { approved: false, reason: 'Locked' }));
  expect(made).toEqual(['a']);
  expect(answers()).toMatchObject([{ approve: true }, { approve: false, reason: expect.stringContaining('Locked') }]);
});

test('arguments cannot be edited', async () => {
  const { made, newAgent } = await provider([[ask('a')]]);
  const { pending, state } = await newAgent().run('Edit.');
  const again = await newAgent().resume(state, all(pending, { approved: true, arguments: { page: 2 } }));
  expect([again.pending[0].problem, made]).toEqual([expect.stringContaining('cannot be changed'), []]);
});

test.each([
  [true, 'completed', ['a']],
  [{ approved: false }, 'completed', []],
  ['no', 'completed', []],
  [undefined, 'paused', []],
])('onApproval giving %j leaves a streamed run %s', async (decision, status, expected) => {
  const onApproval = jest.fn(async () => decision);
  const { made, newAgent } = await provider([[ask('a')]], { onApproval });
  const events = [];
  for await (const event of newAgent().stream('Edit.')) events.push(event);
  expect([events.at(-1).result.status, made]).toEqual([status, expected]);
  expect(onApproval.mock.calls).toEqual([[{ serverLabel: 'wiki', name: 'edit', arguments: { page: 1 } }]]);
});

test('onApproval is asked once about a call that waits behind another', async () => {
  const onApproval = jest.fn(() => true);
  const pay = createFunctionTool(() => 'Paid', { name: 'pay', description: 'Pay.', needsApproval: true });
  const call = { type: 'function_call', call_id: 'c', name: 'pay', arguments: '{"input":""}' };
  const { made, newAgent } = await provider([[call, ask('a')]], { onApproval, tools: [pay] });
  const { pending, state } = await newAgent().run('Edit.');
  await newAgent().resume(state, all(pending, true));
  expect([pending.length, onApproval.mock.calls.length, made]).toEqual([1, 1, ['a']]);
});

test('a guardrail can block it', async () => {
  const guardrails = { toolCall: [({ args }) => args.page !== 1] };
  const { made, newAgent } = await provider([[ask('a'), ask('b', 2)]], { onApproval: () => true, guardrails });
  await newAgent().run('Edit.');
  expect(made).toEqual(['b']);
});

test.each([500, 429])('after a %d it is on record as unknown, and nothing sends it again', async (status) => {
  const { made, newAgent, answers } = await provider([[ask('a')], { ...LOST, status }], { onApproval: () => true });
  const conversation = new MemoryStore().conversation('c');
  const { messages, state } = await endOf(newAgent().run('Edit.', { conversation }));
  const unknown = expect.stringContaining('may have taken effect');
  expect(messages.at(-1)).toMatchObject({ name: 'wiki__edit', content: unknown });

  for (const goOn of [
    () => newAgent().run(messages),
    () => newAgent().resume(state, {}, { conversation }),
    () => newAgent().run('And?', { conversation }),
  ]) {
    await goOn();
    expect(answers()).toMatchObject([{ approve: false, reason: unknown }]);
  }
  expect(made).toEqual(['a']);
});

test('a conversation has it on record before the provider hears of the approval', async () => {
  const conversation = new MemoryStore().conversation('c');
  let stored;
  const peek = async () => ((stored = await conversation.messages()), [said('Done')]);
  const { newAgent } = await provider([[ask('a')], peek]);
  await newAgent().run('Edit.', { conversation });
  const { pending, state } = await conversation.paused();
  await newAgent().resume(state, all(pending, true), { conversation });
  expect(stored.at(-1).content).toContain('may have taken effect');
});

test("a plugin's retry does not send it again", async () => {
  const plugins = [{ name: 'retry', model: (step, next) => next(step).catch(() => next(step)) }];
  const { made, newAgent } = await provider([[ask('a')], LOST], { onApproval: () => true, plugins });
  expect([(await newAgent().run('Edit.')).output, made]).toEqual(['Done', ['a']]);
});

test('an approval that is stored inside a reply, with no report, is not acted on', async () => {
  const { made, newAgent, answers } = await provider([]);
  const items = [ask('a'), { type: 'mcp_approval_response', approval_request_id: 'a', approve: true }];
  await newAgent().run([
    user('Edit.'),
    { role: 'assistant', content: '', provider: { 'openai.responses': items } },
    user('And?'),
  ]);
  expect([made, answers()]).toMatchObject([[], [{ approve: false }]]);
});

test('whatever fails or is edited, each approved call is made once', async () => {
  const replies = [];
  const { made, newAgent } = await provider(replies, { onApproval: () => true });
  const steps = fc.array(fc.constantFrom('ask', 'lose', 'answer'), { maxLength: 7 });
  const property = fc.asyncProperty(steps, fc.boolean(), async (script, edits) => {
    made.length = 0;
    replies.push(...script.map((step, i) => ({ ask: [ask(`a${i}`)], lose: LOST, answer: [said('So')] })[step]));
    let messages = [];
    for (let more = true; more;) {
      more = replies.length > 0;
      ({ messages } = await endOf(newAgent().run([...messages, user('Go.')])));
      if (edits) messages = messages.map((it) => (it.content === 'So' ? { ...it, content: 'Redacted' } : it));
    }
    expect(made).toEqual(script.flatMap((step, i) => (step === 'ask' ? `a${i}` : [])));
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
