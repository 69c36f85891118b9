import { Agent, ToolRegistry, extractTools, hostedMcpTool } from 'toolwright';
import { CodeTools } from 'toolwright/toolsets/code';
import { z } from 'zod';
import { calls, resultsIn, toolOf } from '../agent/fixtures/harness.js';
import { hostedCallName } from '../models/hosted-approval.js';
import { bothWays } from './fixtures/both-ways.js';
import { agentOf, useCluster } from './fixtures/cluster.js';

const cluster = useCluster();
const usage = { inputTokens: 10 };
const effects = [];
const both = (agent, options = {}) => bothWays(cluster, agent, { effects, ...options });
const call = (name, args = {}, id = name) => ({ ...calls([name, args, id]), usage });
const last = ({ messages }) => messages.at(-1).content;
const textOf = ({ events }) => events.flatMap(({ type, text }) => (type === 'text' ? text : []));
const schema = z.object({ n: z.number().max(100) });
const write = toolOf('write', ({ n }) => (effects.push(`write ${n}`), 'Written.'));
const pay = toolOf('pay', ({ n }) => (effects.push(`pay ${n}`), 'Paid.'), { needsApproval: true, schema });

describe('events', () => {
  test.each([false, true])('through tools, a nested agent and a handoff, with stream: %s', async (stream) => {
    const look = toolOf('look', (_args, ctx) => (ctx.progress('Looking.'), ctx.context));
    const fail = toolOf('fail', () => Promise.reject(new Error('No such order.')));
    const outputSchema = z.object({ day: z.string().transform((day) => new Date(day)) });
    const inner = agentOf([call('look'), 'Soon.', '{"day":"2026-01-02T00:00:00Z"}'], [look], {
      name: 'Inner',
      outputSchema,
    });
    const turns = [
      {
        ...calls(['look', { q: 'a b' }, 'a'], ['fail', {}, 'b']),
        reasoning: 'Let me see.',
        text: 'One moment.',
        usage,
      },
      call('inner', { input: 'When?' }),
      calls(['transfer_to_billing', {}, 'e'], ['transfer_to_billing', {}, 'f']),
    ];
    const asked = inner.asTool({ extractOutput: ({ output }) => output.day.getUTCFullYear() });
    const handoffs = [agentOf(() => 'Billed.', [], { name: 'Billing' })];
    const seen = await both(agentOf(turns, [look, fail, asked], { handoffs }), { context: { user: 'u1' }, stream });

    expect(resultsIn(seen)[2]).toBe('2026');
    const types = seen.events.slice(0, 7).map(({ type }) => type);
    expect(types.join(' ')).toBe('step_start reasoning text tool_arguments tool_arguments step_end tool_call');
  });

  test.each([false, true])('never hold text that is withheld, with stream: %s', async (stream) => {
    const turns = ['A guess.', { ...call('write'), text: 'Writing.' }, { reasoning: 'Tell them.', text: 'The PIN.' }];
    const guardrails = { output: [(text) => !text.includes('PIN')] };
    const seen = await both(agentOf(turns, [write], { mustCall: 'write', guardrails }), { stream });
    expect([textOf(seen), seen.code]).toEqual([['Writing.'], 'output_blocked']);
  });
});

test('slips are corrected', async () => {
  const fail = toolOf('fail', () => Promise.reject(new Error('No such order.')));
  const turns = [
    '{"name":"fail","arguments":{}}',
    call('fail', {}, 'a'),
    call('fail', {}, 'b'),
    '<think>Hm.</think>No.',
  ];
  const seen = await both(agentOf(turns, [fail]));
  expect([resultsIn(seen)[1], seen.output]).toEqual([expect.stringContaining('same way before'), 'No.']);
});

