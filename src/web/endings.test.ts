import * as v6 from 'ai';
import * as v7 from 'ai-7';
import { deskOf, obey, serve } from './fixtures/desk.js';
import { describeEndings, nestingDesk } from './fixtures/endings.js';
import { openPage, shown } from './fixtures/page.js';
import { Agent } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

describe.each([
  [6, v6],
  [7, v7],
])('useChat %i', (_version, sdk) => describeEndings((desk) => serve({}, desk), sdk));

test('a blocked edit leaves an approval waiting', async () => {
  const server = serve({}, deskOf({ guardrails: { input: [(text) => text !== 'Forbidden'] } }));
  const page = await openPage(server);
  await page.say('use refund');
  await page.sendMessage({ text: 'Forbidden', messageId: page.messages[0].id });
  await (await openPage(server)).approve('refund');
  expect(server.ran).toEqual(['refund 10']);
});

test("a page gets no more of a nested call than its agent's model, and no error that is not a ToolError", async () => {
  const redacting = {
    name: 'redacting',
    async tool(step, next) {
      const outcome = await next(step);
      return outcome.result?.ok ? { ...outcome, result: { ...outcome.result, text: 'Withheld.' } } : outcome;
    },
  };
  const { inner } = nestingDesk();
  const clerk = new Agent({ name: 'Clerk', model: scriptedModel(obey), tools: inner, plugins: [redacting] });
  const server = serve({}, deskOf({ tools: [clerk.asTool()] }));
  const page = await openPage(server);
  await page.say('use clerk');
  await page.approve('refund');
  expect([page.part('refund').output, (await openPage(server)).part('refund').output]).toEqual([
    'Withheld.',
    'Withheld.',
  ]);

  const open = serve({}, nestingDesk({ maskErrors: false }));
  const other = await openPage(open);
  for (const parent of ['agent', 'script']) {
    await other.say(`use ${parent}:refund`);
    await other.approve('refund', { amount: 99 });
    expect([other.part('refund').errorText, shown(other).at(-1)]).toEqual(['The tool failed.', 'Done.']);
  }
});

test('outside a chat, a history has nothing of the calls that waited', async () => {
  const { agent } = nestingDesk();
  const { state, pending } = await agent.run('use agent:refund');
  const { messages } = await agent.resume(state, { [pending[0].id]: true });
  expect(JSON.stringify([state, messages])).not.toMatch(/"(waited|nested|showsWaits)"/);
});
