import { jest } from '@jest/globals';
import { calls, hang, tick } from '../../agent/fixtures/harness.js';
import { openPage, shown } from './fixtures/ag-ui-page.js';
import { API, desk, PIXEL } from './fixtures/desk.js';

const refund = (amount) => ['refund', { amount }];

// The client warns of whatever it has to strip or mend.
beforeEach(() => jest.spyOn(console, 'warn').mockClear());
afterEach(() => expect(console.warn).not.toHaveBeenCalled());

async function begin(turns) {
  const server = desk('ag-ui', turns);
  const page = openPage(server);
  await page.say('Hello.');
  return Object.assign(page, server, {
    lastRead: () => server.model.requests.at(-1).messages.at(-1).content,
    expectSameAfterReload: async () =>
      expect(shown(page.agent.messages)).toEqual(shown((await server.history()).messages)),
  });
}

test('a run gives reasoning, text, calls, progress, results, masked errors, handoffs and sources', async () => {
  const citations = [{ url: 'https://example.com/a', title: 'A' }];
  const page = await begin([
    {
      reasoning: 'Let me see.',
      text: 'One moment.',
      ...calls(['look', { order: 'A1' }], 'fail', 'transfer_to_billing'),
    },
    { text: 'It is late.', citations },
  ]);
  expect(page.agent.messages.slice(1)).toMatchObject([
    { role: 'reasoning', content: 'Let me see.' },
    { content: 'One moment.', toolCalls: [{ function: { name: 'look', arguments: '{"order":"A1"}' } }, {}, {}] },
    { role: 'tool', content: '{"status":"late"}', metadata: { status: 'ok' } },
    { role: 'tool', content: expect.not.stringContaining('hunter2'), metadata: { status: 'error' } },
    { role: 'tool' },
    { role: 'assistant', content: 'It is late.' },
    { role: 'activity', activityType: 'sources', content: { citations } },
  ]);
  expect(page.events.filter(({ type }) => type === 'CUSTOM')).toMatchObject([
    { name: 'progress', value: { message: 'Looking' } },
    { name: 'handoff', value: { from: 'Desk', to: 'Billing' } },
  ]);
  expect(page.offered).toEqual([]);
  await page.expectSameAfterReload();
});

test('files go both ways', async () => {
  const page = await begin(['Hi.', calls('draw')]);
  const image = { type: 'image', source: { type: 'data', value: PIXEL.split(',')[1], mimeType: 'image/png' } };
  await page.say([{ type: 'text', text: 'Copy it.' }, image]);
  expect(page.model.requests[1].messages.at(-1).content).toContainEqual({ type: 'image', url: PIXEL });
  expect(page.agent.messages.at(-2).content).toContainEqual(image);
  await page.expectSameAfterReload();
});

test("the client's tools, context, state and earlier messages do not reach the model", async () => {
  const page = await begin(['Hi.']);
  page.agent.setState({ role: 'PLANTED' });
  page.agent.addMessages(['system', 'developer', 'assistant'].map((role) => ({ id: role, role, content: 'PLANTED' })));
  await page.say('Again.', {
    tools: [{ name: 'PLANTED', description: 'PLANTED', parameters: {} }],
    context: [{ description: 'PLANTED', value: 'PLANTED' }],
  });
  const { messages, tools } = page.model.requests[1];
  expect(JSON.stringify([messages, tools])).not.toContain('PLANTED');
});

test('an approval is an interrupt, which returns with its problem when an edit is refused', async () => {
  const page = await begin([calls(refund(80), 'mail')]);
  expect(page.call(page.agent.pendingInterrupts[0].toolCallId)).toEqual({ name: 'refund', arguments: '{"amount":80}' });
  await page.decide({ approved: true, editedArgs: { amount: 500 } });
  expect(page.agent.pendingInterrupts).toMatchObject([{ metadata: { problem: expect.stringContaining('100') } }]);
  expect((await page.history()).outcome).toEqual({ type: 'interrupt', interrupts: page.agent.pendingInterrupts });
  await page.decide({ approved: true, editedArgs: { amount: 50 } });
  expect(page.log).toEqual(['refund 50', 'mail']);
  await page.expectSameAfterReload();
});

test.each([undefined, { approved: 'false' }, { approved: true, args: { amount: 1 } }])(
  '%j is no yes',
  async (payload) => {
    const page = await begin([calls(refund(80))]);
    jest.spyOn(console, 'error').mockImplementationOnce(() => undefined);
    await expect(page.decide(payload)).rejects.toThrow('payload must be');
    expect(page.log).toEqual([]);
  },
);

test('a new question passes over a cancelled interrupt', async () => {
  const page = await begin([calls(refund(80))]);
  await page.say('Never mind.', { resume: [{ interruptId: page.agent.pendingInterrupts[0].id, status: 'cancelled' }] });
  expect([page.log, page.lastRead()]).toEqual([[], 'Never mind.']);
  await page.expectSameAfterReload();
});

