import { execFileSync } from 'node:child_process';
import { ProxyTracerProvider, SpanKind, SpanStatusCode, context, propagation, trace as otel } from '@opentelemetry/api';
import { AlwaysOffSampler, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import {
  Agent,
  MemoryStore,
  ToolRegistry,
  configureTracing,
  createFunctionTool,
  image,
  registerSecret,
  trace,
} from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { byCallId } from '../agent/fixtures/harness.js';

const CAPTURE = 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT';
const idleTracer = new ProxyTracerProvider().getTracer('idle');
const exporter = new InMemorySpanExporter();
const newProvider = (options = {}) =>
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)], ...options });
const finished = () => exporter.getFinishedSpans();
const span = (name: string) => finished().find((candidate) => candidate.name === name)!;
const recorded = () =>
  JSON.stringify(finished().map(({ name, attributes, events, status }) => ({ name, attributes, events, status })));
const content = (name: string, key: string) => JSON.parse(span(name).attributes[`gen_ai.${key}`] as string);

/** Each span's path from its root, in the order in which they ended. */
function paths() {
  const pathOf = ({ name, parentSpanContext }) => {
    const parent = finished().find((other) => other.spanContext().spanId === parentSpanContext?.spanId);
    return parent ? `${pathOf(parent)} > ${name}` : name;
  };
  return finished().map(pathOf);
}

const toolNamed = (name, run, options = {}) =>
  createFunctionTool(run, {
    name,
    description: 'Does it.',
    schema: { type: 'object', properties: { input: { type: 'string' } } },
    ...options,
  });

function agentWith(tools, config = {}, input = 'private argument') {
  const usage = { inputTokens: 10, outputTokens: 4, cachedTokens: 3, reasoningTokens: 2 };
  const toolCalls = tools.map(({ name }) => ({ name, id: `id_${name}`, args: { input } }));
  const model = scriptedModel(({ messages }) =>
    messages.at(-1)!.role === 'user' ? { toolCalls, usage } : { text: 'private answer', usage },
  );
  return new Agent({ name: 'Shop', instructions: 'private instructions', model, tools, ...config });
}

const throwing = (message: string) => () => Promise.reject(new RangeError(message));

afterEach(() => {
  for (const api of [otel, context, propagation]) api.disable();
  exporter.reset();
  configureTracing({});
  Reflect.deleteProperty(process.env, CAPTURE);
});

