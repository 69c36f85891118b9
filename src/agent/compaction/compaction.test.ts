import { jest } from '@jest/globals';
import fc from 'fast-check';
import { Agent, MemoryStore, ToolwrightError, image, trimMessages } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { agentOf, calls, failureOf, modes, resultsIn, stored, toolOf } from '../fixtures/harness.js';
import { fileOf, pointerIn, read, rewritesIn, windowed, write } from '../fixtures/windowed.js';

describe.each(['ahead', 'on overflow', 'nothing'])('a model that tells its window %s', (tells) => {
  test('takes 500 turns of one run in 32,000 tokens, and keeps the task and the writes', async () => {
    let turn = 0;
    const next = () => (++turn > 500 ? 'Done.' : calls([turn % 5 ? 'read' : 'write', { n: turn }, `c${turn}`]));
    const model = windowed(32_000, next, { tells });
    const conversation = new MemoryStore().conversation('c');
    const agent = new Agent({ name: 'Coder', model, tools: [read, write], maxIterations: 600 });
    const input = [
      { role: 'system', content: 'Use tabs.' },
      { role: 'user', content: 'Port the parser.' },
    ];
    const { output, messages, usage } = await agent.run(input, { conversation });

    const { log } = model;
    expect([output, usage.requests]).toEqual(['Done.', 501 + log.summaries]);
    expect(log.refusals).toBeLessThanOrEqual(tells === 'ahead' ? 0 : 1);
    expect(rewritesIn(log)).toBeLessThan(40);
    for (const kept of ['Use tabs.', 'Port the parser.', 'The notes.']) expect(log.prompts.at(-1)).toContain(kept);
    for (let n = 5; n <= 500; n += 5) expect(log.prompts.at(-1)).toContain(`Wrote ${n}.`);
    expect(await conversation.messages()).toEqual(stored(messages));
    expect(resultsIn({ messages })[0]).toBe(fileOf(1));
    expect((await conversation.entries.read({})).every(({ data }) => data.length < 150_000)).toBe(true);
  });

  test('takes 300 questions, with a prompt that grows across runs and a load that does not', async () => {
    const model = windowed(
      16_000,
      ({ messages }) => (messages.at(-1).role === 'user' ? calls(['read', { n: 1 }, 'call_0']) : 'Read.'),
      { tells },
    );
    const store = new MemoryStore();
    const reads = jest.spyOn(store, 'read');
    const agent = new Agent({ name: 'Main', model, tools: [read] });
    let last;
    for (let n = 1; n <= 300; n++) last = await agent.run(`Question ${n}?`, { conversation: store.conversation('c') });
    expect(model.log.refusals).toBeLessThanOrEqual(2);
    expect(rewritesIn(model.log)).toBeLessThan(60);
    expect(model.log.prompts.at(-1)).toContain('Question 1?');
    expect(Math.max(...reads.mock.calls.map(([, { last }]) => last))).toBeLessThan(100);
    expect(last.messages.length).toBeLessThan(200);
    expect(await store.conversation('c').messages()).toHaveLength(1200);
  });
});

describe.each(modes)('in a $mode run', ({ run, resume }) => {
  test('a result that was cut can be paged and searched, also after a pause', async () => {
    const rows = Array.from({ length: 9000 }, (_, id) => ({ id, name: `Row ${id}` }));
    const list = toolOf('list', () => rows, { readOnly: true });
    const asking =
      (more) =>
      ({ messages }) =>
        calls(['read_history', { ...pointerIn(messages[2].content), ...more }]);
    const replies = [calls('list', ['pay', {}, 'p']), asking({}), asking({ search: 'row 8999', offset: 0 }), 'Done.'];
    const agent = agentOf(replies, [list, toolOf('pay', () => 'Paid.', { needsApproval: true })]);
    const [first, , second, found] = resultsIn(
      await resume(agent, stored((await run(agent, 'Go.')).state), { p: true }),
    );
    expect(first.slice(0, 50_000) + second.slice(0, 8000)).toBe(JSON.stringify(rows).slice(0, 58_000));
    expect(found).toMatch(/^Matches: 1\.\n.*\{"id":8999,"name":"Row 8999"\}\]$/);
    expect(agent.model.requests.map(({ tools }) => tools.length)).toEqual([2, 3, 3, 3]);
    expect(agent.model.requests[1].messages[2]).not.toHaveProperty('uncut');
  });

  test('one result that is larger than the window is cut to fit', async () => {
    const model = windowed(8000, ({ messages }) =>
      messages.length === 1 ? calls(['read', { n: 1, length: 45_000 }]) : 'Done.',
    );
    const result = await run(new Agent({ name: 'Main', model, tools: [read] }), 'Go.');
    expect([result.output, resultsIn(result)[0].length > 45_000, model.log.summaries]).toEqual(['Done.', true, 0]);
    expect(model.log.prompts[1]).toContain('For more: read_history');
  });

  test('a question that is larger than the window is refused, and the next is answered', async () => {
    const agent = new Agent({ name: 'Main', model: windowed(8000, () => 'Fine.') });
    const conversation = new MemoryStore().conversation('c');
    await run(agent, 'Hello.', { conversation });
    expect((await failureOf(run(agent, fileOf(1, 40_000), { conversation }))).code).toBe('model_context_exceeded');
    expect((await run(agent, 'Still there?', { conversation })).output).toBe('Fine.');
  });

  test('with compaction: false, an overflow is an error', async () => {
    const model = windowed(8000, () => calls(['read', { n: 1, length: 9000 }]), { tells: 'ahead' });
    const error = await failureOf(run(new Agent({ name: 'Main', model, tools: [read], compaction: false }), 'Go.'));
    expect([error.code, model.log.refusals]).toEqual(['model_context_exceeded', 1]);
  });
});

