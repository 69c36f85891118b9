import { generateText } from 'ai';
import { ToolContext, extractTools, instructionsFor, tool, toolset } from 'toolwright';
import * as interop from 'toolwright/interop';
import { CodeTools } from 'toolwright/toolsets/code';
import { serve } from './fixtures/serve.js';

@toolset({ instructions: (_, { context }) => `The books of ${context}.` })
class Ledger {
  @tool('Audit.', { enabled: (ctx) => ctx.context === 'boss' }) audit() {}
  @tool('Sum.') sum() {}
  @tool('Count.') count() {}
}

const registry = extractTools(new Ledger());
const GUIDANCE = 'About the tools sum, count:\nThe books of ann.';
const timesIn = (value) => JSON.stringify(value).split(JSON.stringify(GUIDANCE).slice(1, -1)).length - 1;

test('the AI SDK sends the guidance once', async () => {
  const { model, requests } = await serve(['Done.']);
  await generateText({ model, prompt: 'Go.', tools: await interop.toAiSdkTools(registry, { context: 'ann' }) });
  expect(timesIn(requests[0].body)).toBe(1);
});

test('LangChain is given it once', async () => {
  const tools = await interop.toLangChainTools(registry, { context: 'ann' });
  expect(tools.map(({ description }) => description)).toEqual([`Sum.\n\n${GUIDANCE}`, 'Count.']);
});

test.each(['toOpenAIChat', 'toOpenAIResponses', 'toAnthropic'])('%s gives it, unless told or refused', async (name) => {
  const times = async (options?) => timesIn((await interop[name](registry, { context: 'ann', ...options })).tools);
  expect([await times(), await times({ guidance: false }), await times({ guards: [() => false] })]).toEqual([1, 0, 0]);
});

test('guidanceFor gives it for a system prompt', async () => {
  expect(await interop.guidanceFor(registry, { context: 'ann' })).toBe(GUIDANCE);
});

test("a script's tools bring theirs, under the guards that its calls will meet", async () => {
  const scripts = extractTools(new CodeTools({ tools: registry }));
  const told = () => instructionsFor(scripts, new ToolContext({ context: 'ann' }));
  expect(await told()).toContain(GUIDANCE);
  scripts.guard(({ tool }) => tool.name === 'run_javascript');
  expect(await told()).toBe('');
});
