import { jest } from '@jest/globals';
import { createServer } from 'node:http';
import { Agent, MemoryStore, ToolwrightError, hostedMcpTool, openaiModel, webSearchTool } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { agentOf, calls, collect, failureOf, modes, stored, toolOf } from '../fixtures/harness.js';

const named = (name, replies) => Object.assign(scriptedModel(replies), { name });
const fails = (code) => () => Promise.reject(new ToolwrightError(code, `${code}.`));
const textOf = (events) => events.map((event) => (event.type === 'text' ? event.text : '')).join('');

describe.each(modes)('$mode', ({ run, resume }) => {
  test.each([
    ['an outage', (response) => response.writeHead(503).end('{}')],
    ['a limit', (response) => response.writeHead(429, { 'retry-after': '50' }).end('{}')],
    ['a reset', (response) => response.destroy()],
    ['silence', () => undefined],
  ])('%s goes to the next model at once', async (_case, answer) => {
    const hit = jest.fn(answer);
    const server = createServer((_request, response) => hit(response));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const first = openaiModel('first', { baseURL: `http://127.0.0.1:${server.address().port}/v1`, timeoutMs: 1000 });
    try {
      const result = await run(new Agent({ name: 'Main', model: [first, named('second', ['Hello.'])] }), 'Hi');
      expect([result.output, hit.mock.calls.length, result.usage.steps.at(-1).model]).toEqual(['Hello.', 1, 'second']);
    } finally {
      server.closeAllConnections();
      server.close();
    }
  });

  test('a write is not repeated, and the run stays with the fallback until that fails too', async () => {
    const pay = jest.fn(() => 'paid');
    const first = named('first', [calls('pay'), fails('model_server_error'), 'Done.']);
    const second = named('second', [calls('look'), calls('look'), fails('model_timeout')]);
    const tools = [toolOf('pay', pay), toolOf('look', () => 'seen')];
    const { output, usage } = await run(new Agent({ name: 'Main', model: [first, second], tools }), 'Go');
    expect([output, pay.mock.calls.length]).toEqual(['Done.', 1]);
    expect(usage.steps.map(({ model }) => model)).toEqual(['first', 'second', 'second', 'first']);
  });

  test.each(['model_unauthorized', 'model_request_refused'])('%s is not hidden by a fallback', async (code) => {
    const agent = new Agent({ name: 'Main', model: [named('first', fails(code)), named('second', ['Hello.'])] });
    expect((await failureOf(run(agent, 'Hi'))).code).toBe(code);
  });

  test('when all fail, the error names each cause', async () => {
    const model = [named('first', fails('model_timeout')), named('second', fails('model_rate_limited'))];
    const { code, message } = await failureOf(run(new Agent({ name: 'Main', model }), 'Hi'));
    expect([code, message]).toEqual([
      'model_rate_limited',
      'model_rate_limited. It was the fallback for: model_timeout.',
    ]);
  });

  test('a model for one run also serves its handoffs, and no other run', async () => {
    const billing = agentOf(['From billing.'], [], { name: 'Billing' });
    const agent = agentOf(['From the default.'], [], { handoffs: [billing] });
    const model = named('tenant', [calls('transfer_to_billing'), 'From the tenant.']);
    expect(await run(agent, 'Hi', { model })).toMatchObject({ output: 'From the tenant.', agentName: 'Billing' });
    expect((await run(agent, 'Hi')).output).toBe('From the default.');
  });

  test('a run that had its own model is not resumed on another by oversight, and its pause is kept', async () => {
    const agent = agentOf(['From the default.'], [toolOf('pay', () => 'paid', { needsApproval: true })]);
    const [model, conversation] = [named('tenant', [calls('pay'), 'Paid.']), new MemoryStore().conversation('c')];
    const { state, pending } = await run(agent, 'Pay', { model, conversation });
    const decisions = { [pending[0].id]: true };
    await expect(resume(agent, stored(state), decisions, { conversation })).rejects.toMatchObject({
      code: 'missing_model',
    });
    expect((await resume(agent, stored(state), decisions, { conversation, model })).output).toBe('Paid.');
  });

  test('a call that the provider cannot read is asked for again, and then is an error', async () => {
    const malformed = async () => ({
      message: { role: 'assistant', content: 'I will' },
      finishReason: 'malformed_call',
      fault: 'missing property "id"',
    });
    const respond = jest.fn(malformed);
    const error = await failureOf(run(new Agent({ name: 'Main', model: { name: 'm', provider: 'p', respond } }), 'Go'));
    expect([error.code, error.usage.requests]).toEqual(['model_call_malformed', 3]);
    expect(respond.mock.calls[1][0].messages.at(-1).content).toContain('nothing ran: missing property "id".');
    expect(JSON.stringify(error.messages)).not.toContain('I will');
  });
});

