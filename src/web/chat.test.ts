import * as v6 from 'ai';
import * as v7 from 'ai-7';
import { Agent } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { SECRET, deskOf, obey, serve, toolOf } from './fixtures/desk.js';
import { openPage, post, shown, stop, textOf, until } from './fixtures/page.js';

const contents = ({ messages }) => messages.map(({ content }) => content);

describe.each([
  [6, v6],
  [7, v7],
])('useChat %i', (_version, sdk) => {
  const open = (server) => openPage(server, { sdk });

  test('a reload shows the same messages under the same ids, with results as values', async () => {
    const server = serve();
    const page = await open(server);
    await page.say('Hello');
    await page.say('use lookup code email');
    expect(['lookup', 'code', 'email'].map((name) => page.part(name).output)).toEqual([
      { status: 'sent' },
      '123',
      null,
    ]);
    const again = await open(server);
    expect(again.messages).toMatchObject(JSON.parse(JSON.stringify(page.messages)));
    expect(again.history).toMatchObject({ running: false, status: 'completed' });
  });

  test('an approval outlives a reload, a refused edit stays waiting, and the history has what ran', async () => {
    const server = serve();
    await (await open(server)).say('use refund email');
    const page = await open(server);
    await page.approve('refund', { amount: 500 });
    for (const each of [page, await open(server)]) {
      expect(each.part('refund')).toMatchObject({ state: 'approval-requested', input: { amount: 10 } });
      expect(each.part('refund').toolMetadata.problem).toMatch('100');
    }
    expect(server.ran).toEqual([]);
    await page.approve('refund', { amount: 5 });
    expect(server.ran).toEqual(['refund 5', 'email']);
    expect(page.part('refund')).toMatchObject({ input: { amount: 5 }, output: { refunded: 5 } });
    const again = await open(server);
    expect(shown(again)).toEqual(shown(page));
    expect(again.part('refund')).toMatchObject({ input: { amount: 5 }, output: { refunded: 5 } });
  });

  test('a second approval, at once or from a stale tab, runs nothing and is told the outcome', async () => {
    const server = serve();
    await (await open(server)).say('use refund');
    const tabs = [await open(server), await open(server), await open(server)];
    await Promise.all([tabs[0].approve('refund'), tabs[1].approve('refund')]);
    await tabs[2].approve('refund');
    expect(server.ran).toEqual(['refund 10']);
    for (const tab of tabs) expect(shown(tab)).toEqual(['use refund', 'refund: output-available', 'Done.']);
    expect(server.errors).toEqual([]);
  });

  test("a page's result is checked, and stays waiting if it is refused", async () => {
    const server = serve();
    const page = await open(server);
    await page.say('use locate');
    const give = async (output) => {
      await page.addToolOutput({ tool: 'locate', toolCallId: page.part('locate').toolCallId, output });
      await page.sendMessage();
    };
    await give({ town: 'Oslo' });
    expect((await open(server)).part('locate').toolMetadata.problem).toMatch('city');
    await give({ city: 'Oslo' });
    expect(server.model.requests.at(-1).messages.at(-1).content).toBe('{"city":"Oslo"}');
  });

  test('stop() cancels the run, and the page goes on without repeating a write', async () => {
    const usage = [];
    const server = serve({ caller: () => ({ id: 1, onUsage: (step) => usage.push(step) }) });
    const page = await open(server);
    const sent = page.say('use email slow refund');
    await server.entered;
    await Promise.all([page.stop(), sent]);
    const again = await open(server);
    expect(again.history).toMatchObject({ running: false, status: 'interrupted' });
    expect(again.part('email').state).toBe('output-available');
    expect([usage.length, server.model.requests.length]).toEqual([1, 1]);
    await again.sendMessage();
    expect(shown(again).at(-1)).toBe('Done.');
    expect([server.ran, server.errors]).toEqual([['email', 'slow'], []]);
  });

  test('a second tab follows the run, which lasts while either is there', async () => {
    const server = serve();
    const first = await open(server);
    const sent = first.say('use email slow');
    await server.entered;
    const second = await open(server);
    expect([second.history.running, shown(second)]).toEqual([true, ['use email slow']]);
    const resumed = second.resumeStream();
    await until(() => second.part('slow'));
    await Promise.all([first.stop(), sent]);
    server.release('At last.');
    await resumed;
    expect(shown(second)).toEqual(['use email slow', 'email: output-available', 'slow: output-available', 'Done.']);
    await second.resumeStream();
    expect(server.model.requests).toHaveLength(2);
  });

  test('regenerate asks afresh after reads, and keeps a write', async () => {
    const server = serve();
    const page = await open(server);
    await page.say('use lookup');
    await page.regenerate();
    await page.say('use email');
    await page.regenerate();
    expect(server.ran).toEqual(['lookup', 'lookup', 'email']);
    const whole = ['use lookup', 'lookup: output-available', 'Done.', 'use email', 'email: output-available', 'Done.'];
    expect([shown(page), shown(await open(server))]).toEqual([whole, whole]);
  });

  test('an edit replaces the last question, unless that has led to a write', async () => {
    const server = serve();
    const page = await open(server);
    await page.say('Helo');
    const messageId = page.messages[0].id;
    await page.sendMessage({ text: 'use email', messageId });
    await page.sendMessage({ text: 'Sorry', messageId });
    const again = await open(server);
    expect(shown(again)).toEqual(['use email', 'email: output-available', 'Sorry', 'Re: Sorry']);
    expect(new Set(again.messages.map(({ id }) => id)).size).toBe(4);
    await again.sendMessage({ text: 'Earlier', messageId: again.messages[0].id });
    expect(again.error.message).toMatch('Only the last message');
  });
});

