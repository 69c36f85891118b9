import { Agent, MemoryStore } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { toolOf } from '../../agent/fixtures/harness.js';
import { WAYS, claudeSays, geminiSays, serveClaude, serveGemini, text, use } from './fixtures/servers.js';

const tools = ['get_weather', 'book_taxi', 'play_song'].map((name) => toolOf(name, () => 'word '.repeat(300)));
const agentOn = (model) => new Agent({ name: 'A', instructions: 'Help.', model, tools, toolSearch: { above: 2 } });
const DONE = claudeSays([text('Done.')]);

/** Anthropic leaves deferred tools out of the prompt. */
const blocksOf = ({ tools, system, messages }) => [
  ...tools.filter((tool) => !tool.defer_loading),
  ...system,
  ...messages.flatMap(({ content }) => content),
];
const marksOf = (body) => blocksOf(body).flatMap((block, index) => (block.cache_control ? [index] : []));
const unmarked = (body) => blocksOf(body).map((block) => ({ ...block, cache_control: undefined }));

describe.each(WAYS.filter(({ mode }) => mode === 'plain'))('AI SDK $sdk', ({ sdk }) => {
  test.each([false, true])('with addsTools %s, Claude reads all that the request before cached', async (addsTools) => {
    const call = (name) =>
      claudeSays([addsTools ? use(name, name, {}) : use(name, 'call_tool', { name, arguments: {} })]);
    const { anthropic, bodies } = await serveClaude(sdk, [call('get_weather'), DONE, call('book_taxi'), DONE]);
    const agent = agentOn(aiSdkModel(anthropic('claude-opus-4-8'), { addsTools }));
    const conversation = new MemoryStore().conversation('c');
    for (const question of ['Weather?', 'Taxi!']) await agent.run(question, { conversation });
    bodies.slice(1).forEach((body, index) => {
      const before = unmarked(bodies[index]);
      expect(unmarked(body).slice(0, before.length)).toEqual(before);
      expect(marksOf(body).slice(2)).toEqual([before.length - 1, blocksOf(body).length - 1]);
    });
    const added = blocksOf(bodies[3]).flatMap(({ type, tool }) => (type === 'tool_addition' ? tool.name : []));
    const deferred = bodies[3].tools.flatMap(({ name, defer_loading }) => (defer_loading ? name : []));
    expect([added, deferred]).toEqual(Array(2).fill(addsTools ? ['get_weather', 'book_taxi'] : []));
  });

  test('a compacted prompt is marked for the cache, and is read by the next', async () => {
    const { anthropic, bodies } = await serveClaude(sdk, [DONE]);
    const agent = agentOn(aiSdkModel(anthropic('claude-sonnet-4-5'), { contextWindow: 4000 }));
    const conversation = new MemoryStore().conversation('c');
    for (let turn = 0; turn < 16; turn++) await agent.run(`Weather? ${'word '.repeat(150)}`, { conversation });
    const turns = bodies.filter((body) => body.tools);
    const reads = turns.slice(1).map((body, index) => marksOf(body)[2] === blocksOf(turns[index]).length - 1);
    expect(reads.join(' ')).toMatch(/false true/);
    expect(reads.join(' ')).not.toMatch(/false false/);
    for (const body of turns) expect(JSON.stringify(body).match(/name\\":\\"get_weather/g)).toHaveLength(1);
  });

  test("Gemini gets a wrapped call back as it made it, with the call's signature", async () => {
    const functionCall = { name: 'call_tool', args: { name: 'get_weather', arguments: { city: 'Oslo' } } };
    const replies = [geminiSays([{ functionCall, thoughtSignature: 'signed' }]), geminiSays([{ text: 'Done.' }])];
    const { google, bodies } = await serveGemini(sdk, replies);
    const { messages } = await agentOn(google('gemini-3-pro-preview')).run('Weather?');
    expect(messages[1]).toMatchObject({ toolCalls: [{ name: 'get_weather', arguments: '{"city":"Oslo"}' }] });
    const { parameters, parametersJsonSchema = parameters } = bodies[0].tools[0].functionDeclarations[0];
    expect(parametersJsonSchema.properties.arguments.type).toBe(sdk === 6 ? 'string' : 'object');
    expect(bodies[1].contents.slice(1)).toMatchObject([
      { parts: [{ functionCall, thoughtSignature: 'signed' }] },
      { parts: [{ functionResponse: { name: 'call_tool' } }] },
    ]);
  });
});
