import { toChatHistory } from './history.js';

const call = (id, args) => ({ id, name: 'find', arguments: args });
const result = (callId, content) => ({ role: 'tool', callId, name: 'find', content });

test('pairs results with their calls, and keeps the rounds apart', () => {
  const history = toChatHistory('Be brief.', [
    { role: 'user', content: [{ type: 'text', text: 'Find them' }] },
    { role: 'assistant', content: 'Looking.', toolCalls: [call('a', '{"n":1}'), call('b', '{"n":')] },
    result('b', 'Not JSON'),
    result('a', '[1]'),
    { role: 'assistant', content: '', toolCalls: [call('c', '{}')] },
    result('c', '{"id":9007199254740993}'),
  ]);
  const find = { type: 'functionCall', name: 'find' };
  expect(history).toEqual([
    { type: 'system', text: 'Be brief.' },
    { type: 'user', text: 'Find them' },
    {
      type: 'model',
      response: [
        'Looking.',
        { ...find, params: { n: 1 }, result: [1], startsNewChunk: true },
        { ...find, params: expect.any(Object), result: 'Not JSON', startsNewChunk: false },
        { ...find, params: {}, result: { id: '9007199254740993' }, startsNewChunk: true },
      ],
    },
  ]);
});

test("refuses a user's image rather than answering without it", () => {
  const messages = [{ role: 'user', content: [{ type: 'image', url: 'data:image/png;base64,' }] }];
  expect(() => toChatHistory(undefined, messages)).toThrow('localModel cannot be given the image');
});

test("takes another provider's history, with notes for what it cannot read", () => {
  const photo = { type: 'image', url: 'https://example.com/cat.png' };
  const table = { type: 'file', filename: 'a.csv', url: `data:text/csv;base64,${btoa('a,b')}` };
  const history = toChatHistory('Be brief.', [
    { role: 'user', content: [photo] },
    { role: 'assistant', content: '', toolCalls: [{ id: '', name: 'a"b\n', arguments: '[1' }] },
    { ...result('', 'Found'), attachments: [photo, table] },
    { role: 'system', content: 'Be kind.' },
    { role: 'user', content: 'Thanks' },
  ]);
  expect(history.map(({ type }) => type).join()).toBe('system,user,model,user,model,user,model');
  expect(history.slice(1, 4)).toMatchObject([
    { text: expect.stringMatching(/cat\.png is not shown/) },
    { response: [{ name: expect.stringMatching(/^\w+$/), result: expect.stringMatching(/not shown.*a,b/s) }, '…'] },
    { text: expect.stringContaining('Be kind.') },
  ]);
});