async function longConversation(store, id, count = 200) {
  const conversation = store.conversation(id);
  for (let n = 1; n <= count; n++) {
    await conversation.append([
      { role: 'user', content: `Question ${n} of ${id}?` },
      {
        role: 'assistant',
        content: '',
        toolCalls: [{ id: `c${n}`, name: n === 3 ? 'write' : 'read', arguments: `{"n":${n}}` }],
      },
      n === 3
        ? { role: 'tool', callId: 'c3', name: 'write', content: 'Error: Its outcome is unknown.', isError: true }
        : { role: 'tool', callId: `c${n}`, name: 'read', content: `${fileOf(n)} secret-${id}-${n}.` },
      { role: 'assistant', content: 'Read.' },
    ]);
  }
  return conversation;
}

test('what a summary has replaced can be searched and read, in that conversation only', async () => {
  const store = new MemoryStore();
  const [alice, bob] = [await longConversation(store, 'alice'), await longConversation(store, 'bob')];
  const asking = ({ messages }) =>
    messages.at(-1).role === 'user' ? calls(['read_history', JSON.parse(messages.at(-1).content)]) : 'Done.';
  const agent = new Agent({ name: 'Main', model: windowed(16_000, asking), tools: [read, write] });
  const ask = async (conversation, query) => resultsIn(await agent.run(JSON.stringify(query), { conversation })).at(-1);

  await ask(alice, { search: 'nothing like it' });
  const id = /id (\w+)/.exec(
    await ask(alice, { search: 'SECRET-alice-2.' }).then((text) => text.split('\n').at(-1)),
  )[1];
  expect(await ask(alice, { id })).toContain(`${fileOf(2)} secret-alice-2.`);
  expect(await ask(bob, { id })).toContain('Nothing in this conversation has that id');
  expect(await ask(bob, { search: 'secret-alice' })).not.toContain('result of read');
  expect(agent.model.log.prompts[2]).toContain('write({\\"n\\":3}) NOT SETTLED');
});

test.each([
  ['fails', () => Promise.reject(new ToolwrightError('model_server_error', 'Down.'))],
  ['is a call', () => calls('read')],
])('a summary that %s gives way to an excerpt', async (_case, summary) => {
  const model = windowed(16_000, () => 'Fine.', { summary });
  await new Agent({ name: 'Main', model }).run('And now?', {
    conversation: await longConversation(new MemoryStore(), 'c'),
  });
  expect(model.log.prompts[0]).toMatch(/Notes on what followed.*user: Question 19\d of c/);
});

test("another model may write the summaries, and is on the run's bill", async () => {
  const writer = Object.assign(scriptedModel(['<think>Hm.</think>Short notes.']), { name: 'cheap' });
  const agent = agentOf(['Fine.'], [], { compaction: { contextWindow: 16_000, model: writer } });
  const { usage } = await agent.run('And now?', { conversation: await longConversation(new MemoryStore(), 'c') });
  expect(usage.steps.map(({ model }) => model)).toEqual(['cheap', agent.model.name]);
  expect(agent.model.requests[0].messages[0].content).toContain('instructions:\nShort notes.');
});

test('a result that a plugin or the application has redacted cannot be read uncut', async () => {
  const long = toolOf('long', () => `card 4111 ${'x'.repeat(200)} card 4222`, { maxResultLength: 100 });
  const redact = (text) => text.replace(/\d{4}/g, '####');
  const searching = [calls(['read_history', { search: 'card' }]), 'Done.'];
  async function tool(step, next) {
    const outcome = await next(step);
    if (step.call.name === 'long') outcome.result.text = redact(outcome.result.text);
    return outcome;
  }
  const plugged = await agentOf([calls('long'), ...searching], [long], { plugins: [{ name: 'redact', tool }] }).run(
    'Go.',
  );
  expect(resultsIn(plugged).join()).not.toMatch(/4111|4222/);

  const { messages } = await agentOf([calls('long'), 'Done.'], [long]).run('Go.');
  messages[2].content = redact(messages[2].content);
  expect(
    resultsIn(await agentOf(searching, [long]).run([...messages, { role: 'user', content: 'Again.' }])).join(),
  ).not.toMatch(/4111|4222/);
});