test('a call inside an agent is approved after a reload', async () => {
  const first = await begin([calls(['clerk', { input: 'File it.' }])]);
  const { messages, outcome } = await first.history();
  const page = openPage(first, messages);
  expect(page.call(outcome.interrupts[0].toolCallId).name).toBe('refund');
  await page.run({ resume: [{ interruptId: outcome.interrupts[0].id, status: 'resolved', payload: true }] });
  expect(first.log).toEqual(['refund 7']);
  expect(shown(page.agent.messages)).toEqual(shown((await first.history()).messages));
});

test.each([
  ['refund', { amount: 7 }],
  ['clerk', { input: 'File it.' }],
  ['checkout', {}],
])('an edit of an approval in %s ends with what ran, also for a second tab', async (name, args) => {
  const page = await begin([calls([name, args])]);
  const [{ id: interruptId, toolCallId }] = page.agent.pendingInterrupts;
  const stale = openPage(page, (await page.history()).messages);
  await page.decide({ approved: true, editedArgs: { amount: 5 } });
  await stale.run({ resume: [{ interruptId, status: 'resolved', payload: true }] });
  for (const { agent, call } of [page, stale]) {
    expect(call(toolCallId).arguments).toBe('{"amount":5}');
    expect(agent.messages.find((it) => it.toolCallId === toolCallId).content).toBe('{"refunded":5}');
    expect(shown(agent.messages)).toEqual(shown((await page.history()).messages));
  }
  expect(page.log).toEqual(['refund 5']);
});

test('the page is left only its own calls, and answers them with tool messages', async () => {
  const page = await begin([calls('locate', 'mail')]);
  expect(page.offered.map((id) => page.call(id).name)).toEqual(['locate']);
  page.give(page.offered[0], '{"city":"Oslo"}');
  await page.run();
  expect([page.log, page.offered]).toEqual([['mail'], []]);
  expect(page.model.requests[1].messages.at(-2).content).toBe('{"city":"Oslo"}');
  await page.expectSameAfterReload();
});

test.each(['A1', '42', 'true'])('the answer %s to a question stays text', async (answer) => {
  const page = await begin([calls('ask')]);
  page.give(page.offered[0], answer);
  await page.run();
  expect(page.lastRead()).toBe(answer);
});

test('a result that is refused twice ends the run with an error', async () => {
  const page = await begin([calls('locate')]);
  for (let round = 0; round < 2; round++) {
    page.give(page.offered[0], '{"city":[]}');
    await page.run();
  }
  expect(page.events.at(-1)).toMatchObject({ type: 'RUN_ERROR', message: expect.stringContaining('city') });
  await page.expectSameAfterReload();
});

test('what the run withdraws leaves the messages, and is not left to the page', async () => {
  const page = await begin(['Hi.', { first: { text: 'It is on time', call: true }, text: 'It is late.' }]);
  await page.say('Where is it?');
  expect(page.agent.messages.map(({ content }) => content)).toEqual(['Hello.', 'Hi.', 'Where is it?', 'It is late.']);
  expect(page.offered).toEqual([]);
  await page.expectSameAfterReload();
});

test('the stop route ends a run as cancelled, with what it had finished', async () => {
  const server = desk('ag-ui', [calls('mail'), ({ onText }) => (onText('It is'), hang())]);
  const page = openPage(server);
  const running = page.say('Hello.');
  while (page.events.at(-1)?.delta !== 'It is') await tick();
  await server.fetch(`${API}/chat-1/stop`, { method: 'POST', headers: { 'content-type': 'application/json' } });
  await running;
  expect(page.events.at(-1).outcome).toEqual({ type: 'cancelled' });
  expect(page.agent.messages.at(-1).content).toBe('Sent.');
  expect(shown(page.agent.messages)).toEqual(shown((await server.history()).messages));
});

test('going on after a dropped connection does not add to the text that was cut short', async () => {
  const server = desk('ag-ui', [({ onText }) => (onText('It is'), hang()), 'It is late.']);
  const first = openPage(server);
  const running = first.say('Hello.');
  while (first.agent.messages.at(-1).content !== 'It is') await tick();
  const page = openPage(server, structuredClone(first.agent.messages));
  first.agent.abortRun();
  await running;
  expect((await server.history()).status).toBe('interrupted');
  await page.run();
  expect(page.agent.messages.map(({ content }) => content)).toEqual(['Hello.', 'It is late.']);
});

test('a failure is masked, and the reply can be regenerated', async () => {
  const page = await begin([new Error('key hunter2'), 'First.', 'Second.']);
  expect(page.events.at(-1)).toMatchObject({ type: 'RUN_ERROR', message: expect.not.stringContaining('hunter2') });
  for (const reply of ['First.', 'Second.']) {
    await page.run({ forwardedProps: { regenerate: true } });
    expect(page.agent.messages.map(({ content }) => content)).toEqual(['Hello.', reply]);
    await page.expectSameAfterReload();
    page.agent.setMessages(page.agent.messages.slice(0, 1));
  }
});

test('a question whose model call failed is read with the next', async () => {
  const server = desk('ag-ui', [() => Promise.reject(new Error('Down.'))]);
  const page = openPage(server);
  await page.say('First');
  await page.say('Again');
  expect(server.model.requests.at(-1).messages.map(({ content }) => content)).toEqual(['First', 'Again']);
});
