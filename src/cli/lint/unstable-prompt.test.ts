import { Agent, createFunctionTool } from '../../index.js';
import { scriptedModel } from '../../testing/index.js';
import { findUnstablePrompts } from './unstable-prompt.js';

const agentOf = (name, instructions, more = {}) => new Agent({ name, instructions, model: scriptedModel([]), ...more });
const guided = (name, guidance) => ({
  ...createFunctionTool(() => '', { name, description: 'Does it.', schema: { type: 'object', properties: {} } }),
  guidance,
});

test('finds instructions and guidance that change, also behind a handoff, and passes over what cannot be asked', async () => {
  const clock = agentOf('Clock', () => `It is ${new Date().toTimeString()}.`);
  const agents = [
    agentOf('Fixed', 'Help.', { handoffs: [clock] }),
    agentOf('Steady', async () => 'Help.'),
    agentOf('Personal', ({ context }) => `Help ${context.name}.`),
    agentOf('Counter', ({ iteration }) => `This is turn ${iteration} of ten.`),
  ];
  const findings = await findUnstablePrompts(agents, [
    guided('a', () => 'Be brief.'),
    guided('b', () => `${Date.now()}`),
  ]);
  expect(findings.map(({ tool, origin }) => tool ?? origin)).toEqual(['Agent "Counter"', 'Agent "Clock"', 'b']);
  expect(findings[0]!.message).toContain('"This is turn 1" became "This is turn 2"');
});