test('linked objects and images come back whole', async () => {
  const tag = { name: 'news', posts: [] };
  for (let id = 0; id < 50; id++) tag.posts.push({ id, title: `Post ${id}`, tags: [tag] });
  const chart = image(new URL('https://example.com/chart.png'));
  const posts = toolOf('posts', () => ({ chart, tag }), { maxResultLength: 300 });
  const again = ({ messages }) => calls(['read_history', { id: pointerIn(messages[2].content).id }]);
  const { messages } = await agentOf([calls('posts'), again, 'Done.'], [posts]).run('Go.');
  expect([messages[4].content.includes('Post 49'), messages[4].attachments]).toEqual([true, [chart]]);
});

describe('a limit on messages moves the start of the prompt rarely', () => {
  const model = () =>
    windowed(Infinity, ({ messages }) => (messages.at(-1).role === 'user' ? calls(['read', { n: 1 }]) : 'Read.'));

  test('in a conversation, and no longer once it is lifted', async () => {
    const [agent, store] = [new Agent({ name: 'Main', model: model(), tools: [read] }), new MemoryStore()];
    for (let n = 1; n <= 100; n++)
      await agent.run(`Question ${n}?`, { conversation: store.conversation('c', { maxMessages: 80 }) });
    const { log } = agent.model;
    const lengths = log.prompts.slice(60).map((prompt) => prompt.split('\n').length);
    expect([rewritesIn(log), Math.min(...lengths), Math.max(...lengths)]).toEqual([8, 41, 83]);
    await agent.run('All of it?', { conversation: store.conversation('c') });
    expect(log.prompts.at(-1)).toContain('Question 1?');
  });

  test.each([true, false])('in trimMessages, when the trimmed history is kept: %s', async (keepsTrimmed) => {
    const agent = new Agent({ name: 'Main', model: model(), tools: [read] });
    let history = [];
    for (let n = 1; n <= 100; n++) {
      const trimmed = trimMessages(history, 80);
      const { messages } = await agent.run([...trimmed, { role: 'user', content: `Question ${n}?` }]);
      history = keepsTrimmed ? messages : [...history, ...messages.slice(trimmed.length)];
    }
    expect(rewritesIn(agent.model.log)).toBe(8);
  });
});

test('no mix of long results, arguments, replies, scripts, pauses and smaller models leaves a conversation stuck', async () => {
  const length = fc.oneof(fc.nat(300), fc.nat(6000), fc.nat(70_000));
  const turn = fc.record({
    name: fc.constantFrom('echo', 'pay'),
    size: length,
    padding: length,
    count: fc.integer({ min: 1, max: 6 }),
  });
  const exchange = fc.record({
    turns: fc.array(turn, { maxLength: 4 }),
    answer: length,
    letter: fc.constantFrom('a', '語', '😀', '"'),
    window: fc.constantFrom(6000, 16_000, 64_000),
    tells: fc.constantFrom('ahead', 'on overflow', 'nothing'),
    approves: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(exchange, { minLength: 4, maxLength: 12 }), async (exchanges) => {
      const conversation = new MemoryStore().conversation('c');
      for (const { turns, answer, letter, window, tells, approves } of exchanges) {
        const echo = ({ size }) => letter.repeat(size);
        const tools = [toolOf('echo', echo, { readOnly: true }), toolOf('pay', echo, { needsApproval: true })];
        const left = [...turns];
        const reply = () => {
          const { name, size, padding, count } = left.shift() ?? {};
          return name
            ? calls(...Array(count).fill([name, { size, padding: letter.repeat(padding) }]))
            : `Fine${letter.repeat(answer)}`;
        };
        const model = { ...windowed(window, reply, { tells }), name: `model-${window}` };
        const agent = new Agent({ name: 'Main', model, tools });
        let result = await agent.run('Go on.', { conversation });
        while (result.status === 'paused' && approves) {
          const decisions = Object.fromEntries(result.pending.map(({ id }) => [id, true]));
          result = await agent.resume(stored(result.state), decisions, { conversation });
        }
        expect(model.log.prompts.every((prompt) => prompt.includes('Go on.') && !/\\ud[89a-f]/.test(prompt))).toBe(
          true,
        );
      }
    }),
    { seed: Number(process.env.SEED ?? 17), numRuns: Number(process.env.RUNS ?? 12) },
  );
});
