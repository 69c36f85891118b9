// A real model calls a decorated method and uses its result. docs/local-models.md says how to prepare the run.
import { Agent, extractTools, openaiModel } from 'toolwright';
import { localModel } from 'toolwright/local';
import { startLlamaServer } from './fixtures/llama-server.js';
import { Warehouse } from './fixtures/warehouse.js';

const { LOCAL_MODEL: weights, LIVE_THREADS: threads = '2' } = process.env;
if (!weights) throw new Error('Set LOCAL_MODEL to the path of a GGUF file. See "Live tests" in docs/local-models.md.');

const hosts = {
  embedded: async () => {
    const model = localModel(weights, { threads: Number(threads), contextSize: 2048 });
    return { model, stop: () => model.dispose() };
  },
  'llama-server': async () => {
    const { baseURL, stop } = await startLlamaServer(['--model', weights, '--threads', threads, '--ctx-size', '2048']);
    return { model: openaiModel('live', { baseURL, apiKey: 'none' }), stop };
  },
};

describe.each(Object.keys(hosts))('%s', (name) => {
  let host;
  beforeAll(async () => (host = await hosts[name]()));
  afterAll(() => host?.stop());

  /** The stock is a figure that no model could guess, and differs from test to test. */
  function clerk(units, options = {}) {
    const warehouse = new Warehouse(units);
    const tools = extractTools(warehouse);
    const modelSettings = { temperature: 0, maxTokens: 200 };
    return { warehouse, agent: new Agent({ name: 'Clerk', model: host.model, tools, modelSettings, ...options }) };
  }

  function report({ messages, output }) {
    const calls = messages.flatMap((message) => message.toolCalls ?? []).map((call) => call.name + call.arguments);
    process.stderr.write(`${expect.getState().currentTestName}: ${calls.join(' ')} → ${JSON.stringify(output)}\n`);
  }

  test('plain', async () => {
    const { agent, warehouse } = clerk(731);
    const result = await agent.run('How many kettles are in stock?');
    report(result);
    expect(warehouse.asked).toEqual(['kettle']);
    expect(result.output).toContain('731');
    expect(result.usage).toMatchObject({ requests: 2, outputTokens: expect.any(Number) });
    expect(result.usage.inputTokens).toBeGreaterThan(200);
  });

  test('streamed', async () => {
    const { agent, warehouse } = clerk(458);
    const events = [];
    for await (const event of agent.stream('How many teapots are in stock?')) events.push(event);
    const { result } = events.at(-1);
    report(result);
    const afterResult = events.slice(events.findIndex(({ type }) => type === 'tool_result'));
    const pieces = afterResult.filter(({ type }) => type === 'text').map(({ text }) => text);
    expect(warehouse.asked).toEqual(['teapot']);
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join('')).toBe(result.output);
    expect(result.output).toContain('458');
  });

  if (name !== 'embedded') return;

  test('with an output schema', async () => {
    const outputSchema = { type: 'object', properties: { units: { type: 'integer' } }, required: ['units'] };
    const result = await clerk(96, { outputSchema }).agent.run('How many mugs are in stock?');
    report(result);
    expect(result.output).toEqual({ units: 96 });
  });
});
