import { Agent, createFunctionTool, file, image, openaiModel } from 'toolwright';
import { z } from 'zod';
import { ask, completion, output, resultsFor, roundTrip, said, user } from '../fixtures/loopback.js';

const png = (body) => image(Buffer.from(`\x89PNG\r\n\x1a\n${body}`, 'latin1'), 'image/png');
const [GOOD, CORRUPT] = [png('good'), png('corrupt')];
const LINK = image(new URL('https://example.com/gone.png'));
const assistant = (content) => ({ role: 'assistant', content });
const shot = (id, ...attachments) => [
  { role: 'assistant', content: '', toolCalls: [{ id, name: 'shot', arguments: '{}' }] },
  { role: 'tool', callId: id, name: 'shot', content: 'taken', attachments },
];

/** A model whose server fails every request that `isRefused` picks. */
function refusing(
  isRefused,
  message,
  { status = 400, name = 'm', reply = () => completion({ content: 'ok' }), ...more } = {},
) {
  const bodies = [];
  const fetch = async (_url, { body }) => {
    bodies.push(body);
    return isRefused(body) ? Response.json({ error: { message } }, { status }) : Response.json(reply(body).body);
  };
  return { bodies, model: openaiModel(name, { baseURL: 'https://gateway.example/v1', fetch, maxRetries: 0, ...more }) };
}
const holding =
  ({ url }) =>
  (body) =>
    body.includes(`"url":"${url}"`);

it.each([
  [400, 'Could not process the input'],
  [404, 'No endpoints found that support image input'],
  [500, 'image input is not supported'],
])("answers without a tool's image after a %d, and does not send it again", async (status, words) => {
  const call = { tool_calls: [{ id: 'c1', function: { name: 'shot', arguments: '{}' } }] };
  const reply = (body) => (body.includes('c1') ? completion({ content: 'ok' }) : completion(call, 'tool_calls'));
  const { bodies, model } = refusing(holding(CORRUPT), words, { status, reply });
  const tool = createFunctionTool(() => CORRUPT, { name: 'shot', description: 'Take one.', schema: z.object({}) });
  const agent = new Agent({ name: 'A', model, tools: [tool] });
  const { messages } = await agent.run('Look');
  expect(messages[2].attachments).toEqual([CORRUPT]);
  expect((await agent.run([...roundTrip(messages), user('And?')])).output).toBe('ok');
  expect(bodies.map(holding(CORRUPT))).toEqual([false, true, false, false]);
  expect(bodies[2]).toContain('The image is not shown');
  expect(bodies[3].startsWith(bodies[2].slice(0, -2))).toBe(true);

  const other = refusing(() => false, '', { name: 'other' });
  await ask(other.model, { messages: [...messages, user('And?')] });
  expect(other.bodies.map(holding(CORRUPT))).toEqual([true]);
});

it.each([
  ['a link that has died', LINK, 'Error while downloading', [...shot('c1', LINK), ...shot('c2', GOOD)]],
  ['a corrupt image', CORRUPT, 'Invalid image', [...shot('c1', GOOD), ...shot('c2', CORRUPT)]],
  ['the older of too many', CORRUPT, 'Too many images', [...shot('c1', CORRUPT), ...shot('c2', GOOD)]],
])('leaves out %s, and keeps the rest', async (_name, bad, words, turns) => {
  const { bodies, model } = refusing(holding(bad), words);
  await ask(model, { messages: [user('Hi'), ...turns] });
  expect(holding(GOOD)(bodies.at(-1))).toBe(true);
});

it.each([
  ['model_request_refused', CORRUPT, 'Invalid image'],
  ['unsupported_attachment', file('a.mp3', Buffer.from('ID3'), 'audio/mpeg'), ''],
  ['model_context_exceeded', file('a.csv', Buffer.from('huge'), 'text/csv'), 'maximum context length'],
])('gives %s for what a user has just attached, and takes their next message', async (code, part, words) => {
  const { model } = refusing((body) => holding(part)(body) || body.includes('huge'), words);
  await expect(ask(model, { messages: [user([part])] })).rejects.toMatchObject({ code });
  expect((await ask(model, { messages: [user([part]), user('Never mind')] })).message.content).toBe('ok');
});

it('leaves out only what was sent as media', async () => {
  const { bodies, model } = refusing(holding(GOOD), 'Invalid image');
  const files = [file('a.csv', Buffer.from('1,2'), 'text/csv'), file('a.pdf', new URL('https://example.com/a.pdf'))];
  await ask(model, { messages: [user('Hi'), ...shot('c1', GOOD, ...files)] });
  expect(bodies).toHaveLength(2);
  expect(bodies[1]).toMatch(/1,2.*cannot fetch/);
});

it('does without reasoning that the server cannot decrypt', async () => {
  const items = [
    { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
    { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'a', arguments: '{}' },
  ];
  const reply = (body) => output(body.includes('c1') ? [said('ok')] : items);
  const { bodies, model } = refusing((body) => body.includes('sealed'), 'The encrypted content could not be verified', {
    api: 'responses',
    reply,
  });
  const { message } = await ask(model);
  const messages = [user('Hi'), message, ...resultsFor(message)];
  messages.push((await ask(model, { messages })).message, user('And?'));
  await ask(model, { messages });
  expect(bodies.map((body) => body.includes('sealed'))).toEqual([false, true, false, false]);
});

it("learns that an unknown server's template insists on turns, also when an image is refused too", async () => {
  const hasTwoUsers = (body) =>
    /uu|tu/.test(
      JSON.parse(body)
        .messages.map(({ role }) => role[0])
        .join(''),
    );
  const { bodies, model } = refusing(
    (body) => hasTwoUsers(body) || holding(CORRUPT)(body),
    'Conversation roles must alternate',
  );
  const messages = [user([CORRUPT]), user('Hello?')];
  messages.push((await ask(model, { messages })).message, user('Lost'), user('Hello?'));
  bodies.length = 0;
  await ask(model, { messages });
  expect(bodies).toHaveLength(1);
});

it('gives the error when leaving things out does not help, and asks only once when nothing is suspect', async () => {
  const { bodies, model } = refusing(() => true, 'Unknown parameter: seed');
  await expect(ask(model, { messages: [user('Hi'), assistant('Yes?'), user('Go')] })).rejects.toThrow('seed');
  expect(bodies).toHaveLength(1);
  await expect(ask(model, { messages: [user('Hi'), ...shot('c1', GOOD)] })).rejects.toThrow('seed');
  expect(bodies).toHaveLength(3);
});

it('never repeats a request that carries an approval', async () => {
  const { bodies, model } = refusing(() => true, 'Invalid image');
  await expect(ask(model, { messages: [user('Hi'), ...shot('c1', GOOD)], approvedCalls: ['c1'] })).rejects.toThrow(
    'Invalid',
  );
  expect(bodies).toHaveLength(1);
});

it('reports an outage that comes while it is asking again', async () => {
  const fetch = async (_url, { body }) =>
    Response.json({ error: { message: 'No' } }, { status: holding(GOOD)(body) ? 400 : 503 });
  const model = openaiModel('m', { baseURL: 'https://gateway.example/v1', fetch, maxRetries: 0 });
  await expect(ask(model, { messages: [user('Hi'), ...shot('c1', GOOD)] })).rejects.toMatchObject({
    code: 'model_server_error',
  });
});