describe('with an SDK', () => {
  beforeEach(() => newProvider().register());

  test.each(['run', 'stream'])('%s gives spans for the run, each request and each call', async (way) => {
    const agent = agentWith([toolNamed('find', () => 'found')], { modelSettings: { temperature: 0 } });
    const options = { conversation: new MemoryStore().conversation('c1') };
    if (way === 'run') await agent.run('Hello', options);
    else for await (const event of agent.stream('Hello', options)) void event;

    const root = 'invoke_agent Shop';
    expect(paths()).toEqual([
      `${root} > chat scripted`,
      `${root} > execute_tool find`,
      `${root} > chat scripted`,
      root,
    ]);
    expect(finished().map(({ kind }) => SpanKind[kind])).toEqual(['CLIENT', 'INTERNAL', 'CLIENT', 'INTERNAL']);
    expect(span(root).attributes).toMatchObject({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': 'toolwright',
      'gen_ai.agent.name': 'Shop',
      'gen_ai.conversation.id': 'c1',
      'gen_ai.usage.input_tokens': 20,
      'toolwright.run.status': 'completed',
    });
    expect(span('chat scripted').attributes).toMatchObject({
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'toolwright',
      'gen_ai.request.model': 'scripted',
      'gen_ai.request.temperature': 0,
      'gen_ai.response.finish_reasons': ['tool_calls'],
      'gen_ai.usage.input_tokens': 10,
      'gen_ai.usage.output_tokens': 4,
      'gen_ai.usage.cache_read.input_tokens': 3,
      'gen_ai.usage.reasoning.output_tokens': 2,
    });
    expect(span('execute_tool find').attributes).toEqual({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'find',
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.description': 'Does it.',
      'gen_ai.tool.call.id': 'id_find',
    });
  });

  test("ctx has its own span's ids, and spans made in a tool are its children, also in parallel", async () => {
    const run = async (_args, ctx) => {
      await new Promise((resolve) => setTimeout(resolve, 1));
      otel.getTracer('app').startSpan(`query ${ctx.toolName}`).end();
      return `${ctx.traceId} ${ctx.spanId}`;
    };
    const { messages, state } = await agentWith(['a', 'b'].map((name) => toolNamed(name, run, { readOnly: true }))).run(
      'Hello',
    );
    for (const name of 'ab') {
      const { traceId, spanId } = span(`execute_tool ${name}`).spanContext();
      expect(messages).toContainEqual(expect.objectContaining({ name, content: `${traceId} ${spanId}` }));
      expect(paths()).toContain(`invoke_agent Shop > execute_tool ${name} > query ${name}`);
      expect(state.traceId).toBe(traceId);
    }
  });

  test("nested agents and handoffs stay under the application's span and trace()", async () => {
    const clerk = new Agent({ name: 'Clerk', model: scriptedModel(['yes'], { name: 'small' }) }).asTool();
    const billing = new Agent({ name: 'Billing', model: scriptedModel(['paid'], { name: 'large' }) });
    const model = scriptedModel([
      { toolCalls: [{ name: 'clerk', args: { input: '?' } }, { name: 'transfer_to_billing' }] },
    ]);
    const agent = new Agent({ name: 'Shop', model, tools: [clerk], handoffs: [billing] });
    const id = await otel
      .getTracer('app')
      .startActiveSpan('GET', (request) =>
        trace('job', async ({ traceId }) => (await agent.run('Hello'), traceId)).finally(() => request.end()),
      );
    expect(paths()).toContain('GET > job > invoke_agent Shop > execute_tool clerk > invoke_agent Clerk > chat small');
    expect(paths()).toContain('GET > job > invoke_agent Shop > chat large');
    expect(span('invoke_agent Shop').attributes['toolwright.run.last_agent']).toBe('Billing');
    expect(span('GET').spanContext().traceId).toBe(id);
  });

  test('a stream belongs to the trace that made it, whoever reads it', async () => {
    const stream = await trace('job', () => agentWith([]).stream('Hello'));
    for await (const event of stream) void event;
    expect(paths()).toContain('job > invoke_agent Shop > chat scripted');
  });

  test('a read that starts while the reply still streams is a child of the run, not of the request', async () => {
    for await (const event of agentWith([toolNamed('find', () => '', { readOnly: true })]).stream('Hello')) void event;
    expect(paths()).toContain('invoke_agent Shop > execute_tool find');
  });

  test('a pause is no error, and its resumption has the same run id and counts only its own tokens', async () => {
    const agent = agentWith([toolNamed('refund', () => 'ok', { needsApproval: true })]);
    const { state } = await agent.run('Hello');
    expect(span('execute_tool refund').attributes['toolwright.tool.awaiting_approval']).toBe(true);
    await agent.resume(state, byCallId(state, { id_refund: true }));
    const runs = finished().filter(({ name }) => name === 'invoke_agent Shop');
    const shared = { 'toolwright.run.id': state.runId, 'gen_ai.usage.input_tokens': 10 };
    expect(runs.map(({ attributes }) => attributes)).toMatchObject([
      { ...shared, 'toolwright.run.status': 'paused' },
      { ...shared, 'toolwright.run.status': 'completed' },
    ]);
    expect(finished().map(({ status }) => status.code)).not.toContain(SpanStatusCode.ERROR);
  });

  test.each([
    ['a tool', [toolNamed('find', throwing('private'))], {}, { 'execute_tool find': 'RangeError' }],
    [
      "a tool with onError: 'throw'",
      [toolNamed('find', throwing('private'), { onError: 'throw' })],
      {},
      { 'execute_tool find': 'RangeError', 'invoke_agent Shop': 'tool_threw' },
    ],
    [
      'the model',
      [],
      { model: scriptedModel([new TypeError('private')]) },
      { 'chat scripted': 'TypeError', 'invoke_agent Shop': 'TypeError' },
    ],
    ['an input guardrail', [], { guardrails: { input: [() => 'private'] } }, { 'invoke_agent Shop': 'input_blocked' }],
    [
      'a call guardrail',
      [toolNamed('find', () => '')],
      { guardrails: { toolCall: [() => 'private'] } },
      { 'execute_tool find': 'call_blocked' },
    ],
  ])('a failure in %s is marked by its type alone', async (_name, tools, config, expected) => {
    await agentWith(tools, config)
      .run('private question')
      .catch(() => undefined);
    const failed = finished().filter(({ status }) => status.code === SpanStatusCode.ERROR);
    expect(Object.fromEntries(failed.map(({ name, attributes }) => [name, attributes['error.type']]))).toEqual(
      expected,
    );
    expect(recorded()).not.toContain('private');
  });

  test('leaving a stream ends every span', async () => {
    const slow = toolNamed('slow', (_args, ctx) => (ctx.progress('started'), new Promise(() => undefined)));
    for await (const event of agentWith([slow]).stream('Hello')) if (event.type === 'tool_progress') break;
    expect(finished().map(({ attributes }) => attributes['error.type'])).toEqual([undefined, 'cancelled', 'aborted']);
  });

  test('an abort ends the span of a model that ignores it', async () => {
    const controller = new AbortController();
    const model = {
      name: 'deaf',
      provider: 'test',
      respond: () => (controller.abort(), new Promise<never>(() => undefined)),
    };
    await expect(new Agent({ name: 'Shop', model }).run('Hello', { signal: controller.signal })).rejects.toThrow(
      'cancelled',
    );
    await new Promise(setImmediate);
    expect(span('chat deaf').attributes['error.type']).toBe('AbortError');
  });

  test('spans have their cost, with that of discarded attempts, and none when the price is unknown', async () => {
    const usage = { inputTokens: 1000 };
    const model = scriptedModel(({ onDiscarded }) => (onDiscarded!(usage), { text: 'Hi', usage }));
    await new Agent({ name: 'Shop', model, prices: { scripted: { input: 2, output: 9 } } }).run('Hello');
    await new Agent({ name: 'Shop', model }).run('Hello');
    const costs = finished().map(({ attributes }) => attributes['toolwright.usage.cost']);
    expect(costs).toEqual([0.004, 0.004, undefined, undefined]);
    expect(span('chat scripted').attributes['toolwright.usage.discarded_attempts']).toBe(1);
  });

  test('trace() passes on what its function throws', async () => {
    await expect(trace('job', throwing('private'))).rejects.toThrow(RangeError);
    expect(span('job').status).toEqual({ code: SpanStatusCode.ERROR });
  });

  test('content is recorded when asked for', async () => {
    configureTracing({ recordContent: true });
    const agent = agentWith([toolNamed('find', () => ({ id: 1 })), toolNamed('fail', throwing('private reason'))]);
    await agent.run([
      { role: 'user', content: [{ type: 'text', text: 'Hello' }, image(new Uint8Array(9), 'image/png')] },
    ]);
    const parts = [
      { type: 'text', content: 'Hello' },
      { type: 'blob', modality: 'image', mime_type: 'image/png', content: '' },
    ];
    expect(content('chat scripted', 'input.messages')).toEqual([{ role: 'user', parts }]);
    expect(content('invoke_agent Shop', 'input.messages')).toEqual([{ role: 'user', parts }]);
    expect(content('chat scripted', 'system_instructions')).toEqual([
      { type: 'text', content: 'private instructions' },
    ]);
    expect(content('chat scripted', 'tool.definitions')[0]).toMatchObject({ type: 'function', name: 'find' });
    expect(content('chat scripted', 'output.messages')[0].parts[0]).toEqual({
      type: 'tool_call',
      id: 'id_find',
      name: 'find',
      arguments: { input: 'private argument' },
    });
    expect(content('execute_tool find', 'tool.call.arguments')).toEqual({ input: 'private argument' });
    expect(content('execute_tool find', 'tool.call.result')).toEqual({ id: 1 });
    expect(content('invoke_agent Shop', 'output.messages')[0].parts).toEqual([
      { type: 'text', content: 'private answer' },
    ]);
    expect(span('execute_tool fail').status.message).toBe('private reason');
  });

  test.each([
    ['true', undefined, true],
    ['false', undefined, false],
    ['true', false, false],
    ['', 'false', false],
  ])(
    'with the variable %j and recordContent %j, content is recorded: %j',
    async (variable, recordContent, expected) => {
      process.env[CAPTURE] = variable;
      configureTracing({ recordContent } as never);
      await agentWith([toolNamed('find', () => 'private result')]).run('private question');
      expect(recorded().includes('private')).toBe(expected);
    },
  );

  test('a registered secret is never recorded', async () => {
    const secret = 'hunter"2\\key';
    registerSecret(secret);
    configureTracing({ recordContent: true });
    const tools = [
      toolNamed('find', () => ({ [secret]: secret }), { description: secret }),
      toolNamed('fail', throwing(secret)),
    ];
    const conversation = new MemoryStore().conversation(secret);
    await trace(secret, () =>
      agentWith(tools, { instructions: secret }, secret).run(JSON.stringify({ secret }), { conversation }),
    );
    expect(recorded()).toContain('[redacted]');
    expect(recorded()).not.toContain('hunter');
  });

  test('recorded arguments and results keep their digits', async () => {
    configureTracing({ recordContent: true });
    await new ToolRegistry([toolNamed('find', () => '12345678901234567891')]).call(
      'find',
      '{"id":12345678901234567891}',
    );
    await new ToolRegistry([toolNamed('next', () => '12345678901234567891')]).call('next');
    expect(span('execute_tool find').attributes['gen_ai.tool.call.arguments']).toContain('12345678901234567891');
    expect(span('execute_tool next').attributes['gen_ai.tool.call.result']).toContain('12345678901234567891');
  });

  test('a call outside an agent has a span, even with arguments that are not JSON', async () => {
    configureTracing({ recordContent: true });
    await expect(new ToolRegistry([toolNamed('find', () => '')]).call('find', { other: 1n })).resolves.toMatchObject({
      ok: false,
    });
    expect(paths()).toEqual(['execute_tool find']);
  });
});

