import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchProject } from '../generator/fixtures/scratch.js';
import { startTestServer } from '../testing/index.js';
import { SHOP, toolwright } from './fixtures/cli.js';

const CASES = `
- { question: right, tool: search, arguments: { query: late, limit: 10 } }
- { question: wrong argument, tool: refund, arguments: { id: 007 } }
- { question: wrong tool, tool: refund, tools: [refund, search] }
- { question: no call, calls: [] }
`;
const REPLIES = {
  right: { toolCalls: [{ name: 'search', args: { query: 'Late', limit: null } }] },
  'wrong argument': { toolCalls: [{ name: 'refund', args: { id: '7' } }] },
  'wrong tool': { toolCalls: [{ name: 'search', args: { query: 'a' } }] },
  'no call': 'Hello',
};
const byQuestion = ({ body }) => REPLIES[body.messages.at(-1).content];

async function evaluate(script, args: string[], files = {}) {
  const cwd = scratchProject({ 'shop.js': SHOP, 'cases.yaml': CASES, ...files });
  const server = await startTestServer(script);
  const result = await toolwright(cwd, [
    'eval',
    'shop.js',
    'cases.yaml',
    '-m',
    'test',
    '--base-url',
    server.baseURL,
    ...args,
  ]);
  await server.close();
  expect(existsSync(join(cwd, 'ran.log'))).toBe(false);
  return { ...result, requests: server.requests };
}

test('reports both rates and each miss, and runs no tool', async () => {
  const { stdout, status, requests } = await evaluate(byQuestion, ['--concurrency', '1']);
  expect(stdout).toContain('wrong argument cases.yaml:3\n    refund: id is "7", not "007"');
  expect(stdout).toContain('It called search, and should have called refund.');
  expect(stdout).toMatch(/Right tool +75% +3\/4 +95% interval 30% to 95%\nRight arguments +50% +2\/4/);
  expect(requests.map(({ body }: any) => body.tools.length)).toEqual([5, 5, 2, 5]);
  expect(status).toBe(1);
});

test('repeats, and passes at --min', async () => {
  const { json, status } = await evaluate(byQuestion, ['--repeat', '3', '--min', '50', '--json']);
  expect(json()).toMatchObject({
    rightArguments: { right: 6, of: 12 },
    byTool: { refund: { rightTool: { rate: 0.5 } } },
  });
  expect(status).toBe(0);
});

test('a model that cannot be asked is not a wrong answer, and is not asked for long', async () => {
  const { json, status, requests } = await evaluate(
    () => ({ status: 401 }),
    ['--repeat', '9', '--concurrency', '1', '--json'],
  );
  expect(json()).toMatchObject({ rightTool: { of: 0 }, notJudged: 36 });
  expect([status, requests.length]).toEqual([2, 3]);
});

test("uses the agent's instructions, and lets it search for tools first", async () => {
  const agent = `import { Agent } from 'toolwright';
    export default new Agent({ name: 'A', model: 'own', instructions: 'Be brief.', tools, toolSearch: { above: 2, limit: 1 } });`;
  const script = [{ toolCalls: [{ name: 'find_tools', args: { query: 'find orders' } }] }, REPLIES.right];
  const { status, requests } = await evaluate(script, [], {
    'shop.js': SHOP + agent,
    'cases.yaml': 'question: right\ntool: search',
  });
  expect(requests[0].body.messages[0].content).toBe('Be brief.');
  expect([status, requests.length]).toEqual([0, 2]);
});

describe('cases with an answer', () => {
  const calls = [
    { name: 'search', args: { query: 'late' } },
    { name: 'refund', args: { id: '7' } },
    { name: 'notes', args: { id: '7' } },
  ];
  const script = ({ body: { messages } }) => {
    const result = messages.find(({ role }) => role === 'tool');
    if (messages[0].content === 'endless') return { toolCalls: [{ name: 'search', args: { query: 'more' } }] };
    return result ? `It is ${JSON.parse(result.content).query}.` : { toolCalls: calls };
  };

  async function run(cases: string, args: string[] = []) {
    const cwd = scratchProject({ 'shop.js': SHOP, 'cases.yaml': cases });
    const server = await startTestServer(script);
    const model = ['-m', 'test', '--base-url', server.baseURL];
    const result = await toolwright(cwd, ['eval', 'shop.js', 'cases.yaml', ...model, ...args]);
    await server.close();
    const results = server.requests.at(-1).body.messages.filter(({ role }) => role === 'tool');
    return { ...result, results, ran: readFileSync(join(cwd, 'ran.log'), 'utf8') };
  }

  test('reads really run, writes do not, and the answer is judged', async () => {
    const { stdout, status, ran, results } = await run(
      '- { question: a, answer: late }\n- { question: b, answer: early }',
    );
    expect(ran).toBe('search\nsearch\n');
    expect(results[2].content).toContain('switched off');
    expect(stdout).toMatch(/The answer lacks "early"\.\n +It called: search[^]*It said: It is late\./);
    expect(stdout).toMatch(/Right answer +50% +1\/2/);
    expect(status).toBe(1);
  });

  test('--allow-writes approves nothing', async () => {
    const { json, ran } = await run('{ question: a, answer: late }', ['--allow-writes', '--json']);
    expect(ran).not.toContain('refund');
    expect(json().cases[0].problems).toEqual(['The run paused at refund.']);
  });

  test('--allow-writes runs a tool that is not readOnly', async () => {
    const { results, status } = await run('{ question: a, answer: late, tools: [search, notes] }', ['--allow-writes']);
    expect([results[2].content[0], status]).toEqual(['a', 0]);
  });

  test('a run that never ends is a wrong answer', async () => {
    const { json, status } = await run('{ question: endless, answer: late }', ['--json']);
    expect([json().rightAnswer.of, json().notJudged, status]).toEqual([1, 0, 1]);
  });
});

test('a class that cannot be built is judged on its calls, and refused for answers', async () => {
  const shop = "export { SqlTools } from 'toolwright/toolsets/sql';";
  const script = [{ toolCalls: [{ name: 'list_tables' }] }];
  const calls = await evaluate(script, [], { 'shop.js': shop, 'cases.yaml': 'question: a\ntool: list_tables' });
  const answers = await evaluate([], [], { 'shop.js': shop, 'cases.yaml': 'question: a\nanswer: 1' });
  expect([calls.status, answers.stderr]).toEqual([0, expect.stringContaining('cannot be built here')]);
});
