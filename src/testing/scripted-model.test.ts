import { getEventListeners } from 'node:events';
import { scriptedModel } from 'toolwright/testing';

const ask = (model, more = {}) => model.respond({ messages: [], tools: [], settings: {}, ...more });

describe('scriptedModel', () => {
  it('gives each kind of reply in order, then says that the script ran out', async () => {
    const down = new Error('down');
    const model = scriptedModel([
      { toolCalls: [{ name: 'a', args: { x: 1 }, id: 'c1' }, { name: 'b', args: '{"broken' }, { name: 'c' }] },
      down,
      (request) => `You said: ${request.instructions}`,
    ]);
    expect(await ask(model)).toMatchObject({
      finishReason: 'tool_calls',
      message: { toolCalls: [{ id: 'c1', arguments: '{"x":1}' }, { arguments: '{"broken' }, { arguments: '{}' }] },
    });
    await expect(ask(model)).rejects.toBe(down);
    expect(await ask(model, { instructions: 'hi' })).toEqual({
      usage: {},
      message: { role: 'assistant', content: 'You said: hi' },
      finishReason: 'stop',
    });
    await expect(ask(model)).rejects.toMatchObject({
      code: 'script_exhausted',
      message: expect.stringContaining('request 4'),
    });
  });

  it('keeps each request as it was when sent', async () => {
    const model = scriptedModel(() => 'ok');
    const messages = [{ role: 'user', content: 'one' }];
    await ask(model, { messages });
    messages.push({ role: 'user', content: 'two' });
    await ask(model, { messages });
    expect(model.requests.map((request) => request.messages.length)).toEqual([1, 2]);
  });

  it('streams words and complete calls, but not a call that was cut off', async () => {
    const model = scriptedModel([
      { text: 'Let me\nsee ', toolCalls: [{ name: 'a' }, { name: 'b' }], finishReason: 'length' },
    ]);
    const heard = [];
    await ask(model, { onText: (text) => heard.push(text), onToolCall: (call) => heard.push(call.name) });
    expect(heard).toEqual(['Let', ' me', '\nsee', ' ', 'a']);
  });

  it('rejects with the reason when aborted before, while waiting or while streaming', async () => {
    await expect(ask(scriptedModel(['a']), { signal: AbortSignal.abort('early') })).rejects.toBe('early');

    const waiting = new AbortController();
    const hung = ask(scriptedModel([() => new Promise(() => {})]), { signal: waiting.signal });
    waiting.abort('waiting');
    await expect(hung).rejects.toBe('waiting');
    expect(getEventListeners(waiting.signal, 'abort')).toEqual([]);

    const streaming = new AbortController();
    const onText = () => streaming.abort('streaming');
    await expect(ask(scriptedModel(['a b']), { signal: streaming.signal, onText })).rejects.toBe('streaming');
  });
});