describe('a pause', () => {
  test('takes an outside result or edited arguments, and stays while they are refused', async () => {
    const ask = toolOf('ask', () => undefined, { external: true, outputSchema: z.number() });
    const decide = ({ name, problem }) =>
      name === 'ask' ? { result: problem ? 7 : 'many' } : { approved: true, arguments: { n: problem ? 5 : 500 } };
    const seen = await both(agentOf([call('ask'), call('pay', { n: 1 }), 'Done.'], [ask, pay]), { decide });
    expect(seen.asked.map(({ problem }) => !!problem)).toEqual([false, true, false, true]);
    expect([resultsIn(seen), seen.effects]).toEqual([['7', expect.stringMatching(/\{"n":5\}\]\nPaid/)], ['pay 5']]);
  });

  test('keeps the edit of a call to an agent through the pauses of that agent', async () => {
    const inner = agentOf([call('pay', { n: 1 }), ({ messages }) => messages[0].content], [pay], { name: 'Inner' });
    const agent = agentOf([call('inner', { input: 'Old.' }), 'Done.'], [inner.asTool({ needsApproval: true })]);
    const decide = ({ name, problem }) =>
      name === 'pay' || { approved: true, arguments: problem ? { input: 'New.' } : {} };
    const seen = await both(agent, { decide, moves: true });
    expect(resultsIn(seen)).toEqual(['[The user changed the arguments of inner to {"input":"New."}]\nNew.']);
  });

  test('reaches the calls and agents inside a tool, and repeats no write on another worker', async () => {
    const registry = new ToolRegistry([write, pay]);
    const clerk = agentOf([call('write', { n: 2 }), call('pay', { n: 3 }), 'Settled.'], registry, { name: 'Clerk' });
    const checkout = async (_args, parent) => {
      await registry.call('write', { n: 0 }, { parent });
      await registry.call('pay', { n: 1 }, { parent });
      return (await clerk.run('Settle.', { parent })).output;
    };
    const agent = agentOf([call('checkout'), last], [toolOf('checkout', checkout, { resumable: true })]);
    const seen = await both(agent, { moves: true, stream: true });
    expect([seen.output, seen.effects]).toEqual(['Settled.', ['write 0', 'pay 1', 'write 2', 'pay 3']]);
  });

  test('tells a provider of an approval once', async () => {
    const hosted = { serverLabel: 'wiki', name: 'edit' };
    const toolCalls = [{ id: 'a', name: hostedCallName(hosted), arguments: '{}', hosted }];
    const respond = async ({ messages, approvedCalls = [] }) => {
      effects.push(...approvedCalls);
      return {
        message: { role: 'assistant', content: 'Editing.', ...(messages.length === 1 && { toolCalls }) },
        finishReason: 'stop',
      };
    };
    const model = { name: 'hosting', provider: 'test', hosts: 'openai.responses', respond };
    const tools = [hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://wiki.example/mcp' })];
    const seen = await both(new Agent({ name: 'Main', model, tools }), { stream: true });
    expect([seen.asked.length, seen.effects]).toEqual([1, ['a']]);
  });

  test('reaches the calls of a script', async () => {
    const tools = extractTools(new CodeTools({ tools: new ToolRegistry([write, pay]) }));
    const code = 'await tools.write({ n: 0 }); return await tools.pay({ n: 1 });';
    const seen = await both(agentOf([call('run_javascript', { code }), last], tools));
    expect([seen.output, seen.effects]).toEqual([expect.stringContaining('Paid.'), ['write 0', 'pay 1']]);
  });
});

describe('a nested agent', () => {
  const innerOf = (turns, tools = [write], config = {}) => agentOf(turns, tools, { name: 'Inner', ...config });
  const delegating = (tools, config = {}) => agentOf([call('inner', { input: 'Go.' }), last], tools, config);

  test("is under its caller's guards, guardrails and masking", async () => {
    const fail = toolOf('fail', () => Promise.reject(new Error('Row 7.')));
    const turn = calls(...[1, 2, 3].map((n) => ['write', { n }, `w${n}`]), ['fail', {}, 'f']);
    const inner = innerOf([turn, ({ messages }) => resultsIn({ messages }).join('|')], [write, fail]);
    const barring = (n) => (call) => call.tool.name !== 'write' || call.args.n !== n;
    const tools = new ToolRegistry([inner.asTool()]).guard(barring(1));
    const seen = await both(delegating(tools, { guardrails: { toolCall: [barring(2)] }, maskErrors: true }));
    expect([seen.effects, seen.output.includes('Row 7')]).toEqual([['write 3'], false]);
  });

  test('spends from one budget with the agents before it in the turn', async () => {
    const inner = innerOf([call('write', { n: 1 }), { text: 'Done.', usage }]);
    const turn = calls(...['a', 'b', 'c'].map((id) => ['inner', { input: 'Go.' }, id]));
    const seen = await both(agentOf([turn, 'Done.'], [inner.asTool()], { budget: { tokens: 25 } }));
    expect([seen.code, seen.usage.totalTokens]).toEqual(['token_budget_exceeded', 30]);
  });

  test('starts again when middleware retries its call', async () => {
    const inner = innerOf([call('write', { n: 1 }), 'Done.']);
    const tools = new ToolRegistry([inner.asTool()]).use(async (_call, next) => `${await next()} ${await next()}`);
    expect((await both(delegating(tools))).output).toBe('Done. Done.');
  });

  test('keeps its run wrapper, also across a pause', async () => {
    const plugins = [{ name: 'audit', run: (step, next) => (effects.push('run'), next(step)) }];
    const inner = innerOf([call('pay', { n: 1 }), 'Done.'], [pay], { plugins });
    expect((await both(delegating([inner.asTool()]))).effects).toEqual(['run', 'run', 'pay 1']);
  });

  test('keeps a guard that a plugin adds to its call', async () => {
    const guards = [({ tool }) => tool.name !== 'write'];
    const plugins = [{ name: 'strict', tool: (step, next) => next({ ...step, options: { ...step.options, guards } }) }];
    const seen = await both(delegating([innerOf([call('write'), last]).asTool()], { plugins }));
    expect([seen.output, seen.effects]).toEqual([expect.stringContaining('not allowed'), []]);
  });
});

test("plugins keep their state and see the run's messages, and guidance reaches the model", async () => {
  const tally = {
    name: 'tally',
    model: (step, next, own) => ((own.asked = (own.asked ?? 0) + 1), next(step)),
    tool: (step, next, own) => ((own.seen = [...(own.seen ?? []), step.state.messages.length]), next(step)),
  };
  const guided = { ...toolOf('read', () => 1), guidance: () => 'Read twice.' };
  const inner = agentOf(['Hi.'], [], { name: 'Inner' });
  const turns = [call('write'), call('inner', { input: 'Go.' }), ({ instructions }) => `Told: ${instructions}`];
  const seen = await both(agentOf(turns, [write, inner.asTool(), guided], { plugins: [tally] }));
  expect([seen.plugins.tally, seen.output]).toEqual([
    { asked: 3, seen: [1, 3] },
    expect.stringContaining('Read twice.'),
  ]);
});
