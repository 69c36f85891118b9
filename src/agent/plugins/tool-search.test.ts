import fc from 'fast-check';
import { Agent, MemoryStore, ToolwrightError, openaiModel } from 'toolwright';
import { recordModel, replayModel, scriptedModel, startTestServer } from 'toolwright/testing';
import { hasSpec, requestBreaches } from '../../models/fixtures/openapi.js';
import { agentOf, calls, collect, modes, resultsIn, stored, toolOf } from '../fixtures/harness.js';

const filler = (length, options = {}) =>
  Array.from({ length }, (_, index) => toolOf(`widget_${index}`, () => index, options));
const CITY = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
const weather = toolOf('get_weather', ({ city }) => `Rain in ${city}.`, { schema: CITY, readOnly: true });
const taxi = toolOf('book_taxi', () => 'Booked.', { needsApproval: true });
const many = [...filler(200), weather, taxi, toolOf('fire_taxi_driver', () => 'Fired.', { enabled: () => false })];

const through = (name, args = {}, id?) => ['call_tool', { name, arguments: args }, id];
const namesOf = ({ tools }) => tools.map(({ name }) => name);
const textOf = ({ messages }) => messages.map(({ content }) => content).join('\n');
const foundIn = (request) => textOf(request).match(/(?<=^\{"name":")\w+/gm) ?? [];
const callsIn = ({ messages }) =>
  messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.name + call.arguments));

describe.each(modes)('in a $mode run', ({ run, resume }) => {
  test('the likeliest tools and those that are found join the history, and stay over a pause', async () => {
    const first = calls(through('get_weather', { city: 'Oslo' }), through('find_tools', { query: 'taxi' }));
    const handoffs = [agentOf([], [], { name: 'Sales' })];
    const agent = agentOf([first, calls(through('book_taxi', {}, 'b')), 'Done.'], many, { handoffs });
    const paused = await run(agent, 'Weather?');
    const result = await resume(agent, stored(paused.state), { b: true });
    const { requests } = agent.model as any;
    expect(paused.pending).toMatchObject([{ name: 'book_taxi' }]);
    expect(requests.map(namesOf)).toEqual(Array(3).fill(['call_tool', 'transfer_to_sales']));
    expect(requests.map(foundIn)).toEqual([['get_weather'], ...Array(2).fill(['get_weather', 'book_taxi'])]);
    expect(callsIn(requests[1])[0]).toBe('call_tool{"name":"get_weather","arguments":{"city":"Oslo"}}');
    expect(callsIn(result)).toEqual(['get_weather{"city":"Oslo"}', 'find_tools{"query":"taxi"}', 'book_taxi{}']);
    expect(resultsIn(result)).toEqual(['Rain in Oslo.', 'You can now call:\n- book_taxi: book_taxi', 'Booked.']);
  });

  test('corrections of the model do not take the place of the question', async () => {
    const conversation = new MemoryStore().conversation('c', { maxMessages: 4 });
    const agent = agentOf(['Sunny.', 'Cloudy.', calls('widget_1'), 'Rain.'], many, { mustCall: 'widget_1' });
    await run(agent, 'Weather?', { conversation });
    expect(foundIn((agent.model as any).requests.at(-1))).toEqual(['get_weather']);
    expect((await conversation.messages()).map(({ content }) => content)).toEqual(['Weather?', '', '1', 'Rain.']);
  });

  test('a direct call runs, wrong arguments bring the schema, and a wrapper with no name brings its form', async () => {
    const turn = calls(['get_weather', { city: 'Rome' }], through('get_weather'), ['call_tool', { city: 'Rome' }]);
    expect(resultsIn(await run(agentOf([turn, 'Done.'], many), 'Go.'))).toEqual([
      'Rain in Rome.',
      expect.stringMatching(/did not run[^]*Its parameters: .*"city"/),
      expect.stringContaining('Give exactly {"name"'),
    ]);
  });
});

test.each([
  [128, undefined, 128, 128],
  [129, undefined, 128, 1],
  [129, undefined, Infinity, 1],
  [30, { above: 100 }, 20, 1],
  [20, { above: 5 }, 128, 1],
  [200, { above: Infinity }, 128, 200],
])(
  '%i tools with toolSearch %j, for a run on a model that takes %d, list as %i',
  async (count, toolSearch, maxTools, listed) => {
    const model = scriptedModel(['Done.'], { maxTools });
    await agentOf([], filler(count), { toolSearch }).run('Any widget.', { model });
    expect(model.requests[0].tools).toHaveLength(listed);
  },
);

test('read_history as the 129th tool arrives in the history', async () => {
  const long = toolOf('long', () => 'word '.repeat(500), { maxResultLength: 200 });
  const agent = agentOf(
    [calls('long'), calls(through('read_history', { search: 'Go' })), 'Done.'],
    [...filler(127), long],
  );
  const result = await agent.run('Go.');
  expect(agent.model['requests'].map(({ tools }) => tools.length)).toEqual([128, 1, 1]);
  expect(foundIn(agent.model['requests'][1])).toEqual(['long', 'read_history']);
  expect(resultsIn(result)[1]).toMatch(/^Matches: 1/);
});

test("a found tool's description has what other tools say of it", async () => {
  const script = { ...toolOf('script', () => 1, { alwaysShown: true }), annotate: ({ name }) => `Or tools.${name}().` };
  const agent = agentOf(['Done.'], [...many, script]);
  await agent.run('Weather?');
  expect(textOf(agent.model['requests'][0])).toContain('"description":"get_weather\\nOr tools.get_weather()."');
});

test('a search that waited behind an approval runs, though the stored state says nothing of searching', async () => {
  const agent = agentOf([calls('book_taxi', ['find_tools', { query: 'weather' }]), 'Done.'], many);
  const { state, pending } = (await agent.run('Go.')) as any;
  const result = await agent.resume({ ...state, plugins: {} }, { [pending[0].id]: true });
  expect(resultsIn(result)).toEqual(['Booked.', expect.stringContaining('get_weather')]);
});

test('a forced tool is listed on every turn', async () => {
  const agent = agentOf([calls('widget_9'), 'Done.'], many, { modelSettings: { toolChoice: { name: 'widget_9' } } });
  await agent.run('Go.');
  expect(agent.model['requests'].map(namesOf)).toEqual(Array(2).fill(['call_tool', 'widget_9']));
});

test("guidance comes once, with its toolset's first tool, and a tool that is disabled since leaves", async () => {
  const guidance = async () => 'Mind the fare.';
  const cabs = [taxi, toolOf('zap_invoice', () => 1, { enabled: ({ context }) => context })];
  const agent = agentOf(() => 'Done.', [...filler(200), ...cabs.map((tool) => ({ ...tool, guidance }))]);
  const conversation = new MemoryStore().conversation('c');
  for (const [question, context] of [
    ['Taxi', true],
    ['Zap invoice', true],
    ['Hello', false],
  ] as const)
    await agent.run(question, { conversation, context });
  const { requests } = agent.model as any;
  expect(requests.map(foundIn)).toEqual([['book_taxi'], ['book_taxi', 'zap_invoice'], ['book_taxi']]);
  expect(textOf(requests[1]).match(/Mind the fare/g)).toHaveLength(1);
  expect(requests[1].instructions).toBeUndefined();
});

test('events, guardrails and a fallback see the real call', async () => {
  const down = scriptedModel([new ToolwrightError('model_timeout', 'Down.')], { addsTools: true });
  const server = await startTestServer([calls(through('get_weather', { city: 'Oslo' })), 'Done.']);
  const judged = [];
  const guardrails = { toolCall: [({ tool, args }) => judged.push([tool.name, args]) > 0] };
  const model = [down, openaiModel('m', { baseURL: server.baseURL })];
  const events = await collect(new Agent({ name: 'A', model, tools: many, guardrails }).stream('Weather?'));
  await server.close();
  const pieces = events.filter(({ type }) => type === 'tool_arguments');
  expect(down.requests[0].addedTools).toMatchObject([{ at: 1, tools: [{ name: 'get_weather' }] }]);
  expect(pieces.map(({ text }) => text).join('')).toBe('{"city":"Oslo"}');
  expect(JSON.stringify(events)).not.toContain('call_tool');
  expect(judged).toEqual([['get_weather', { city: 'Oslo' }]]);
});

test.each(['gpt-5-mini', 'gpt-5.4'])(
  'each request to %s starts with the one before, but for a rare shedding',
  async (name) => {
    const tools = filler(400).map((tool) => ({ ...tool, description: `Does a job. ${'x'.repeat(300)}` }));
    const turn = fc.record({ asked: fc.nat(399), sought: fc.option(fc.nat(399)) });
    const property = fc.asyncProperty(fc.array(turn, { minLength: 25, maxLength: 25 }), async (turns) => {
      const server = await startTestServer(
        turns.flatMap(({ asked, sought }) => [
          ...(sought === null ? [] : [calls(['find_tools', { query: `widget ${sought}` }])]),
          calls(name === 'gpt-5.4' ? `widget_${asked}` : through(`widget_${asked}`)),
          'Done.',
        ]),
      );
      let messages = [];
      for (const { asked } of turns) {
        const model = openaiModel(name, { baseURL: server.baseURL, profile: 'openai' });
        const agent = new Agent({ name: 'A', instructions: 'Help.', model, tools });
        messages = stored((await agent.run([...messages, { role: 'user', content: `Widget ${asked}` }])).messages);
      }
      await server.close();
      const replies = messages.filter(({ role }) => role === 'assistant');
      const bodies = server.requests.map(({ body }) => body as any);
      bodies.slice(1).forEach(({ input, ...rest }, index) => {
        const { input: before, ...same } = bodies[index];
        expect(rest).toEqual(same);
        if (!replies[index + 1].shedsTools) expect(input.slice(0, before.length)).toEqual(before);
      });
      expect(replies.filter((reply) => reply.shedsTools).length).toBeLessThanOrEqual(3);
      expect(bodies[0].prompt_cache_key).toMatch(/^\w+$/);
      expect(bodies[0].input.at(-1).type === 'additional_tools').toBe(name === 'gpt-5.4');
      if (hasSpec) expect(requestBreaches(server.requests[2])).toEqual([]);
    });
    await fc.assert(property, { seed: 17, numRuns: 2 });
  },
);

test('short questions over long definitions never fill a window of unknown size', async () => {
  const tools = filler(300).map((tool) => ({ ...tool, description: 'x'.repeat(1000) }));
  const tooLong = new ToolwrightError('model_context_exceeded', 'Too long.');
  const agent = agentOf((request) => (textOf(request).length > 8000 ? tooLong : 'Done.'), tools, {
    toolSearch: { limit: 2 },
  });
  const conversation = new MemoryStore().conversation('c');
  for (let n = 100; n < 130; n++) expect((await agent.run(`Widget ${n}`, { conversation })).output).toBe('Done.');
});

test('a recording holds the real calls, and replays', async () => {
  const model = recordModel(scriptedModel([calls(through('get_weather', { city: 'Oslo' })), 'Done.']));
  await agentOf([], many, { model }).run('Weather?');
  expect(JSON.stringify(model.recording)).not.toContain('call_tool');
  expect((await agentOf([], many, { model: replayModel(model.recording) }).run('Weather?')).output).toBe('Done.');
});

// Never regenerate this file: it stands for what users have stored.
test('a recording in which found tools were listed replays whole', async () => {
  const model = replayModel('src/testing/fixtures/recording-v1-search.json');
  const result = await agentOf([], [...filler(200), weather], { model }).run('Any widget?');
  expect([resultsIn(result).at(-1), model.remaining]).toEqual(['Rain in Oslo.', 0]);
});
