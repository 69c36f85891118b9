import fc from 'fast-check';
import { file, image } from 'toolwright';
import { PROFILES } from '../profiles/servers.js';
import { historyJson } from './encoder.js';
import { legalHistory } from './legal-history.js';

const { openai, mistral, gemini, deepseek, vllm, ollama, anthropic } = PROFILES;
const user = (content) => ({ role: 'user', content });
const calling = (...calls) => ({
  role: 'assistant',
  content: '',
  toolCalls: calls.map((call) => ({ id: 'c1', name: 'a', arguments: '{}', ...call })),
});
const result = (more = {}) => ({ role: 'tool', callId: 'c1', name: 'a', content: 'done', ...more });
const bytes = (text) => Buffer.from(text, 'latin1');
const JPEG = bytes('\xff\xd8\xff\xe0 pixels');
const roles = (messages) => messages.map(({ role }) => role[0]).join('');

describe('calls', () => {
  it.each([
    ['', 'unnamed'],
    ['functions.look-up', 'functions_look_up'],
    ['1st', '_1st'],
    ['n'.repeat(70), 'n'.repeat(64)],
    ['invented', 'invented'],
  ])('named %j go as %j, and so do their results', (name, expected) => {
    const [, reply, answer] = legalHistory([user('Hi'), calling({ name }), result({ name })], gemini);
    expect([reply.toolCalls[0].name, answer.name]).toEqual([expected, expected]);
  });

  it.each([
    ['{"a":', '{}'],
    ['[1]', '{}'],
    ['', '{}'],
    [
      '{"n":12345678901234567890,"s":"\\ud83d \\\\ud83d \\ud83d\\ude00"}',
      '{"n":12345678901234567890,"s":"\ufffd \\\\ud83d \\ud83d\\ude00"}',
    ],
  ])('with the arguments %s go with %s', (text, expected) => {
    expect(legalHistory([user('Hi'), calling({ arguments: text }), result()], mistral)[1].toolCalls[0].arguments).toBe(
      expected,
    );
  });

  it('each get one result, and a stray result is kept as text', () => {
    const legal = legalHistory(
      [user('Hi'), calling({}, { id: 'c2' }), result({ callId: 'c9', content: 'stray' }), result()],
      openai,
    );
    expect(legal.slice(2)).toMatchObject([
      { callId: 'c1', content: 'done' },
      { callId: 'c2', content: expect.stringContaining('no result'), isError: true },
      user([{ text: expect.stringMatching(/not from the user:\nstray$/) }]),
    ]);
  });
});

it("puts a reply between a result and a user's turn for Mistral, also for a tool's image", () => {
  const attachments = [image(JPEG, 'image/jpeg')];
  expect(roles(legalHistory([user('Hi'), calling({}), result(), user('Well?')], mistral))).toBe('uatau');
  expect(roles(legalHistory([user('Hi'), calling({}), result({ attachments })], mistral))).toBe('uatau');
  expect(roles(legalHistory([user('Hi'), calling({}), result({ attachments })], openai))).toBe('uatu');
});