test('only a ToolError is shown, live, after a reload, and through the model', async () => {
  const server = serve();
  const page = await openPage(server);
  await page.say('use crash missing');
  const again = await openPage(server);
  for (const each of [page, again]) expect(each.part('missing').errorText).toBe('No such order.');
  expect(JSON.stringify([page.messages, again.messages, server.model.requests])).not.toMatch(SECRET);
  expect(server.errors.map(({ message }) => message)).toEqual([SECRET]);
});

test('an error that the model was allowed to read is still kept from the page', async () => {
  const server = serve({}, deskOf({ maskErrors: false }));
  const page = await openPage(server);
  await page.say('use crash');
  await deskOf().agent.run('use crash', { conversation: server.handler.conversation('ada', 'c1') });
  expect(JSON.stringify(server.model.requests)).toMatch(SECRET);
  expect(JSON.stringify([page.messages, (await openPage(server)).messages])).not.toMatch(SECRET);
});

test('a new message gets through after a failure, a block and an abandoned approval', async () => {
  const guardrails = { input: [(text) => text !== 'Forbidden' || SECRET], output: [(text) => text !== 'Re: Rude'] };
  const reply = (request) =>
    request.messages.at(-1).content === 'Outage' ? Promise.reject(new Error(SECRET)) : obey(request);
  const server = serve({}, deskOf({ guardrails }, reply));
  const page = await openPage(server);
  const ends = [];
  for (const text of ['Outage', 'Forbidden', 'Rude', 'use refund']) {
    await page.say(text);
    ends.push([page.error?.message, (await openPage(server)).history.status]);
    await page.say('Hello');
    expect(shown(page).at(-1)).toBe('Re: Hello');
  }
  expect(ends).toEqual([
    ['Something went wrong.', 'failed'],
    ['This message was blocked.', 'completed'],
    ['The answer was blocked.', 'failed'],
    [undefined, 'waiting'],
  ]);
  await textOf(
    post(
      server,
      [page.messages.at(-3)].map(({ parts, ...rest }) => ({
        ...rest,
        parts: parts.map((part) => ({
          ...part,
          state: 'approval-responded',
          approval: { ...part.approval, approved: true },
        })),
      })),
    ),
  );
  expect(server.ran).toEqual([]);
  expect(contents(server.model.requests.at(-1))).not.toContain('Forbidden');
});

