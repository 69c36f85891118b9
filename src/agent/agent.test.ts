import { jest } from '@jest/globals';
import { Agent, MaxIterationsError, RunError, ToolRegistry, image, webSearchTool } from 'toolwright';
import {
  agentOf,
  calls,
  collect,
  expectWholeHistory,
  failureOf,
  hang,
  modes,
  resultsIn,
  stored,
  tick,
  toolOf,
} from './fixtures/harness.js';

const add = toolOf('add', ({ a, b }) => a + b, { readOnly: true });

describe.each(modes)('a $mode run', ({ run, resume }) => {
  test('calls tools until the model answers', async () => {
    const usage = { inputTokens: 10, outputTokens: 2 };
    const agent = agentOf(
      [
        { ...calls(['add', { a: 2, b: 3 }, 'c1']), usage },
        { text: 'It is 5.', usage },
      ],
      [add],
    );
    const result = await run(agent, '2 + 3?');
    expect(result).toMatchObject({
      status: 'completed',
      output: 'It is 5.',
      pending: [],
      usage: { requests: 2, totalTokens: 24 },
    });
    expect(result.messages).toEqual([
      { role: 'user', content: '2 + 3?' },
      { role: 'assistant', content: '', toolCalls: [{ id: 'c1', name: 'add', arguments: '{"a":2,"b":3}' }] },
      { role: 'tool', callId: 'c1', name: 'add', content: '5' },
      { role: 'assistant', content: 'It is 5.' },
    ]);
    expect(stored(result.state)).toEqual(result.state);
  });

  test('gives each call its own context, and instructions the context of each turn', async () => {
    const seen = [];
    const instructions = async (ctx) => `${ctx.context.user} ${ctx.iteration}`;
    const agent = agentOf(
      [calls('look', 'look'), calls('look'), 'Done.'],
      [toolOf('look', (_args, ctx) => void seen.push(ctx))],
      { instructions },
    );
    await run(agent, 'Go.', { context: { user: 'ada' } });
    expect(agent.model.requests.map((request) => request.instructions)).toEqual(['ada 1', 'ada 2', 'ada 3']);
    expect(seen).toMatchObject(
      [1, 1, 2].map((iteration) => ({ iteration, agentName: 'Main', toolName: 'look', context: { user: 'ada' } })),
    );
    const distinct = (key) => new Set(seen.map((ctx) => ctx[key])).size;
    expect(['traceId', 'spanId', 'callId', 'idempotencyKey'].map(distinct)).toEqual([1, 3, 3, 3]);
  });

  test('goes on after unknown, malformed, throwing and hanging calls', async () => {
    const tools = [
      add,
      toolOf('fail', () => Promise.reject(new Error('No stock'))),
      toolOf('hang', hang, { timeoutMs: 5 }),
    ];
    const result = await run(agentOf([calls('ad', ['add', '{"a":'], 'fail', 'hang'), 'Sorry.'], tools), 'Go.');
    expect(result.output).toBe('Sorry.');
    expect(resultsIn(result)).toEqual(
      [/Did you mean "add"/, /valid JSON/, /No stock/, /timed out/].map(expect.stringMatching),
    );
  });

  test('runs neighbouring reads together, and lets nothing overtake a write', async () => {
    const log = [];
    const logged = async ({ id }) => (log.push(`+${id}`), await tick(), log.push(`-${id}`));
    const tools = [
      toolOf('r', logged, { readOnly: true }),
      toolOf('c', logged, { concurrent: true }),
      toolOf('w', logged),
    ];
    const turn = calls(...['r1', 'c2', 'r3', 'w4', 'w5', 'r6'].map((id) => [id[0], { id }]));
    await run(agentOf([turn, 'Done.'], tools, { maxConcurrency: 2 }), 'Go.');
    expect(log.join(' ')).toBe('+r1 +c2 -r1 +r3 -c2 -r3 +w4 -w4 +w5 -w5 +r6 -r6');
  });

  test('ends at maxIterations with a history that can be continued', async () => {
    const error = await failureOf(
      run(
        agentOf(() => calls('add'), [add], { maxIterations: 3 }),
        'Go.',
      ),
    );
    expect(error).toBeInstanceOf(MaxIterationsError);
    expect([error.code, error.messages.length, error.usage.requests]).toEqual(['max_iterations', 7, 3]);
    expect((await run(agentOf(['Done.']), error.messages)).output).toBe('Done.');
  });

  test.each(['required', { name: 'add' }])('toolChoice %j holds for the first turn only', async (toolChoice) => {
    const agent = agentOf([calls('add'), 'Done.'], [add], { modelSettings: { toolChoice } });
    await run(agent, 'Go.');
    expect(agent.model.requests.map(({ settings }) => settings.toolChoice)).toEqual([toolChoice, 'auto']);
  });

  test('replaces missing and repeated call ids', async () => {
    const turn = calls(['add', {}, 'x'], ['add', {}, 'x'], ['add', {}, '']);
    expectWholeHistory((await run(agentOf([turn, turn, 'Done.'], [add]), 'Go.')).messages);
  });

  test('a failed request can be resumed without repeating a finished call', async () => {
    const write = jest.fn();
    const cause = new Error('503');
    const agent = agentOf([calls('write'), cause, 'Done.'], [toolOf('write', write)]);
    const error = await failureOf(run(agent, 'Go.'));
    expect(error).toBeInstanceOf(RunError);
    expect(error.cause).toBe(cause);
    expect((await resume(agent, stored(error.state))).output).toBe('Done.');
    expect(write).toHaveBeenCalledTimes(1);
  });

  test("onError: 'throw' ends the run with the original error", async () => {
    const original = new RangeError('zero');
    const tools = [add, toolOf('fail', () => Promise.reject(original), { onError: 'throw' })];
    expect(await failureOf(run(agentOf([calls(['add', { a: 1, b: 1 }], 'fail', 'add')], tools), 'Go.'))).toBe(original);
    expect(resultsIn(RunError.of(original))).toEqual([
      '2',
      'Error: zero',
      'Error: The call was cancelled. It did not run.',
    ]);
  });

  test('an abort keeps finished results and answers the other calls truthfully', async () => {
    const controller = new AbortController();
    const tools = [add, toolOf('write', () => (controller.abort(), hang()))];
    const error = await failureOf(
      run(agentOf([calls(['add', { a: 1, b: 1 }], 'write', 'write')], tools), 'Go.', controller),
    );
    expect(error).toMatchObject({ name: 'AbortError', code: 'aborted', cause: controller.signal.reason });
    expect(resultsIn(error)).toEqual([
      '2',
      expect.stringMatching(/outcome is unknown/),
      expect.stringMatching(/did not run/),
    ]);
  });

  test('an abort ends a run whose model ignores it, and an aborted signal starts nothing', async () => {
    const controller = new AbortController();
    const respond = jest.fn(() => (controller.abort(), hang()));
    const agent = new Agent({ name: 'Deaf', model: { name: 'deaf', provider: 'test', respond } });
    expect((await failureOf(run(agent, 'Go.', controller))).code).toBe('aborted');
    expect((await failureOf(run(agent, 'Go.', controller))).code).toBe('aborted');
    expect(respond).toHaveBeenCalledTimes(1);
  });

  test('a call that was cut off does not run, and retries are bounded', async () => {
    const write = jest.fn();
    const turn = { ...calls(['add', { a: 1, b: 1 }], ['write', {}]), finishReason: 'length' };
    const tools = [add, toolOf('write', write)];
    expect(resultsIn(await run(agentOf([turn, 'Done.'], tools), 'Go.'))).toEqual([
      '2',
      expect.stringMatching(/cut off/),
    ]);
    const error = await failureOf(
      run(
        agentOf(() => turn, tools),
        'Go.',
      ),
    );
    expect([error.code, error.usage.requests]).toEqual(['output_truncated', 3]);
    expectWholeHistory(error.messages);
    expect(write).not.toHaveBeenCalled();
  });

  test.each([
    ['length', 'output_truncated'],
    ['refusal', 'model_refused'],
  ])('an answer that ends in %s is an error', async (finishReason, code) => {
    expect((await failureOf(run(agentOf([{ text: 'The answer i', finishReason }]), 'Go.'))).code).toBe(code);
  });

  test('lists only the tools enabled for the caller, and follows a registry that changes', async () => {
    const registry = new ToolRegistry([toolOf('swap', () => void registry.replace([add]))]);
    const agent = agentOf(
      [calls('swap', 'admin'), 'Done.'],
      [registry, toolOf('admin', () => 1, { enabled: (ctx) => ctx.context })],
    );
    expect(resultsIn(await run(agent, 'Go.', { context: false }))[1]).toMatch(/no tool named "admin"/);
    expect(agent.model.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([['swap'], ['add']]);
  });

  test('carries images and citations', async () => {
    const picture = image(new URL('https://example.com/a.png'));
    const citations = [{ url: 'https://example.com' }];
    const agent = agentOf([calls('draw'), { text: 'See.', citations }], [toolOf('draw', () => picture)]);
    const result = await run(agent, [{ role: 'user', content: [{ type: 'text', text: 'Like this.' }, picture] }]);
    expect(result.messages[2].attachments).toEqual([picture]);
    expect(result.citations).toEqual(citations);
  });

  test.each([
    [
      [{ role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'add', arguments: '' }] }],
      'the call "a" has no result',
    ],
    [[{ role: 'tool', callId: 'a', name: 'add', content: '' }], 'a result with no call'],
    [[{ role: 'human', content: 'Hi' }], 'messages[0] needs a role'],
    [undefined, 'neither text nor an array'],
  ])('refuses the input %j', async (input, message) => {
    await expect(run(agentOf([]), input)).rejects.toThrow(message);
  });
});

