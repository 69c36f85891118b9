import fc from 'fast-check';
import OpenAI from 'openai';
import { toAnthropic, toOpenAIChat, toOpenAIResponses } from 'toolwright/interop';
import { serve } from './fixtures/serve.js';
import { MIXED, MIXED_LOG, MIXED_RESULTS, calls, context, shop } from './fixtures/shop.js';
import { Turn } from './turn.js';

async function chatLoop(openai, registry, options) {
  const { tools, answer } = await toOpenAIChat(registry, options);
  const messages: any[] = [{ role: 'user', content: 'Go.' }];
  for (;;) {
    const completion = await openai.chat.completions.create({ model: 'm', messages, tools });
    const replies = await answer(completion);
    if (replies.length === 0) return completion.choices[0].message.content;
    messages.push(completion.choices[0].message, ...replies);
  }
}

async function responsesLoop(openai, registry, options) {
  const { tools, answer } = await toOpenAIResponses(registry, options);
  const input: any[] = [{ role: 'user', content: 'Go.' }];
  for (;;) {
    const response = await openai.responses.create({ model: 'm', input, tools });
    const replies = await answer(response);
    if (replies.length === 0) return response.output_text;
    input.push(...response.output, ...replies);
  }
}

describe.each([chatLoop, responsesLoop])('%p', (loop) => {
  async function play(turn, options = {}) {
    const { registry, log } = shop();
    const { baseURL, requests } = await serve([turn, 'Done.']);
    const output = await loop(new OpenAI({ baseURL, apiKey: 'none' }), registry, { context, ...options }).catch(
      (e) => e,
    );
    return { output, log, requests, results: requests[1]?.toolResults };
  }

  test('normalises, validates, redacts and orders calls', async () => {
    const { output, log, requests, results } = await play(MIXED);
    expect([output, results, log]).toEqual(['Done.', MIXED_RESULTS, MIXED_LOG]);
    expect(JSON.stringify(requests[0].body.tools)).not.toContain('admin');
  });

  test('runs a call that needs approval only with it', async () => {
    const turn = calls(['refund', { amount: 50 }]);
    expect(await play(turn)).toMatchObject({ log: [], results: [expect.stringMatching(/approval/)] });
    expect(await play(turn, { approve: () => true })).toMatchObject({ log: ['refund 50'] });
  });

  test('does not run the last call of a reply that was cut off', async () => {
    const { log, results } = await play({ ...calls(['refund', { amount: 1 }], ['write', '']), finishReason: 'length' });
    expect([log, results]).toEqual([['refund 1'], ['Refunded.', expect.stringMatching(/cut off/)]]);
  });

  test("stops at a tool with onError: 'throw'", async () => {
    const { output, log } = await play(calls(['fatal'], ['write']));
    expect([output.message, log]).toEqual(['postgres://app:hunter2@db is down', []]);
  });

  test('sends an attachment as an image', async () => {
    const { requests } = await play(calls(['chart'], ['read']));
    expect(JSON.stringify(requests[1].body)).toMatch(/"image_url":(\{"url":)?"data:image\/png;base64,cG5n"/);
  });
});

test("answers Anthropic's calls in one message, with failures marked", async () => {
  const { answer } = await toAnthropic(shop().registry);
  const content = ['chart', 'absent', 'write'].map((name) => ({ type: 'tool_use', id: name, name, input: {} }));
  const source = { type: 'base64', media_type: 'image/png', data: 'cG5n' };
  expect(await answer({ content, stop_reason: 'max_tokens' })).toMatchObject([
    {
      role: 'user',
      content: [
        { tool_use_id: 'chart', content: [{ type: 'text' }, { type: 'image', source }] },
        { tool_use_id: 'absent', is_error: true },
        { tool_use_id: 'write', is_error: true, content: expect.stringMatching(/cut off/) },
      ],
    },
  ]);
  expect(await answer({ content: [{ type: 'text' }] })).toEqual([]);
});

test('a write never overlaps or overtakes another call, even one that fails', async () => {
  const step = fc.record({ readOnly: fc.boolean(), fails: fc.boolean() });
  const property = fc.asyncProperty(fc.array(step), fc.scheduler(), async (steps, scheduler) => {
    const turn = new Turn();
    const ended = new Set();
    const early = [];
    const work = steps.map((tool, index) =>
      turn.run(tool, async () => {
        const blocks = (other, at) => !ended.has(at) && !(other.readOnly && tool.readOnly);
        if (steps.slice(0, index).some(blocks)) early.push(index);
        await scheduler.schedule(Promise.resolve());
        ended.add(index);
        if (tool.fails) throw new Error('Failed.');
      }),
    );
    await scheduler.waitFor(Promise.allSettled(work));
    expect([early, ended.size]).toEqual([[], steps.length]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
