import { extractTools, tool, toolset } from 'toolwright';
import { previewGuidance } from './preview-guidance.js';

@toolset({ instructions: (_, { context }) => `The books of ${context.user}.` })
class Ledger {
  @tool('Sum.') sum() {}
}

test('shows guidance to its author past any guard, or why there is none', async () => {
  const { tools } = extractTools(new Ledger()).guard(() => false);
  expect(await previewGuidance(tools, { user: 'ann' })).toEqual([
    { tools: ['sum'], text: 'About the tool sum:\nThe books of ann.' },
  ]);
  expect(await previewGuidance(tools)).toEqual([{ tools: ['sum'], problem: expect.stringContaining('user') }]);
});
