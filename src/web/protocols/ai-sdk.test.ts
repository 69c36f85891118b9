import { extractTools, ToolRegistry } from 'toolwright';
import { CodeTools } from 'toolwright/toolsets/code';
import { calls, hang, tick, toolOf } from '../../agent/fixtures/harness.js';
import { openPage, shown, versions } from './fixtures/ai-sdk-page.js';
import { API, desk, PIXEL } from './fixtures/desk.js';

const refund = (amount) => ['refund', { amount }];
const edit = (amount) => JSON.stringify({ arguments: { amount } });
const inOslo = (tool) => tool === 'locate' && { output: { city: 'Oslo' } };

function gate() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

describe.each(versions)('useChat $version', ({ sdk, version }) => {
  async function begin(turns, { tools = [], ...options } = {}) {
    const server = desk('ai-sdk', turns, tools);
    const page = openPage(sdk, server, options);
    await page.say('Hello.');
    async function expectSameAfterReload() {
      const { messages } = await server.history();
      await sdk.validateUIMessages({ messages });
      expect(shown(page.chat.messages)).toEqual(shown(messages));
    }
    return { ...server, ...page, server, expectSameAfterReload };
  }

  test('gets reasoning, text, calls, progress, values, masked errors and sources', async () => {
    const citations = [{ url: 'https://example.com/a', title: 'A' }, { fileId: 'file_1' }];
    const page = await begin([
      { reasoning: 'Let me see.', text: 'One\n\ndata: moment.', ...calls('look', 'fail') },
      { text: 'It is late.', citations },
    ]);
    expect(page.parts()).toMatchObject([
      { type: 'reasoning', text: 'Let me see.', state: 'done' },
      { type: 'text', text: 'One\n\ndata: moment.', state: 'done' },
      { type: 'tool-look', state: 'output-available', output: { status: 'late' } },
      { type: 'tool-fail', state: 'output-error', errorText: expect.not.stringContaining('hunter2') },
      { type: 'text', text: 'It is late.' },
      { type: 'source-url', url: 'https://example.com/a', title: 'A' },
      { type: 'source-document', title: 'file_1' },
    ]);
    const { toolCallId } = page.parts()[2];
    expect(page.notices).toEqual([{ type: 'data-progress', data: { toolCallId, message: 'Looking' } }]);
    expect([page.offered, page.posts.length]).toEqual([[], 1]);
    await page.expectSameAfterReload();
  });

  test('sees arguments while the model writes them', async () => {
    const server = desk('ai-sdk', [
      ({ onArguments }) => (onArguments({ callId: 'c', name: 'look', text: '{"order":"A' }), hang()),
    ]);
    const { chat, parts } = openPage(sdk, server);
    void chat.sendMessage({ text: 'Hello.' });
    while (!parts().at(-1)?.input && !chat.error) await tick();
    expect(parts()).toMatchObject([{ type: 'tool-look', state: 'input-streaming', input: { order: 'A' } }]);
    await chat.stop();
  });

  test('shows each call once when the model repeats an id', async () => {
    const same = calls(['look', { n: 1 }, 'call_0'], ['look', { n: 2 }, 'call_0'], ['mail', {}, '']);
    const page = await begin([same, 'First.', same]);
    await page.say('Again.');
    expect(page.parts().map(({ input }) => input)).toEqual([{ n: 1 }, { n: 2 }, {}, undefined]);
    await page.expectSameAfterReload();
  });

  test('sends and gets files', async () => {
    const page = await begin(['Hi.', calls('draw')]);
    await page.say('Copy it.', [{ type: 'file', url: PIXEL, mediaType: 'image/png' }]);
    expect(page.model.requests[1].messages.at(-1).content).toContainEqual({ type: 'image', url: PIXEL });
    expect(page.parts()[1]).toEqual({ type: 'file', url: PIXEL, mediaType: 'image/png' });
    await page.expectSameAfterReload();
  });

  test('sends an approval by itself, though a call is queued behind it, and after a reload', async () => {
    const first = await begin([calls(refund(80), 'mail')]);
    expect(first.parts()).toMatchObject([{ state: 'approval-requested' }, { toolMetadata: { queued: true } }]);
    await first.expectSameAfterReload();
    const page = openPage(sdk, first.server, await first.history());
    await page.decide(page.approvals()[0], true);
    expect(first.log).toEqual(['refund 80', 'mail']);
    expect(shown(page.chat.messages)).toEqual(shown((await first.history()).messages));
  });

  test('keeps each edit with its call, and a refusal with its reason', async () => {
    const page = await begin([calls(refund(80), refund(90), refund(70))]);
    const [first, second, third] = page.approvals();
    await page.decide(first, true, edit(8));
    await page.decide(second, false, 'Too much.');
    await page.decide(third, true, 'Fine by me.');
    expect(page.log).toEqual(['refund 8', 'refund 70']);
    expect(page.parts().map(({ state }) => state)).toEqual([
      'output-available',
      'output-denied',
      'output-available',
      'done',
    ]);
    expect(JSON.stringify(page.model.requests[1].messages)).toContain('Too much.');
    await page.expectSameAfterReload();
  });

  test('is asked again, with the problem, when an edit is refused', async () => {
    const page = await begin([calls(refund(80))]);
    await page.decide(page.approvals()[0], true, edit(500));
    expect(page.approvals()).toMatchObject([
      { input: { amount: 80 }, toolMetadata: { problem: expect.stringContaining('100') } },
    ]);
    await page.expectSameAfterReload();
    await page.decide(page.approvals()[0], true, edit(50));
    expect(page.log).toEqual(['refund 50']);
    await page.expectSameAfterReload();
  });

  test.each(['{"amount":8}', '{"arguments":', '{"arguments":8}'])(
    'does not take the edit %s for a yes',
    async (reason) => {
      const page = await begin([calls(refund(80))]);
      await page.decide(page.approvals()[0], true, reason);
      expect([page.log, page.chat.error.message]).toEqual([[], expect.stringContaining('To edit a call')]);
    },
  );

  test.each([
    ['an agent', ['clerk', { input: 'File it.' }, 'call_0'], 7],
    ['a tool', ['checkout', {}], 9],
    ['a script', ['run_javascript', { code: 'return await tools.pay({ amount: 5 })' }], 5],
  ])('approves a call inside %s', async (_kind, call, amount) => {
    const paid = [];
    const pay = toolOf('pay', (args) => paid.push(`refund ${args.amount}`), { needsApproval: true });
    const page = await begin([calls(call)], { tools: extractTools(new CodeTools({ tools: new ToolRegistry([pay]) })) });
    const parentId = page.parts()[0].toolCallId;
    expect(page.approvals()).toMatchObject([{ input: { amount }, toolMetadata: { parentId } }]);
    await page.expectSameAfterReload();
    await page.decide(page.approvals()[0], true);
    expect([...page.log, ...paid]).toEqual([`refund ${amount}`]);
    expect(page.parts().map(({ state }) => state)).toEqual(['output-available', 'output-available', 'done']);
    await page.expectSameAfterReload();
  });

  test('runs only its own tools, once each, also behind an approval', async () => {
    const page = await begin([calls('look', refund(1), 'locate')], { runs: inOslo });
    await page.decide(page.approvals()[0], true);
    expect([page.offered, page.posts.length]).toEqual([['locate'], 3]);
    expect(page.model.requests[1].messages.at(-1).content).toBe('{"city":"Oslo"}');
    await page.expectSameAfterReload();
  });

  test('puts a question to the user, who answers after a reload', async () => {
    const first = await begin([calls(['ask', { question: 'Which order?' }])]);
    const { chat, parts, settled } = openPage(sdk, first.server, await first.history());
    expect(parts()).toMatchObject([{ state: 'input-available', input: { question: 'Which order?' } }]);
    await chat.addToolOutput({ tool: 'ask', toolCallId: parts()[0].toolCallId, output: 'A1' }).then(settled);
    expect(first.model.requests[1].messages.at(-1).content).toBe('A1');
  });

  test('tells the model when its tool fails', async () => {
    const page = await begin([calls('locate')], { runs: () => ({ state: 'output-error', errorText: 'No signal.' }) });
    expect(page.model.requests[1].messages.at(-1).content).toContain('No signal.');
    await page.expectSameAfterReload();
  });

  test('does not loop on a result that is always refused, and can still mend it', async () => {
    const page = await begin([calls('locate')], { runs: () => ({ output: { city: 7 } }) });
    expect([page.posts.length, page.chat.error.message]).toEqual([3, expect.stringContaining('city')]);
    await page.chat.addToolOutput({ toolCallId: page.parts()[0].toolCallId, output: { city: 'Oslo' } });
    await page.chat.sendMessage();
    expect(page.parts().at(-1).text).toBe('Done.');
  });

  test('does not loop in a second tab that decides too late', async () => {
    const first = await begin([calls(refund(80))]);
    const late = openPage(sdk, first.server, await first.history());
    await first.decide(first.approvals()[0], true);
    await late.decide(late.approvals()[0], true);
    expect([first.log, first.posts.length]).toEqual([['refund 80'], 3]);
  });

  test('does not loop in a second tab that answers too late, while an approval waits', async () => {
    const first = await begin([calls('ask', refund(80))]);
    const late = openPage(sdk, first.server, await first.history());
    const { toolCallId } = first.parts()[0];
    await first.chat.addToolOutput({ toolCallId, output: 'A1' }).then(first.settled);
    await late.chat.addToolOutput({ toolCallId, output: 'B2' }).then(late.settled);
    expect([late.parts()[0].output, first.posts.length]).toEqual(['A1', 3]);
  });

  test('cannot decide a call that a later message has closed', async () => {
    const page = await begin([calls(refund(80)), calls(refund(90))]);
    const [closed] = page.approvals();
    await page.say('No, refund 90.');
    await page.chat.addToolApprovalResponse({ id: closed.approval.id, approved: true });
    await page.chat.sendMessage();
    expect([page.log, page.chat.error.message]).toEqual([[], expect.stringContaining('has closed that call')]);
    expect(page.approvals()).toMatchObject([{ input: { amount: 90 } }]);
  });

  test('stops a reply, and goes on with the chat', async () => {
    const server = desk('ai-sdk', [calls('mail'), ({ onText }) => (onText('It is'), hang())]);
    const { chat, parts, say } = openPage(sdk, server);
    void chat.sendMessage({ text: 'Hello.' });
    while (parts().at(-1)?.text !== 'It is' && !chat.error) await tick();
    await chat.stop();
    await say('Be brief.');
    expect([server.model.requests[1].signal.aborted, server.log, parts()[0].text]).toEqual([true, ['mail'], 'Done.']);
    expect(server.model.requests[2].messages.at(-2).content).toBe('Sent.');
  });

  test('picks up a running reply after a reload', async () => {
    const { promise, resolve } = gate();
    const server = desk('ai-sdk', [calls('look'), () => promise]);
    const first = openPage(sdk, server);
    const asked = first.say('Hello.');
    const second = openPage(sdk, server, { messages: [] });
    while (server.model.requests.length < 2) await tick();
    const resumed = second.chat.resumeStream();
    while (!second.parts()[0]?.output && !second.chat.error) await tick();
    resolve('It is late.');
    await Promise.all([asked, resumed]);
    expect(shown(second.chat.messages)).toEqual(shown(first.chat.messages).slice(1));
  });

  test('marks the text of a turn that fails, which is not stored', async () => {
    const page = await begin([({ onText }) => (onText('It is'), new Error('Lost.')), 'It is late.']);
    await page.chat.sendMessage();
    expect(shown(page.chat.messages)[1].parts.flatMap(({ text }) => text ?? [])).toEqual(['It is late.']);
  });

  test('hears of a handoff', async () => {
    const page = await begin([calls('transfer_to_billing')]);
    expect(page.notices).toEqual([{ type: 'data-handoff', data: { from: 'Desk', to: 'Billing' } }]);
    await page.expectSameAfterReload();
  });

  test('regenerates, also after a failure', async () => {
    const page = await begin([new Error('key hunter2'), 'First.', 'Second.']);
    expect(page.chat.error.message).not.toContain('hunter2');
    await page.chat.regenerate();
    await page.chat.regenerate();
    expect(page.chat.messages.map(({ parts }) => parts.at(-1).text)).toEqual(['Hello.', 'Second.']);
    await page.expectSameAfterReload();
  });

  const restarted = { first: { reasoning: 'Hm.', text: 'It is on time', call: true }, text: 'It is late.' };

  test('marks what the run withdraws, for code and for the reader', async () => {
    const page = await begin([restarted]);
    expect(page.parts()[1].text).toBe('It is on time\n\n[The above was withdrawn.]\n\n');
    expect(shown(page.chat.messages)[1].parts).toMatchObject([{ type: 'step-start' }, { text: 'It is late.' }]);
    expect(page.offered).toEqual([]);
    await page.expectSameAfterReload();
  });

  if (version >= 7) {
    test('removes what the run withdraws, with resetStep', async () => {
      const page = await begin([calls('look'), restarted], { body: { resetStep: true } });
      expect(page.parts()).toMatchObject([{ type: 'tool-look' }, { text: 'It is late.' }]);
    });
  }
});

test.each([
  [[], 'The body must be an object'],
  [{ messages: [] }, 'id must be a string'],
  [{ id: 'c', messages: [] }, 'The last of messages'],
  [{ id: 'c', messages: [{ id: 'm', role: 'system', parts: [] }] }, 'must have the role'],
  [{ id: 'c', messages: [{ id: 'm', role: 'user', parts: [null] }] }, 'parts must be an object'],
  [{ id: 'c', messages: [{ id: 'm', role: 'user', parts: [{ type: 'text' }] }] }, 'text must be a string'],
])('the body %j is refused', async (body, cause) => {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await desk('ai-sdk', []).fetch(API, init);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(cause)]);
});
