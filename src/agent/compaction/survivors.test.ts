import { jest } from '@jest/globals';
import { Agent, MemoryStore, ToolRegistry } from 'toolwright';
import { withScripts } from 'toolwright/toolsets/code';
import { agentOf, calls, failureOf, resultsIn, toolOf } from '../fixtures/harness.js';
import { fileOf, pointerIn, read, windowed } from '../fixtures/windowed.js';

const reads = (count) => Array.from({ length: count }, (_, n) => calls(['read', { n }]));
const user = (content) => ({ role: 'user', content });
const inPrompt = (text) => JSON.stringify(text).slice(1, -1);

function agentFor(replies, tools = [], { size = 32_000, ...options } = {}) {
  const left = [...replies];
  const model = windowed(size, () => left.shift() ?? 'Done.', { tells: 'ahead', ...options });
  return new Agent({ name: 'Main', model, tools: [read, tools].flat(), maxIterations: 2000 });
}

describe('the running task', () => {
  test.each([
    ['one long message', [user(fileOf('task', 30_000))]],
    ['several', [user(fileOf('a', 6000)), user('Mind b.'), { role: 'assistant', content: 'Ok.' }, user('Start.')]],
  ])('of %s is whole in every prompt', async (_case, input) => {
    const conversation = new MemoryStore().conversation('c');
    await agentFor([]).run('Hello.', { conversation });
    const ask = toolOf('ask', () => 'Yes.', { needsApproval: true });
    const agent = agentFor([...reads(200), calls('ask'), ...reads(200)], [ask]);
    const { state, pending } = await agent.run(input, { conversation });
    await agent.resume(state, { [pending[0].id]: true }, { conversation });
    const { prompts, summaries } = agent.model.log;
    const asked = input.filter(({ role }) => role === 'user');
    expect(summaries).toBeGreaterThan(1);
    expect(prompts.findIndex((prompt) => asked.some(({ content }) => prompt.split(content).length !== 2))).toBe(-1);
  });

  test('that leaves no room for work is cut, and can be read', async () => {
    const agent = agentFor(reads(150));
    expect((await agent.run(fileOf('task', 80_000))).output).toBe('Done.');
    expect(agent.model.log.prompts.at(-1)).toMatch(/first wrote:\\nfile task[^[]{20000,}\[Of 80023 characters/);
  });

  test('gives up its room to the next, and is not called the last', async () => {
    const conversation = new MemoryStore().conversation('c');
    const agent = agentFor(['Hi.', ...reads(150), 'Done.', ...reads(150)]);
    for (const input of ['Hello.', fileOf('task', 30_000), 'Next.']) await agent.run(input, { conversation });
    const { prompts } = agent.model.log;
    expect([prompts.at(-1).includes('end of task'), prompts.join().includes('last wrote')]).toEqual([false, false]);
  });

  test('that is larger than the window is refused with a remedy', async () => {
    const { message } = await failureOf(agentFor([]).run('x'.repeat(200_000)));
    expect(message).toMatch(/new input, of 200000 characters.*does not fit.*a tool/);
  });
});

describe('nested writes', () => {
  const pay = toolOf('pay', ({ n }) => `Paid ${n}.`);
  const wire = toolOf('wire', () => 'Sent.', { needsApproval: true });
  function scripted(code, tools, more = []) {
    const all = withScripts(new ToolRegistry(tools));
    return agentFor([calls(['run_javascript', { code }]), ...more], all);
  }
  async function nextPrompt(conversation) {
    const agent = agentFor([]);
    await agent.run('What happened?', { conversation });
    return agent.model.log.prompts[0];
  }

  test('of a script and of an agent in it stand beside the summary', async () => {
    const clerk = agentOf([calls(['pay', { n: 2 }]), 'Ok.'], [pay], { name: 'Clerk' }).asTool();
    const code = 'await tools.pay({ n: 0 + 1 }); await tools.clerk({ input: "Go." });';
    const agent = scripted(code, [pay, clerk], reads(200));
    await agent.run('Go.');
    for (const n of [1, 2]) expect(agent.model.log.prompts.at(-1)).toContain(inPrompt(`pay({"n":${n}}) done`));
  });

  test("of a tool's own code are named without their arguments", async () => {
    const inner = new ToolRegistry([pay]);
    const outer = toolOf('outer', async (_args, parent) => void (await inner.call('pay', { n: 4242 }, { parent })));
    const agent = agentFor([calls('outer'), ...reads(200)], [outer]);
    const { messages } = await agent.run('Go.');
    expect(agent.model.log.prompts.at(-1)).toContain('pay(…) done');
    expect(JSON.stringify(messages[2])).not.toContain('4242');
  });

  test('are listed when a paused script is abandoned', async () => {
    const conversation = new MemoryStore().conversation('c');
    const code = 'for (const n of [1, 2]) { await tools.pay({ n }); await tools.wire({ n }); }';
    const agent = scripted(code, [pay, wire]);
    const { state, pending } = await agent.run('Go.', { conversation });
    await agent.resume(state, { [pending[0].id]: { approved: true, arguments: { n: 9 } } }, { conversation });
    const lines = ['pay({"n":1}) done', 'wire({"n":9}) done', 'pay({"n":2}) done', 'wire({"n":2}) did not run'];
    expect(await nextPrompt(conversation)).toContain(inPrompt(lines.map((line) => `  ${line}`).join('\n')));
  });

  test('are on record before they start', async () => {
    const conversation = new MemoryStore().conversation('c');
    let afterCrash;
    const crash = toolOf('crash', async () => void (afterCrash = await nextPrompt(conversation)));
    await scripted('await tools.pay({ n: 1 }); await tools.crash({});', [pay, crash]).run('Go.', { conversation });
    expect(afterCrash).toContain(inPrompt('pay({"n":1}) done\n  crash({}) NOT SETTLED'));
  });

  test('do not start if they cannot be put on record', async () => {
    const store = Object.assign(new MemoryStore(), { timeoutMs: 10 });
    const paying = jest.fn();
    jest.spyOn(store, 'replace').mockImplementationOnce(() => new Promise(() => undefined));
    const agent = scripted('await tools.pay({});', [toolOf('pay', paying)]);
    const result = await agent.run('Go.', { conversation: store.conversation('c') });
    expect([paying.mock.calls, resultsIn(result)]).toEqual([[], [expect.stringContaining('put on record')]]);
  });
});

test('a repeat of a write that has left the prompt is held back once', async () => {
  const paying = jest.fn(({ n }) => `Paid ${n}.`);
  const pays = Array.from({ length: 150 }, (_, n) => calls(['pay', { n, to: 'Ada' }]));
  const again = calls(['pay', { to: 'Ada', n: 0 }]);
  const agent = agentFor([...pays, ...reads(30), again, again, again], [toolOf('pay', paying)], { size: 6000 });
  const results = resultsIn(await agent.run('Pay all.'));
  expect(results.slice(-3)).toEqual([expect.stringMatching(/did not run.*call it again/s), 'Paid 0.', 'Paid 0.']);
  expect(paying).toHaveBeenCalledTimes(152);
  expect(agent.model.log.prompts.at(-1)).toMatch(/not listed: \d+ of pay\. Before.*search with read_history/);
});

describe('the rest of a cut result', () => {
  const text = `${'x'.repeat(200)} hidden-tail`;

  test.each(['guard', 'enabled', 'guardrail'])('cannot be read once its %s says no', async (kind) => {
    let isAllowed = true;
    const allows = ({ tool }) => isAllowed || tool.name !== 'long';
    const long = toolOf('long', () => text, {
      maxResultLength: 100,
      ...(kind === 'enabled' && { enabled: () => isAllowed }),
    });
    const tools = new ToolRegistry([long]);
    if (kind === 'guard') tools.guard(allows);
    const config = kind === 'guardrail' ? { guardrails: { toolCall: [allows] } } : {};
    const conversation = new MemoryStore().conversation('c');
    await agentOf([calls('long'), 'Done.'], tools, config).run('Go.', { conversation });
    async function leaks() {
      const ask = ({ messages }) => {
        const { id } = pointerIn(messages[2].content);
        return calls(...[{ id }, { id, search: 'tail' }, { search: 'tail' }].map((it) => ['read_history', it]));
      };
      const fork = [...(await conversation.messages()), user('Again.')];
      const results = resultsIn(await agentOf([ask, 'Done.'], tools, config).run(fork));
      return results.slice(-3).map((result) => result.includes('hidden-tail'));
    }
    expect(await leaks()).toEqual([true, true, true]);
    isAllowed = false;
    expect(await leaks()).toEqual([false, false, false]);
  });

  test('is not given to the summariser', async () => {
    const summary = jest.fn(() => 'Notes.');
    const long = toolOf('long', () => `ab hidden-tail${text}`, { maxResultLength: 2, readOnly: true });
    await agentFor([calls('long'), ...reads(200)], [long], { summary }).run('Go.');
    expect(JSON.stringify(summary.mock.calls)).toMatch(/^(?!.*hidden-tail).*Cut off/);
  });

  test('is labelled with its real length', async () => {
    const agent = agentOf([calls('huge'), 'Done.'], [toolOf('huge', () => 'x'.repeat(1_500_000))]);
    await agent.run('Go.');
    expect(agent.model.requests[1].messages[2].content.slice(-200)).toContain('[Of 1500000 characters');
  });
});

test('an agent that only searched is not said to have written', async () => {
  const replies = [
    calls(['find_tools', { query: 'a' }], ['read_history', { search: 'a' }]),
    () => Promise.reject(new Error('Down.')),
  ];
  const inner = agentOf(replies, [read], { name: 'Inner' }).asTool();
  const result = await agentOf([calls(['inner', { input: 'Go.' }]), 'Done.'], [inner]).run('Go.');
  expect(resultsIn(result)).toEqual(['Error: Inner failed: Down.']);
});
