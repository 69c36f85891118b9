import fc from 'fast-check';
import { Agent, ToolError } from 'toolwright';
import { agentOf, calls, collect, modes, resultsIn, toolOf } from '../../fixtures/harness.js';

const CALL = '{"name": "search", "arguments": {"query": "kettle"}}';

function searching(replies, config = {}) {
  const ran = [];
  const agent = agentOf(
    replies,
    [toolOf('search', (args) => (ran.push(args), 'Found.')), toolOf('find_order', () => '')],
    config,
  );
  return { agent, ran };
}

describe.each(modes)('$mode', ({ run }) => {
  test.each([
    CALL,
    `[${CALL}]`,
    `\`\`\`json\n${CALL}\n\`\`\``,
    `Sure.\n<tool_call>\n${CALL}\n</tool_call>`,
    `<tool_call>${CALL.slice(0, -1)}`,
    `{"type": "function", "function": ${CALL}}`,
    '{"name": "search"}',
    '<function=search>{"query": "kettle"}</function>',
    '[TOOL_CALLS]search[ARGS]{"query": "kettle"}',
    'search(query="kettle")',
    `Sure.\n\`\`\`json\n${CALL}\n\`\`\``,
    `Of course, one moment!\n\n${CALL}`,
    `好的。\`\`\`json\n${CALL}\n\`\`\``,
    `Searching now:\n\`\`\`\n${CALL}\n\`\`\``,
    '```tool_code\nprint(default_api.search(query="kettle"))\n```',
    'Okay.\n```tool_code\ndefault_api.search(query="kettle")\n```',
    '<function_calls><invoke name="search"><parameter name="query">a</parameter></invoke></function_calls>',
    'On it.\n<function_calls>\n<invoke name="search">\n</invoke>\n</function_calls>\nThere are 7.',
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>search<｜tool▁sep｜>{"query":"a"}<｜tool▁call▁end｜>',
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>search\n```json\n{}\n```<｜tool▁call▁end｜>',
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="search">\n</｜DSML｜invoke>',
    '<|tool_calls_section_begin|><|tool_call_begin|>functions.search:0<|tool_call_argument_begin|>{}<|tool_call_end|>',
    '<|channel|>commentary to=functions.search<|message|>{"query":"a"}<|call|>',
    '<|start|>assistant to=functions.search<|channel|>commentary json<|message|>{}',
    '<tool_call>search\n<arg_key>query</arg_key><arg_value>a</arg_value></tool_call>',
    'search query="kettle" limit=5',
    'Let me check the stock.',
    'Good question! I’ll use the `search` tool for that.',
    'I will run this query:\n```sql\nSELECT 1\n```\nThe result will show the stock.',
    `I need to look it up. Here it is. It is short. It is plain. Call:\n${CALL}`,
    'No such order. Please try again with a new find_order tool call.',
    `That was a typo. Let's try again: ${CALL}`,
    '',
    '<think>Hm.</think>',
  ])('%j is followed by a real call', async (slip) => {
    const { agent, ran } = searching([slip, calls(['search', { query: 'mug' }]), 'Done.']);
    expect((await run(agent, 'Stock?')).output).toBe('Done.');
    expect(ran).toEqual([{ query: 'mug' }]);
  });

  test.each([
    `The log holds this entry: ${CALL}`,
    `A call looks like this:\n\`\`\`json\n${CALL}\n\`\`\``,
    `Qwen wraps it in \`<tool_call>\` tags, as in ${CALL}.`,
    `\`\`\`\n${CALL}\n\`\`\`\nThat is what a call looks like.`,
    '{"name": "search", "price": 3}',
    '{"name": "Ada", "arguments": 3}',
    'search(query) is the signature.',
    `Sure, here is an example.\n\`\`\`json\n${CALL}\n\`\`\``,
    `Sure.\n\`\`\`json\n${CALL}\n\`\`\`\nIt names the tool and its \`arguments\``,
    'Gemini writes:\n```tool_code\nprint(default_api.search(query="kettle"))\n```',
    'Claude writes <invoke name="search"> to call it.',
    'It is written so:\n```xml\n<function_calls><invoke name="search"></invoke></function_calls>\n```',
    'The header is `<|channel|>commentary to=functions.search`',
    '<function_calls><invoke name="unknown"></invoke></function_calls>',
    '<thoughtful> is not a tag, and nor is [THINKING].',
    'Let me check: there are 7. That is all of them.',
    "Give me the order's number, and let me know if I should check others.",
    "If you like, I'll search for mugs too.",
    "I'll use metric units.",
    'Shall we? Let me look it up, or would you rather not?',
    'Models write <think> and </think> around their thoughts.',
  ])('%j is an answer', async (answer) => {
    const { agent, ran } = searching([answer]);
    expect([(await run(agent, 'Hello')).output, ran]).toEqual([answer, []]);
  });

  test('text that a model stands by is its answer, and runs nothing', async () => {
    const { agent, ran } = searching([CALL, CALL]);
    expect([(await run(agent, 'Repeat the entry.')).output, ran]).toEqual([CALL, []]);
  });

  test('a model is corrected twice in a row, and not on its last turn', async () => {
    expect((await run(searching(['', '', '']).agent, 'Hello')).usage.requests).toBe(3);
    expect((await run(searching([CALL], { maxIterations: 1 }).agent, 'Hello')).output).toBe(CALL);
  });

  test('a failed call that is redrafted as text is asked for, and one that is quoted is not', async () => {
    const query = 'SELECT count(*) FROM orders WHERE state = 1';
    const tools = [toolOf('query', () => Promise.reject(new ToolError('No state.')))];
    const after = async (text) =>
      (await run(agentOf([calls(['query', { query }]), text, 'Next.'], tools), 'Hi')).output;
    expect(await after(`It should be: ${query.replace('state', 'status')}`)).toBe('Next.');
    expect(await after(`${query} failed.`)).toBe(`${query} failed.`);
  });

  test('a call that fails as it did before still runs, and the model is told', async () => {
    const tools = [toolOf('open', ({ door }) => Promise.reject(new ToolError(`No ${door}.`)))];
    const replies = ['a', 'b', 'a'].map((door) => calls(['open', { door }]));
    const results = resultsIn(await run(agentOf([...replies, 'Sorry.'], tools), 'Open it.'));
    expect(results).toEqual(['Error: No a.', 'Error: No b.', expect.stringMatching(/^Error: No a\.\nThis same call/)]);
  });

  test.each([
    '<think>\nTwo.\n</think>\n\n{"n": 2}',
    '<thinking>Two.</thinking>{"n": 2}',
    '<thought>Two.</thought>{"n": 2}',
    '[THINK]Two.[/THINK]{"n": 2}',
    '<think></think>\n<think>Two.</think>{"n": 2}',
    'Two.\n</think>\n{"n": 2}',
  ])('%j meets a schema', async (reply) => {
    const outputSchema = { type: 'object', properties: { n: { type: 'number' } } };
    const { output, messages } = await run(agentOf([reply], [], { outputSchema }), 'Count.');
    expect([output, messages.at(-1)]).toMatchObject([{ n: 2 }, { content: '{"n": 2}', reasoning: 'Two.' }]);
  });
});

