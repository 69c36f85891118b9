import { z } from 'zod';
import { SECRET, deskOf, serve, toolOf } from './fixtures/desk.js';
import { openPage } from './fixtures/page.js';
import { awkwardDesk, expectWholeResults } from './fixtures/results.js';

test('a result keeps its type, live and after a reload, however it was cut for the model', () =>
  expectWholeResults(serve({}, awkwardDesk())));

test("a validator's own error is not shown as the problem with a page's result", async () => {
  const outputSchema = z.string().refine(() => {
    throw new Error(SECRET);
  });
  const server = serve({}, deskOf({ tools: [toolOf('locate', () => '', { external: true, outputSchema })] }));
  const page = await openPage(server);
  await page.say('use locate');
  await page.addToolOutput({ tool: 'locate', toolCallId: page.part('locate').toolCallId, output: 'Oslo' });
  await page.sendMessage();
  for (const { part } of [page, await openPage(server)]) {
    expect(part('locate').toolMetadata.problem).toBe('The tool failed with an internal error.');
  }
});

test('a long result is whole after an edited approval too', async () => {
  const schema = z.object({ amount: z.number() });
  const refund = toolOf('refund', ({ amount }) => Array(amount).fill(1), {
    schema,
    needsApproval: true,
    maxResultLength: 50,
  });
  const server = serve({}, deskOf({ tools: [refund] }));
  const page = await openPage(server);
  await page.say('use refund');
  await page.approve('refund', { amount: 99 });
  for (const { part } of [page, await openPage(server)]) expect(part('refund').output).toHaveLength(99);
});