describe('a stream', () => {
  test('gives calls, progress, results, text and a last done', async () => {
    const slow = toolOf('slow', (_args, ctx) => (ctx.progress('half'), 1));
    const events = await collect(agentOf([calls(['slow', {}, 'c1']), 'All done.'], [slow]).stream('Go.'));
    expect(events.filter(({ type }) => type !== 'tool_arguments')).toMatchObject([
      { type: 'step_start', agentName: 'Main', iteration: 1 },
      { type: 'step_end', iteration: 1, finishReason: 'tool_calls', usage: { requests: 1 } },
      { type: 'tool_call', callId: 'c1', name: 'slow', arguments: '{}' },
      { type: 'tool_progress', callId: 'c1', message: 'half' },
      { type: 'tool_result', callId: 'c1', ok: true, value: 1, text: '1' },
      { type: 'step_start', iteration: 2 },
      { type: 'text', text: 'All' },
      { type: 'text', text: ' done.' },
      { type: 'step_end', iteration: 2, finishReason: 'stop' },
      { type: 'done', result: { output: 'All done.' } },
    ]);
  });

  test('leaving the loop cancels the running tool and everything after it', async () => {
    let signal;
    const agent = agentOf(
      [calls('wait'), 'Never.'],
      [toolOf('wait', (_args, ctx) => (({ signal } = ctx), ctx.progress('in'), hang()))],
    );
    for await (const event of agent.stream('Go.')) if (event.type === 'tool_progress') break;
    expect([signal.aborted, agent.model.requests.length]).toEqual([true, 1]);
  });

  test('return() cancels even while a read is waiting', async () => {
    const stream = agentOf([hang]).stream('Go.');
    const read = stream.next().catch((error) => error.code);
    await stream.return();
    expect(await read).toBe('aborted');
    expect((await stream.next()).done).toBe(true);
  });

  test('does nothing that nobody reads', async () => {
    const write = jest.fn();
    const agent = agentOf([{ text: 'Writing.', ...calls('write') }], [toolOf('write', write)]);
    const stream = agent.stream('Go.');
    await tick();
    expect(agent.model.requests).toEqual([]);
    await stream.next();
    for (let turn = 0; turn < 5; turn++) await tick();
    expect(write).not.toHaveBeenCalled();
  });
});

