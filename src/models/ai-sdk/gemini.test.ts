import { image } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { z } from 'zod';
import { ask } from '../fixtures/loopback.js';
import { FOREIGN, agentOn, toolOf } from './fixtures/agent.js';
import { WAYS, geminiSays, serveGemini } from './fixtures/servers.js';

const [OLD, NEW] = ['gemini-2.5-flash', 'gemini-3-flash-preview'];
const DONE = geminiSays([{ text: 'Done.' }]);
const CALL = { functionCall: { name: 'look', args: {} }, thoughtSignature: 'signed' };

describe.each(WAYS)('AI SDK $sdk, $mode', ({ sdk, run }) => {
  test('shows its thoughts, counts them, and gets its signature back', async () => {
    const counts = {
      promptTokenCount: 50,
      cachedContentTokenCount: 40,
      candidatesTokenCount: 3,
      thoughtsTokenCount: 9,
    };
    const { google, bodies } = await serveGemini(sdk, [
      geminiSays([{ text: 'Hm.', thought: true }, CALL], {}, counts),
      DONE,
    ]);
    const agent = agentOn(google(NEW));
    const { messages, usage } = await run(agent);
    expect([agent.model.provider, messages[1].reasoning]).toEqual(['gcp.gemini', 'Hm.']);
    expect(usage).toMatchObject({ inputTokens: 57, cachedTokens: 40, outputTokens: 15, reasoningTokens: 9 });
    expect(bodies[0].generationConfig.thinkingConfig).toEqual({ includeThoughts: true });
    expect(bodies[1].contents[1].parts.at(-1)).toMatchObject(CALL);
  });

  test.each(['MALFORMED_FUNCTION_CALL', 'UNEXPECTED_TOOL_CALL'])('%s is a call to mend', async (finishReason) => {
    const { google, bodies } = await serveGemini(sdk, [
      geminiSays([], { finishReason, finishMessage: 'Bad look(' }),
      DONE,
    ]);
    expect((await run(agentOn(google(NEW)))).output).toBe('Done.');
    expect(JSON.stringify(bodies[1].contents)).toContain('Bad look(');
  });

  test.each(['MALFORMED_RESPONSE', 'OTHER', 'NOVEL', undefined])(
    '%s is no answer, and is billed',
    async (finishReason) => {
      const { google } = await serveGemini(sdk, [geminiSays([{ text: 'Hal' }], { finishReason })]);
      const steps = [];
      const agent = agentOn(aiSdkModel(google(NEW), { maxRetries: 0 }), { onUsage: (step) => steps.push(step) });
      await expect(run(agent)).rejects.toMatchObject({ code: 'model_reply_cut' });
      expect(steps).toMatchObject([{ inputTokens: 7, outputTokens: 3 }]);
    },
  );

  test('searches, with citations', async () => {
    const groundingMetadata = {
      groundingChunks: [{ web: { uri: 'https://example.com/a', title: 'A' } }],
      groundingSupports: [{ segment: { startIndex: 7, endIndex: 16, text: 'It is so.' }, groundingChunkIndices: [0] }],
    };
    const { google, bodies } = await serveGemini(sdk, [
      geminiSays([{ text: 'Über. It is so.' }], { groundingMetadata }),
    ]);
    const { messages } = await run(agentOn(google(NEW), { tools: [google.tools.googleSearch({}), toolOf('look')] }));
    expect(bodies[0].tools).toMatchObject([{ googleSearch: {} }, { functionDeclarations: [{ name: 'look' }] }]);
    expect(messages[1].citations).toEqual([{ url: 'https://example.com/a', title: 'A', start: 6, end: 15 }]);
  });

  test('executed code never goes back as an unanswered call', async () => {
    const ran = [
      { executableCode: { language: 'PYTHON', code: '1+1' } },
      { codeExecutionResult: { outcome: 'OUTCOME_OK', output: '2' } },
    ];
    const { google, bodies } = await serveGemini(sdk, [geminiSays([...ran, CALL]), DONE]);
    await run(agentOn(google(NEW), { tools: [google.tools.codeExecution({}), toolOf('look')] }));
    expect(bodies[1].contents[1].parts).toMatchObject(sdk === 6 ? [CALL] : [...ran, CALL]);
  });

  test('gives no answer when the provider has dropped tools', async () => {
    const { google } = await serveGemini(sdk, [DONE]);
    const agent = agentOn(google(OLD), { tools: [google.tools.googleSearch({}), toolOf('look')] });
    await expect(run(agent)).rejects.toMatchObject({ code: 'hosted_tool_unsupported' });
  });
});

