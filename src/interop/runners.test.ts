// The runners' whole loops and approval flows, in each supported version, are in test/runners.slow.test.ts.
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { generateText, stepCountIs } from 'ai';
import { toAiSdkTools, toLangChainTools } from 'toolwright/interop';
import { serve } from './fixtures/serve.js';
import { MIXED, MIXED_LOG, MIXED_RESULTS, context, shop } from './fixtures/shop.js';

test('the AI SDK calls tools through the pipeline', async () => {
  const { registry, log } = shop();
  const { model, requests } = await serve([MIXED, 'Done.']);
  await generateText({
    model,
    prompt: 'Go.',
    tools: await toAiSdkTools(registry, { context }),
    stopWhen: stepCountIs(2),
  });
  expect([requests[1].toolResults, log]).toEqual([MIXED_RESULTS, MIXED_LOG]);
});

test("the AI SDK's executing a call is no approval, nor is an answer to an earlier call of the same id", async () => {
  const { registry, log } = shop();
  const { refund } = await toAiSdkTools(registry);
  const earlier = [
    { role: 'assistant', content: [{ type: 'tool-approval-request', approvalId: 'a', toolCallId: 'call_0' }] },
    { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'a', approved: true }] },
    { role: 'user', content: 'Again.' },
  ];
  for (const messages of [[], earlier]) {
    await expect(refund.execute({ amount: 50 }, { toolCallId: 'call_0', messages })).rejects.toThrow(/approval/);
  }
  expect(log).toEqual([]);
});

test('a LangChain tool shows its schema, and leaves checking to the pipeline', async () => {
  const { registry, log } = shop();
  const [quote, refund] = await toLangChainTools(registry, { context });
  expect(convertToOpenAITool(quote).function.parameters).toEqual(registry.get('quote').inputSchema);
  expect(await quote.invoke({ amount: '5', note: null })).toBe(MIXED_RESULTS[0]);
  expect(await refund.invoke({ type: 'tool_call', id: 'c', name: 'refund', args: { amount: 50 } })).toMatchObject({
    tool_call_id: 'c',
    status: 'error',
    content: expect.stringMatching(/approval/),
  });
  expect(log).toEqual([]);
});