test("onEvent gives a plain run the tool's original error", async () => {
  const error = new Error('internal');
  const onEvent = jest.fn();
  await agentOf([calls('fail'), 'Sorry.'], [toolOf('fail', () => Promise.reject(error))], { maskErrors: true }).run(
    'Go.',
    { onEvent },
  );
  expect(onEvent).toHaveBeenCalledWith(
    expect.objectContaining({ error, text: 'Error: The tool failed with an internal error.' }),
  );
});

test.each([
  [{ model: undefined }, 'give it a model'],
  [{ maxIterations: 0 }, 'maxIterations is 0'],
  [{ stateSecret: '' }, 'stateSecret is empty'],
  [{ guardrails: { toolCalls: [() => false] } }, 'guardrails takes input, output and toolCall, not toolCalls'],
  [{ guardrails: [() => false] }, 'guardrails must be { input, output, toolCall }'],
  [{ guardrails: { input: () => false } }, 'guardrails.input must be a list of functions'],
  [{ tools: [add, add] }, 'both named "add"'],
  [{ tools: [{}] }, 'extractTools(instance)'],
  [{ tools: [webSearchTool()] }, 'cannot run the hosted tool web_search'],
])('a bad configuration is refused at once (%#)', (config, message) => {
  expect(() => agentOf([], [], config)).toThrow(message);
});