test('a reply that starts again is sorted from its start', async () => {
  const respond = async ({ onText, onRestart }) => {
    onText('<think>Hm');
    onRestart('It broke off.');
    onText('Seven.');
    return { message: { role: 'assistant', content: 'Seven.' }, finishReason: 'stop' };
  };
  const agent = new Agent({ name: 'A', model: { name: 'm', provider: 'p', respond } } as any);
  const events = await collect(agent.stream('Hi'));
  expect(events.filter(({ type }) => type === 'reasoning').map(({ text }) => text)).toEqual(['Hm']);
});

test('however a reply is cut into pieces, the stream sorts it as the message does', async () => {
  const parts = fc.array(
    fc.constantFrom(
      '<think>',
      '</think>',
      '\n',
      ' ',
      'a',
      '<',
      '</th',
      '<thinking>',
      '</thinking>',
      '[THINK]',
      '[/THINK]',
      '[',
    ),
    { maxLength: 8 },
  );
  const property = fc.asyncProperty(parts, fc.integer({ min: 1, max: 9 }), async (pieces, size) => {
    const content = pieces.join('');
    const respond = async ({ onText }) => {
      for (let at = 0; at < content.length; at += size) onText(content.slice(at, at + size));
      return { message: { role: 'assistant', content }, finishReason: 'stop' };
    };
    const agent = new Agent({ name: 'A', model: { name: 'm', provider: 'p', respond }, maxIterations: 1 } as any);
    const events = await collect(agent.stream('Hi'));
    const standing = events.slice(events.findLastIndex(({ type }) => type === 'retry') + 1);
    const joined = (kind) => standing.map(({ type, text }) => (type === kind ? text : '')).join('');
    const message = events.at(-1).result.messages.at(-1);
    expect([joined('text'), joined('reasoning').trim()]).toEqual([message.content, message.reasoning ?? '']);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});