test('a question that is cut off before the model has replied is kept', async () => {
  const reply = (request) => (request.messages.length === 1 ? new Promise(() => undefined) : obey(request));
  const server = serve({}, deskOf({}, reply));
  const page = await openPage(server);
  const sent = page.say('First');
  await until(() => server.model.requests.length > 0);
  await Promise.all([page.stop(), sent]);
  await page.say('Second');
  expect(contents(server.model.requests.at(-1))).toEqual(['First', 'Second']);
});

test('with keepRunning a run outlives its connection, until its own caller stops it', async () => {
  const server = serve({ keepRunning: true });
  const page = await openPage(server);
  const sent = page.say('use slow email');
  await server.entered;
  await Promise.all([page.stop(), sent, stop(server, 'eve')]);
  expect((await openPage(server)).history.running).toBe(true);
  expect((await stop(server)).status).toBe(204);
  expect((await openPage(server)).history).toMatchObject({ running: false, status: 'interrupted' });
  expect(server.ran).toEqual(['slow']);
});

test("after a handoff the next message goes to the agent in control, under the first one's guardrails", async () => {
  const billing = new Agent({ name: 'Billing', model: scriptedModel(() => 'Billing here.') });
  const guardrails = { input: [(text) => text !== 'Forbidden'] };
  const page = await openPage(serve({}, deskOf({ handoffs: [billing], guardrails })));
  await page.say('use transfer_to_billing');
  await page.say('Hello');
  await page.regenerate();
  expect(shown(page).slice(-2)).toEqual(['Hello', 'Billing here.']);
  await page.say('Forbidden');
  expect(page.error.message).toBe('This message was blocked.');
});

test('regenerate after a write is judged by its question, and mustCall does not force the write again', async () => {
  const [judged, ran] = [[], []];
  const guardrails = { input: [(text) => judged.push(text) > 0] };
  const tools = [toolOf('email', () => ran.push('email'))];
  const page = await openPage(serve({}, deskOf({ tools, guardrails, mustCall: 'email' })));
  await page.say('use email');
  await page.regenerate();
  expect([page.error, judged, ran]).toEqual([undefined, ['use email', 'use email'], ['email']]);
});

test("a caller's context, model and budget hold for their runs, and injected values stay on the server", async () => {
  const seen = [];
  const tools = [
    toolOf('pay', (args, { context }) => void seen.push(context), {
      needsApproval: true,
      inject: { key: () => SECRET },
      schema: { type: 'object', properties: { key: { type: 'string' } } },
    }),
  ];
  const model = scriptedModel(obey);
  const given = { id: 'ada', context: 'acme', model };
  const server = serve({ caller: () => given }, deskOf({ tools }));
  const page = await openPage(server);
  await page.say('use pay');
  expect(JSON.stringify([page.messages, (await openPage(server)).messages])).not.toMatch(SECRET);
  await page.approve('pay');
  expect([seen, model.requests.length, server.model.requests.length]).toEqual([['acme'], 2, 0]);
  Object.assign(given, { budget: { timeMs: 20 }, model: scriptedModel(() => new Promise(() => undefined)) });
  await page.say('Hello');
  expect(page.error.message).toBe('The reply reached its limit.');
});

test('the application can add to, read and delete a chat, whose taken-back replies leave no gap', async () => {
  const server = serve();
  const conversation = server.handler.conversation('ada', 'c1');
  await conversation.append([
    { role: 'system', content: SECRET },
    { role: 'assistant', content: 'Welcome.' },
  ]);
  const page = await openPage(server);
  await page.say('Hello');
  for (let count = 0; count < 5; count++) await page.regenerate();
  expect(shown(await openPage(server))).toEqual(['Welcome.', 'Hello', 'Re: Hello']);
  expect(await server.store.conversation(conversation.id, { maxMessages: 4 }).messages()).toHaveLength(4);
  await conversation.delete();
  expect((await openPage(server)).messages).toEqual([]);
});
