import { inspect } from 'node:util';
import { openaiModel, redact } from 'toolwright';
import { aiSdkModel } from 'toolwright/interop';
import { agentOn } from './ai-sdk/fixtures/agent.js';
import { WAYS, serveClaude, serveGemini, sse } from './ai-sdk/fixtures/servers.js';
import { ask } from './fixtures/loopback.js';

const RANDOM = 'A1b2C3d4E5f'.repeat(3);
const printed = (error) => inspect(error, { depth: null, maxStringLength: null, showHidden: true });

test.each([
  ...['AIzaSy', 'sk-', 'sk-ant-api03-', 'sk-proj-', 'sk-or-v1-', 'gsk_', 'xai-', 'hf_', 'ya29.', 'ABSK'].map(
    (start) => [`Bad ${start}${RANDOM}.`, 'Bad [redacted].'],
  ),
  [`{"m":"Bad:\\nsk-${RANDOM}"}`, '{"m":"Bad:\\n[redacted]"}'],
  [`Consumer 'api_key:${RANDOM}' is gone`, "Consumer 'api_key:[redacted]' is gone"],
  [`{"x-api-key": "${RANDOM}"}`, '{"x-api-key": "[redacted]"}'],
  [`Incorrect API key provided: ${RANDOM}.`, 'Incorrect API key provided: [redacted].'],
  [`/v1?alt=sse&key=${RANDOM}&a=1`, '/v1?alt=sse&key=[redacted]&a=1'],
  [`Refused key=${RANDOM}`, 'Refused key=[redacted]'],
])('a key is masked in %s', (text, expected) => expect(redact(text)).toBe(expected));

test.each([
  'apiKey: undefined',
  'Check apiKey. OPENAI_API_KEY is sent only to OpenAI.',
  'API key authentication failed',
  'api_key=OPENAI_API_KEY',
  'duplicate key=order_12345678',
  'task-0123456789abcdef0123 and sk-learn-compatible-model',
])('%s holds no key', (text) => expect(redact(text)).toBe(text));

describe.each(WAYS)('AI SDK $sdk, $mode', ({ sdk, run }) => {
  test("a key that the provider quotes is nowhere in the run's error", async () => {
    const message = `Consumer 'api_key:AIzaSy${RANDOM}' has been suspended.`;
    const details = [{ metadata: { consumer: `api_key:AIzaSy${RANDOM}` } }];
    const body = { error: { code: 403, status: 'PERMISSION_DENIED', message, details } };
    const { google } = await serveGemini(sdk, [{ status: 403, body, headers: { 'x-echo': `AIzaSy${RANDOM}` } }]);
    const error = await run(agentOn(google('gemini-2.5-flash'))).catch((thrown) => thrown);
    expect(error.message).toContain("'api_key:[redacted]' has been suspended");
    expect(printed(error)).not.toContain(RANDOM);
  });

  test('nor is one in a reply that cannot be read', async () => {
    const { anthropic } = await serveClaude(sdk, [(response) => sse(response, [{ key: `sk-ant-${RANDOM}` }]).end()]);
    const error = await run(agentOn(aiSdkModel(anthropic('claude-sonnet-4-5'), { maxRetries: 0 }))).catch(
      (thrown) => thrown,
    );
    expect(error.code).toMatch(/^model_/);
    expect(printed(error)).not.toContain(RANDOM);
  });
});

test("masking leaves the application's own data as it is", async () => {
  const config: any = { headers: { authorization: `Bearer ${RANDOM}` } };
  config.self = config;
  const fetch = () => Promise.reject(Object.assign(new Error('Down'), { config }));
  const error = await ask(openaiModel('m', { baseURL: 'http://127.0.0.1', fetch, maxRetries: 0 })).catch(
    (thrown) => thrown,
  );
  expect([error.code, config.headers.authorization]).toEqual(['model_unreachable', `Bearer ${RANDOM}`]);
  expect(printed(error)).not.toContain(RANDOM);
});