test('a provider without a context manager still gets one tree', async () => {
  otel.setGlobalTracerProvider(newProvider());
  await trace('job', () => agentWith([toolNamed('find', () => '')]).run('Hello'));
  expect(paths()).toContain('job > invoke_agent Shop > execute_tool find');
});

describe.each([
  ['no SDK', () => undefined],
  ['a sampler that drops everything', () => newProvider({ sampler: new AlwaysOffSampler() }).register()],
  ['a provider that does nothing', () => otel.setGlobalTracerProvider({ getTracer: () => idleTracer })],
])('with %s', (_name, setUp) => {
  beforeEach(() => void setUp());

  test('trace() gives runs, resumptions and inner traces one id', async () => {
    const seen: string[] = [];
    const note = (_args, ctx) => void seen.push(`${ctx.traceId} ${ctx.spanId}`);
    const agent = agentWith([toolNamed('note', note)]);
    const careful = agentWith([toolNamed('note', note, { needsApproval: true })]);
    const { state } = await careful.run('Hello');
    const id = await trace('job', async ({ traceId }) => {
      await Promise.all([
        agent.run('Hello'),
        trace('part', () => agent.run('Hello')),
        careful.resume(state, byCallId(state, { id_note: true })),
      ]);
      return traceId;
    });
    await agent.run('Hello');
    expect(seen.map((ids) => ids.startsWith(id))).toEqual([true, true, true, false]);
    for (const ids of seen) expect(ids).toMatch(/^(?!0+ )[\da-f]{32} (?!0+$)[\da-f]{16}$/);
    expect(finished()).toEqual([]);
  });

  test("trace() inside a tool keeps the call's context", async () => {
    const inner = new ToolRegistry([toolNamed('who', (_args, ctx) => ctx.context)]);
    const outer = new ToolRegistry([
      toolNamed('ask', async (_args, parent) => (await trace('part', () => inner.call('who', {}, { parent }))).text),
    ]);
    expect((await outer.call('ask', {}, { context: 'Ada' })).text).toBe('Ada');
  });
});

test('the root import and a traced run load neither OpenTelemetry nor a database driver', () => {
  const script = `
    const { Agent, trace } = await import('./src/index.ts');
    const { scriptedModel } = await import('./src/testing/index.ts');
    await trace('job', () => new Agent({ name: 'Shop', model: scriptedModel(['Hi']) }).run('Hello'));
    const { createRequire } = await import('node:module');
    console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'));`;
  const loaded = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    encoding: 'utf8',
  });
  expect(loaded).toContain('reflect-metadata');
  expect(loaded).not.toMatch(/node_modules\/(@opentelemetry|libsql|pg)\//);
});
