import { createAnthropic } from '@ai-sdk/anthropic';
import { claudeSays, listen, text } from '../models/ai-sdk/fixtures/servers.js';
import { boot } from './fixtures/harness.js';
import { ToolwrightModule } from './index.js';

test("an application takes a list of AI SDK models, their provider's tools, and prices", async () => {
  const server = await listen([{ status: 529, body: {} }, claudeSays([text('Found.')])]);
  const anthropic = createAnthropic(server);
  const root = ToolwrightModule.forRoot({
    model: [anthropic('claude-opus-4-5'), anthropic('claude-haiku-4-5')],
    prices: { 'claude-haiku-4-5': { input: 1, output: 5 } },
  });
  const feature = ToolwrightModule.forFeature({ name: 'Research', tools: [anthropic.tools.webSearch_20250305({})] });
  const { service } = await boot({ imports: [feature] }, { root });
  expect(await service.agent('Research').run('Look it up.')).toMatchObject({
    output: 'Found.',
    usage: { cost: 0.000022 },
  });
  expect(server.bodies[1].tools).toMatchObject([{ name: 'web_search' }]);
});