describe.each([6, 7])('AI SDK %i', (sdk) => {
  async function sent(name, request) {
    const { google, bodies } = await serveGemini(sdk, [DONE]);
    await ask(aiSdkModel(google(name)), request);
    return bodies[0];
  }

  test.each([
    [NEW, 'high', { includeThoughts: true, thinkingLevel: 'high' }],
    ['gemini-3.1-pro-preview', 'minimal', { includeThoughts: true, thinkingLevel: 'low' }],
    [OLD, 'low', { includeThoughts: true, thinkingBudget: expect.any(Number) }],
    [OLD, 'none', { thinkingBudget: 0 }],
    ['gemini-2.5-flash-lite', undefined, {}],
    ['gemini-2.0-flash', 'high', {}],
  ])('%s at effort %s', async (name, reasoningEffort, expected) => {
    const { generationConfig } = await sent(name, { settings: { reasoningEffort } });
    expect(generationConfig.thinkingConfig ?? {}).toEqual(expected);
  });

  test.each([NEW, 'gemini-flash-latest'])("%s takes another model's history", async (name) => {
    const { contents } = await sent(name, { messages: FOREIGN });
    expect(contents.at(-2).parts).toMatchObject([
      { functionCall: { name: 'look', args: {} }, thoughtSignature: 'skip_thought_signature_validator' },
    ]);
  });

  test.each([
    [OLD, undefined],
    [NEW, 'application/json'],
  ])('%s sees outputSchema beside tools', async (name, type) => {
    const { google, bodies } = await serveGemini(sdk, [geminiSays([{ text: '{"total":3}' }])]);
    const agent = agentOn(google(name), { outputSchema: z.object({ total: z.number() }) });
    expect((await agent.run('Go.')).output).toEqual({ total: 3 });
    expect(bodies[0].systemInstruction.parts[0].text).toContain('"total"');
    expect([bodies[0].generationConfig.responseMimeType, bodies[0].tools[0].functionDeclarations.length]).toEqual([
      type,
      1,
    ]);
  });

  test('is given an image by link, or told of a link that it cannot fetch', async () => {
    const url = 'https://example.com/a.png?v=2';
    const messages = [...FOREIGN.slice(0, -1), { ...FOREIGN.at(-1), attachments: [image(new URL(url))] }];
    const { contents } = await sent(NEW, { messages });
    expect(contents.at(-1).parts.at(-1)).toEqual({ fileData: { mimeType: 'image/png', fileUri: url } });
    expect(JSON.stringify(await sent('gemini-2.0-flash', { messages }))).toContain(`${url} is not shown`);
  });

  test('is shown limits, mixed enums, maps, tuples and recursion', async () => {
    const properties = {
      count: { type: 'integer', minimum: 11, maximum: 97 },
      level: { enum: ['auto', 1, 2] },
      note: { description: 'A note', anyOf: [{ type: 'string', maxLength: 55 }, { type: 'null' }] },
      tags: { type: ['string', 'array'], items: { type: 'string' }, maxItems: 33 },
      prices: { type: 'object', additionalProperties: { type: 'boolean' } },
      pair: { type: 'array', prefixItems: [{ type: 'string' }, { type: 'number' }], items: false },
    };
    const tools = [
      { name: 'a', description: 'A.', inputSchema: { type: 'object', properties } },
      { name: 'b', description: 'B.', inputSchema: { type: 'object', properties: { next: { $ref: '#' } } } },
    ];
    const [flat, recursive] = (await sent(NEW, { tools })).tools[0].functionDeclarations;
    const shown = (flat.parameters ?? flat.parametersJsonSchema).properties;
    const expected = {
      count: /11.*97/,
      level: /auto.*1.*2/,
      note: /A note.*55|55.*A note/,
      tags: /33/,
      prices: /boolean/,
      pair: /string.*number/,
    };
    for (const [name, pattern] of Object.entries(expected)) expect(JSON.stringify(shown[name])).toMatch(pattern);
    if (sdk === 6) expect(shown.tags.anyOf[1]).toEqual({ type: 'array', items: { type: 'string' } });
    expect(recursive.parametersJsonSchema.properties.next.$ref).toMatch(/^#/);
  });

  test('is not sent a reply that holds only a signature', async () => {
    const provider = {
      'ai-sdk.google.generative-ai': [
        { type: 'text', text: '', providerMetadata: { google: { thoughtSignature: 's' } } },
      ],
    };
    const { contents } = await sent(NEW, {
      messages: [FOREIGN[0], { role: 'assistant', content: '', provider }, FOREIGN[0]],
    });
    expect(contents.map(({ role }) => role)).toEqual(['user', 'user']);
  });

  test('obeys the delay in the body of a 429', async () => {
    const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '3600s' }];
    const error = { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'Slow down.', details };
    const { google, bodies } = await serveGemini(sdk, [{ status: 429, body: { error } }]);
    await expect(ask(aiSdkModel(google(NEW)))).rejects.toMatchObject({ code: 'model_rate_limited' });
    expect(bodies).toHaveLength(1);
  });
});