describe('an attachment', () => {
  const sent = (part, rules = openai) => legalHistory([user([part])], rules)[0].content[0];
  const link = new URL('https://example.com/a');

  it.each([
    [image(JPEG, 'image/png'), image(JPEG, 'image/jpeg')],
    [file('scan', JPEG, 'application/octet-stream'), image(JPEG, 'image/jpeg')],
    [{ type: 'image', url: `data:image/jpg;base64,${JPEG.toString('base64url')}\n` }, image(JPEG, 'image/jpeg')],
    [image(bytes('%PDF-1.7'), 'image/png'), file('attachment.pdf', bytes('%PDF-1.7'), 'application/pdf')],
  ])('is labelled by its bytes (%#)', (part, expected) => expect(sent(part)).toEqual(expected));

  it.each([
    file('a', Buffer.from('é,1'), 'text/csv'),
    file('a', Buffer.from('é,1'), 'application/json'),
    file('a', Buffer.from('é,1'), 'application/vnd.ms-excel'),
    file('a', Buffer.from('é,1'), 'image/svg+xml'),
    file('a', Buffer.from('é,1'), ''),
    file('a', bytes('é,1'), 'text/csv'),
    file('a', Buffer.from('\ufeffé,1', 'utf16le'), 'text/csv'),
    file('a', new URL('data:text/plain,%C3%A9,1')),
  ])('that holds text goes as text (%#)', (part) =>
    expect(sent(part, deepseek)).toEqual({ type: 'text', text: 'a:\né,1' }),
  );

  it.each([
    [image(bytes(''), 'image/png'), openai, 'it is empty'],
    [image(bytes('<html>404'), 'image/png'), openai, 'its data is not image/png'],
    [image(bytes('<html>404'), 'image/png'), PROFILES.plain, 'its data is not image/png'],
    [file('a.mp3', bytes('ID3'), 'audio/mpeg'), openai, 'cannot read audio/mpeg'],
    [file('a.zip', bytes('PK\x03\x04\0'), 'application/zip'), openai, 'cannot read application/zip'],
    [image(JPEG, 'image/jpeg'), deepseek, 'cannot read image/jpeg'],
    [image(Buffer.concat([JPEG], 4_000_000), 'image/jpeg'), anthropic, 'limit of 3.75 MB'],
    [image(link), ollama, 'at https://example.com/a is not shown'],
    [file('a.pdf', link), openai, 'cannot fetch'],
    [image(new URL('file:///a.png')), openai, 'neither data nor a web link'],
  ])('that cannot be delivered is replaced by the reason (%#)', (part, rules, reason) => {
    expect(sent(part, rules)).toEqual({ type: 'text', text: expect.stringContaining(reason) });
  });

  it("of a tool's that is long text says where it is cut", () => {
    const attachments = [file('a.log', Buffer.alloc(300_000, 'x'), 'text/plain')];
    const { content } = legalHistory([user('Hi'), calling({}), result({ attachments })], openai)[2];
    expect(content.slice(200_000)).toMatch(/^x+\n\[Cut here: it has 300000 characters.\]$/);
  });
});

describe('any history', () => {
  const text = fc.constantFrom('', ' \n', 'text', 'half \ud83d');
  const parts = fc.subarray([
    image(JPEG, 'image/png'),
    image(bytes(''), 'image/png'),
    file('a', bytes('1'), 'text/csv'),
  ]);
  const call = fc.record({
    id: fc.constantFrom('', 'c1', 'abcdefghi', 'f.a:0', 'x'.repeat(90)),
    name: text,
    arguments: text,
  });
  const turn = fc.oneof(
    fc.tuple(fc.record({ role: fc.constantFrom('system', 'user', 'assistant'), content: text })),
    fc.tuple(parts.map(user)),
    fc
      .tuple(fc.array(call, { minLength: 1, maxLength: 3 }), parts)
      .map(([calls, attachments]) => [
        calling(...calls),
        ...calls.map(({ id }) => result({ callId: id, attachments })),
      ]),
  );
  const turns = fc.array(turn, { minLength: 1, maxLength: 8 });
  const check = (test) => fc.assert(fc.property(turns, test), { seed: 1, numRuns: 300 });

  it('takes strict turns, with distinct legal ids, and is not changed', () =>
    check((history) => {
      const before = JSON.stringify(history);
      const legal = legalHistory(history.flat(), { ...vllm, callIds: mistral.callIds });
      expect(roles(legal)).toMatch(/^s*u(at+|au)*$/);
      const ids = legal.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id));
      expect(legal.flatMap(({ callId }) => callId ?? [])).toEqual([...new Set(ids)]);
      expect(ids.join()).toMatch(/^([a-z\d]{9},?)*$/);
      expect(JSON.stringify(legal)).not.toContain('\\ud83d');
      expect(JSON.stringify(history)).toBe(before);
    }));

  it('grows only at its end, and is the same whether or not earlier turns were encoded', () =>
    check((history) => {
      const encode = (messages) => ({ json: JSON.stringify(messages).slice(1, -1) });
      for (const rules of [openai, mistral, vllm]) {
        let earlier = '';
        for (let count = 1; count <= history.length; count++) {
          const messages = history.slice(0, count).flat();
          const json = historyJson(messages, rules, encode);
          expect(json).toBe(encode(legalHistory(messages, rules)).json);
          expect(json.slice(0, earlier.length)).toBe(earlier);
          earlier = json.replace(/,?{"role":"user","content":"Continue."}$/, '');
        }
      }
    }));
});