describe('a stream', () => {
  const breaking = (listener) => named('first', (request) => (request[listener]('Well, '), fails('model_reply_cut')()));

  test('never shows text again from another model', async () => {
    const second = named('second', ['Hello.']);
    const stream = new Agent({ name: 'Main', model: [breaking('onText'), second] }).stream('Hi');
    expect([(await failureOf(collect(stream))).code, second.requests.length]).toEqual(['model_reply_cut', 0]);
  });

  test.each([
    ['write', 'Hello.'],
    ['read', 'model_reply_cut'],
  ])('that breaks after a whole call of a %s gives %s', async (name, expected) => {
    const respond = (request) => (request.onToolCall({ id: 'c', name, arguments: '{}' }), fails('model_reply_cut')());
    const tools = [toolOf('write', () => 1), toolOf('read', () => 1, { readOnly: true })];
    const agent = new Agent({ name: 'Main', model: [named('first', respond), named('second', ['Hello.'])], tools });
    expect(await collect(agent.stream('Hi')).then(textOf, ({ code }) => code)).toBe(expected);
  });

  test("withdraws an inner agent's text, which is not the answer", async () => {
    const inner = new Agent({ name: 'Inner', model: [breaking('onText'), named('second', ['Hello.'])] });
    const events = await collect(agentOf([calls(['inner', { input: 'Hi' }]), 'Done.'], [inner.asTool()]).stream('Hi'));
    expect(events.find(({ type }) => type === 'tool_result').text).toBe('Hello.');
    expect(events.filter(({ event }) => event?.type === 'retry')).toHaveLength(1);
  });

  test('withdraws reasoning, and goes on', async () => {
    const model = [breaking('onReasoning'), named('second', ['Hello.'])];
    const events = await collect(new Agent({ name: 'Main', model }).stream('Hi'));
    expect([events.filter(({ type }) => type === 'retry').length, textOf(events)]).toEqual([1, 'Hello.']);
  });
});

test('each model gets the hosted tools that it can run, and the list takes as many tools as its weakest', async () => {
  const first = Object.assign(named('first', fails('model_timeout')), { hosts: 'openai.responses', maxTools: 500 });
  const second = Object.assign(named('second', ['Hello.']), { hosts: undefined, maxTools: 20, provider: 'other' });
  const agent = new Agent({
    name: 'Main',
    model: [first, second],
    tools: [webSearchTool()],
    modelSettings: { extra: { seed: 1 } },
  });
  await agent.run('Hi');
  expect([first, second].map(({ requests }) => requests[0].hostedTools.length)).toEqual([1, 0]);
  expect([first, second].map(({ requests }) => requests[0].settings.extra)).toEqual([{ seed: 1 }, undefined]);
  expect(agent.model.maxTools).toBe(20);
});

test.each([[[]], [[undefined]], [{}], [() => undefined]])('%j is no model', (model) => {
  expect(() => new Agent({ name: 'Main', model })).toThrow('give it a model');
});

test.each([
  ['a refusal to start', 'Hello.', () => Response.json({ error: { message: 'Slow down.' } }, { status: 429 })],
  [
    'a limit met on the way',
    'model_rate_limited',
    () => Response.json({ error: { code: 'rate_limit_exceeded', message: 'Slow down.' } }),
  ],
])('with a hosted MCP server, %s gives %s', async (_case, expected, fetch) => {
  const first = openaiModel('gpt-5', {
    baseURL: 'https://api.openai.com/v1',
    apiKey: 'key',
    fetch: async () => fetch(),
  });
  const tools = [
    hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://wiki.example/mcp', requireApproval: 'never' }),
  ];
  const end = await new Agent({ name: 'Main', model: [first, named('second', ['Hello.'])], tools })
    .run('Hi')
    .catch((error) => error);
  expect(end.output ?? end.code).toBe(expected);
});
