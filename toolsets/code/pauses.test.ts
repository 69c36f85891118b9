import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Agent, createFunctionTool } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { withScripts } from 'toolwright/toolsets/code';
import { tree } from '../files/fixtures/tree.js';

test('a script of chance, time and parallel calls goes on in a new process after each approval', async () => {
  const code = `const order: number[] = [];
    await tools.reserve({ ref: Math.random(), at: new Date() });
    await Promise.all([1, 2, 3].map(async (n) => {
      const price = await tools.quote({ n });
      order.push(n);
      await tools.reserve({ price, order, ref: Math.random(), at: Date.now() });
    }));
    for (const n of order) await tools.pay({ n, ref: Math.random().toString(36), at: Date.now() });
    return 'paid';`;
  const { root } = tree({ log: '' });
  const args = [
    '--import',
    'tsx',
    'toolsets/code/fixtures/paying-process.ts',
    join(root, 'db'),
    join(root, 'log'),
    code,
  ];
  const steps = [];
  for (let step = 0; step < 4; step++)
    steps.push(JSON.parse((await promisify(execFile)(process.execPath, args)).stdout));

  const calls = readFileSync(join(root, 'log'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const argsOf = (tool) => calls.filter(({ name }) => name === tool).map(({ args }) => args);
  expect([steps[3].text, argsOf('quote').length, argsOf('reserve').length]).toEqual(['paid', 3, 4]);
  expect(argsOf('pay')).toEqual(steps.slice(0, 3).map(({ pending }) => pending[0].arguments));
  expect(new Set(argsOf('pay').map(({ ref }) => ref)).size).toBe(3);
  // The clock goes on across a pause.
  expect(argsOf('pay')[1].at).toBeGreaterThan(argsOf('pay')[0].at);
}, 120_000);

const toolOf = (name, fn, options = {}) =>
  createFunctionTool(fn, { name, description: 'Act.', schema: { type: 'object' }, ...options });

async function approvingAll(tools, code, decision: unknown = true) {
  const model = scriptedModel([{ toolCalls: [{ name: 'run_javascript', args: { code } }] }, 'Done.']);
  const agent = new Agent({ name: 'Clerk', model, tools: withScripts(tools) });
  let result = await agent.run('Go.');
  while (result.status === 'paused') {
    const decisions = Object.fromEntries(result.pending.map(({ id }) => [id, decision]));
    result = await agent.resume(JSON.parse(JSON.stringify(result.state)), decisions);
  }
  return result.messages.find(({ role }) => role === 'tool').content;
}

test('a read that is under way at a pause keeps its result', async () => {
  const slow = toolOf('slow', () => sleep(100, 'read'), { readOnly: true });
  const pay = toolOf('pay', ({ n }) => n, { concurrent: true, needsApproval: true });
  const code = 'Promise.all([tools.pay({ n: 1 }), tools.slow(), tools.pay({ n: 2 })])';
  expect(await approvingAll([slow, pay], code)).toBe('[1,"read",2]');
});

test('a part is still a part after a pause', async () => {
  const page = toolOf('page', (_args, ctx) => (ctx.markPartial('More.'), [1, 2]), { readOnly: true });
  const code = 'const part = await tools.page().then(() => "whole", (error) => error.partial); await tools.pay(); part';
  expect(await approvingAll([page, toolOf('pay', () => 1, { needsApproval: true })], code)).toBe('[1,2]');
});

test('a refusal names the writes from before the pause', async () => {
  const tools = [toolOf('reserve', () => 1), toolOf('pay', () => 1, { needsApproval: true })];
  const text = await approvingAll(tools, 'await tools.reserve({ at: Date.now() }); await tools.pay()', false);
  expect(text).toMatch(/refused[^]*took effect \(1\):\nreserve/);
});

test('two runs of one script draw different numbers', async () => {
  expect(await approvingAll([], 'Math.random()')).not.toBe(await approvingAll([], 'Math.random()'));
});

describe('after an edited approval', () => {
  const edit = (n) => ({ approved: true, arguments: { n } });
  const schema = { type: 'object', properties: { n: { type: 'number' } } };
  const pay = toolOf('pay', ({ n }) => n, { needsApproval: true, schema });

  async function deciding(decisions, options = {}) {
    const code = 'await tools.pay({ n: 1 }); await tools.pay({ n: 2 }); throw new Error("Late.")';
    const model = scriptedModel([{ toolCalls: [{ name: 'run_javascript', args: { code } }] }, 'Done.']);
    const agent = new Agent({ name: 'Clerk', model, tools: withScripts([pay], options) });
    let result: any = await agent.run('Go.');
    for (const decision of decisions)
      result = await agent.resume(JSON.parse(JSON.stringify(result.state)), { [result.pending[0].id]: decision });
    const { content, writes } = result.messages.find(({ role }) => role === 'tool');
    return [content.split('took effect (2):\n')[1], writes.map(({ excerpt }) => excerpt)];
  }
  const listing = (...amounts) => [amounts.map((n) => `pay({"n":${n}})`).join('\n'), amounts.map((n) => `{"n":${n}}`)];

  test('both lists of writes have the arguments that ran, through a further pause', async () => {
    expect(await deciding([edit(10), edit(20)])).toEqual(listing(10, 20));
  });

  test('so they do where the application was asked at once', async () => {
    const approve = (pending) => (pending.arguments.n === 1 ? edit(10) : undefined);
    expect(await deciding([true], { approve })).toEqual(listing(10, 2));
  });

  test('an edit that was refused is in neither', async () => {
    expect(await deciding([edit('many'), true, true])).toEqual(listing(1, 2));
  });
});
