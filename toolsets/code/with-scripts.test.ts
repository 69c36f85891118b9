import { Agent, ToolRegistry, createFunctionTool } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { withScripts } from 'toolwright/toolsets/code';

const outputSchema = { type: 'object', properties: { count: { type: 'number' } }, required: ['count'] };
const toolOf = (name, options = {}) =>
  createFunctionTool(() => ({ count: 1 }), {
    name,
    description: `Use ${name}.`,
    schema: { type: 'object' },
    outputSchema,
    ...options,
  });

async function run(tools, code, config = {}, question = 'Go.') {
  const model = scriptedModel([{ toolCalls: [{ name: 'run_javascript', args: { code } }] }, 'Done.']);
  const result = await new Agent({ name: 'Clerk', model, tools, ...config }).run(question, { context: {} });
  return { ...result, request: model.requests[0], text: result.messages.find(({ role }) => role === 'tool')?.content };
}

test("a script calls an agent's own tools, whose result types the model is told", async () => {
  const { request, text } = await run(withScripts([toolOf('stock')]), '(await tools.stock()).count');
  expect([request.tools.map(({ name }) => name), text]).toEqual([['stock', 'run_javascript'], '1']);
  expect(request.instructions).toContain('stock gives { count: number }');
});

test('under the same guards, guardrails, enabled and approvals', async () => {
  const own = new ToolRegistry([
    toolOf('wipe'),
    toolOf('purge', { enabled: () => false }),
    toolOf('pay', { needsApproval: true }),
  ]);
  const tools = withScripts(own);
  const notWipe = ({ tool }) => tool.name !== 'wipe';
  expect((await run(tools, 'tools.wipe()', { guardrails: { toolCall: [notWipe] } })).text).toMatch(/was blocked/);
  own.guard(notWipe);
  expect((await run(tools, 'tools.wipe()')).text).toMatch(/not allowed/);
  const hidden = await run(tools, 'tools["pur" + "ge"]()');
  expect([hidden.text, hidden.request.instructions.includes('purge')]).toEqual([
    expect.stringMatching(/no tool named/),
    false,
  ]);
  expect((await run(tools, 'tools.pay()')).pending).toMatchObject([{ name: 'pay' }]);
  own.replace([toolOf('fresh')]);
  expect((await run(tools, 'tools.fresh()')).text).toBe('{"count":1}');
});

test('among 1,000 tools it stays on show, no larger, and can call one that is not', async () => {
  const many = [...Array.from({ length: 999 }, (_, n) => toolOf(`tool_${n}`)), toolOf('weather')];
  const scriptIn = ({ request }) => request.tools.find(({ name }) => name === 'run_javascript').description;
  const large = await run(withScripts(many), '(await tools.tool_777()).count + help("tool_778")', {}, 'The weather?');
  expect(large.text).toMatch(/^1declare const tools[^]*tool_778[^]*count: number[^_]*$/);
  expect(JSON.stringify(large.request)).toContain('In a script, weather gives { count: number }');
  expect(scriptIn(large)).toBe(scriptIn(await run(withScripts([]), '1')));
  expect(JSON.stringify([large.request.instructions, large.request.tools]).length).toBeLessThan(5000);
});

test.each(['tools.read_history({ search: "a" })', 'tools["read" + "_history"]({ search: "a" })'])(
  'a tool that only the agent has is to be called directly: %s',
  async (code) =>
    expect((await run(withScripts([toolOf('stock')]), code)).text).toMatch(/read_history.*call it directly/),
);

test('what it cannot take is an error', async () => {
  class Orders {
    open = [];
  }
  for (const tools of [[undefined], [new Orders()], ['stock'], [[toolOf('stock')]], new Orders()] as any[])
    expect(() => withScripts(tools)).toThrow(/withScripts: tools.* is not a/);
  await expect(run(withScripts([Orders]), '1')).rejects.toMatchObject({ code: 'not_a_tool' });
  const alone = new ToolRegistry(withScripts([Orders]).slice(1) as any);
  expect(await alone.call('run_javascript', { code: '1' })).toMatchObject({
    text: expect.stringMatching(/only Nest can make/),
  });
});
