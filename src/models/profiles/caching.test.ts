import { Agent, MemoryStore, openaiModel } from 'toolwright';
import { startTestServer } from 'toolwright/testing';

test.each([
  ['openai', 'gpt-5', true, false],
  ['openrouter', 'openai/gpt-5', true, false],
  ['openrouter', 'anthropic/claude-sonnet-4.5', true, true],
  ['groq', 'llama-3.3-70b', false, false],
  ['plain', 'claude-sonnet-4-5', false, false],
] as const)('%s with %s gets a cache key: %s, and is asked to cache: %s', async (profile, name, hasKey, isAsked) => {
  const server = await startTestServer(() => 'Hello.');
  const agent = new Agent({ name: 'A', model: openaiModel(name, { baseURL: server.baseURL, profile }) });
  const store = new MemoryStore();
  for (const id of ['ada', 'ada', 'bob']) await agent.run('Hi.', { conversation: store.conversation(id) });
  await server.close();
  const [first, second, other] = server.requests.map(({ body }) => body.prompt_cache_key);
  expect([first === second, first !== other]).toEqual([true, hasKey]);
  expect(server.requests[0].body.cache_control).toEqual(isAsked ? { type: 'ephemeral' } : undefined);
});

test.each([
  ['gpt-5.2', {}, false],
  ['gpt-5.4-mini', {}, true],
  ['gpt-5.4-nano', {}, false],
  ['gpt-6', {}, true],
  ['gpt-5.4', { api: 'chat' }, false],
] as const)('%s with %j takes added tools: %s', (name, options, addsTools) => {
  expect(openaiModel(name, { baseURL: 'http://127.0.0.1/v1', profile: 'openai', ...options }).addsTools).toBe(
    addsTools,
  );
});
