import { join } from 'node:path';
import { jest } from '@jest/globals';
import fc from 'fast-check';
import { Agent, MemoryStore, RunError } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { faultInHistory } from '../agent/history.js';
import {
  POSTGRES,
  approveAll,
  obedientModel,
  openStore,
  outline,
  shop,
  temporaryFolder,
  toolNamed,
  uniqueName,
} from './fixtures/support.js';

const folder = temporaryFolder();
afterAll(folder.remove);

const NOT_APPROVED = expect.stringContaining('not approved, so it did not run');
const UNKNOWN = expect.stringContaining('outcome is unknown');
const failureOf = (run: Promise<unknown>) =>
  run.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );
const copy = (value) => JSON.parse(JSON.stringify(value));

describe('MemoryStore', () => suite(() => new MemoryStore()));
describe('SqliteStore', () => suite(() => openStore(join(folder.path, 'new folder', 'chat.db'))));
(POSTGRES ? describe : describe.skip)('PostgresStore', () => suite(() => openStore(POSTGRES!, uniqueName())));

function suite(create) {
  let store, conversation;
  const stored = async () => outline(await conversation.messages());
  beforeAll(() => void (store = create()));
  beforeEach(() => void (conversation = store.conversation(uniqueName())));
  afterEach(() => void jest.restoreAllMocks());
  afterAll(() => store.close());

  describe('history', () => {
    test('carries over from run to run, plain or streamed', async () => {
      const { agent, model } = shop();
      await agent.run('use lookup', { conversation });
      for await (const event of agent.stream('thanks', { conversation })) {
        if (event.type === 'done') expect(await conversation.messages()).toEqual(event.result.messages);
      }
      expect(outline(model.requests.at(-1)!.messages)).toEqual([
        'use lookup',
        'calls lookup',
        'found',
        'done',
        'thanks',
      ]);
      expect(await stored()).toHaveLength(6);
    });

    test('is kept apart by id, and deleted by id', async () => {
      const ids = ['7', '07', '7.0', 'a', 'A', 'a ', "'; DROP TABLE x; --", '%', '$1', '__proto__', '😀'.repeat(500)];
      for (const id of ids) await store.conversation(id).append(id);
      await store.conversation('%').delete();
      for (const id of ids) expect(outline(await store.conversation(id).messages())).toEqual(id === '%' ? [] : [id]);
    });

    test('keeps any text and any provider field unchanged', async () => {
      const text = fc.string({
        unit: fc.constantFrom('\0', '\ud800', '\udfff', '😀', '\\u0000', '"', '\r\n', 'é', '\ufeff'),
      });
      const property = fc.asyncProperty(text, fc.json(), async (content, json) => {
        const provider = { z: copy(JSON.parse(json)), [content]: content };
        const messages = [
          { role: 'user', content: [{ type: 'text', text: content }] },
          { role: 'assistant', content, provider, toolCalls: [{ id: 'c', name: 'n', arguments: content, provider }] },
          { role: 'tool', callId: 'c', name: 'n', content, attachments: [{ type: 'image', url: 'data:,' }] },
        ];
        await conversation.delete();
        await conversation.append(messages);
        expect(JSON.stringify(await conversation.messages())).toBe(JSON.stringify(messages));
      });
      await fc.assert(property, { seed: 1, numRuns: 25 });
    });

    test('is not changed through a result', async () => {
      const result = await shop().agent.run('hello', { conversation });
      result.messages[0].content = 'changed';
      expect(await stored()).toEqual(['hello', 're: hello']);
    });

    test('loses no turn to runs at the same time, and gives their calls distinct ids', async () => {
      const model = scriptedModel(({ messages }) =>
        messages.at(-1)!.role === 'user' ? { toolCalls: [{ name: 'lookup', id: 'call_0' }] } : 'done',
      );
      const { agent } = shop({ model });
      await Promise.all(Array.from({ length: 12 }, (_, index) => agent.run(`q${index}`, { conversation })));
      const messages = await conversation.messages();
      expect(messages).toHaveLength(48);
      expect(faultInHistory(messages)).toBeUndefined();
      expect(new Set(messages.flatMap(({ callId }) => callId ?? [])).size).toBe(12);
    });

    test('is read only as far as the limit needs, and never written again', async () => {
      const { agent, model } = shop();
      for (let turn = 0; turn < 30; turn++) await agent.run(`old ${turn}`, { conversation });
      const [read, append] = [jest.spyOn(store, 'read'), jest.spyOn(store, 'append')];
      await agent.run('use refund', { conversation: store.conversation(conversation.id, { maxMessages: 5 }) });
      expect(outline(model.requests.at(-1)!.messages)).toEqual([
        'old 28',
        're: old 28',
        'old 29',
        're: old 29',
        'use refund',
      ]);
      expect(read).toHaveBeenCalledTimes(1);
      expect(await read.mock.results[0].value).toHaveLength(6);
      expect(JSON.stringify(append.mock.calls)).not.toContain('old 29');
      expect(await stored()).toHaveLength(63);
    });

    test('refuses input that repeats it', async () => {
      const { agent } = shop();
      const { messages } = await agent.run('hello', { conversation });
      const again = agent.run([...messages, { role: 'user', content: 'more' }], { conversation });
      await expect(again).rejects.toMatchObject({ code: 'invalid_input' });
      expect(await stored()).toHaveLength(2);
    });

    test.each([
      ['{"version":2,"messages":[]}', 'unsupported_conversation_version'],
      ['{"version":1,"state":{"version":3}}', 'unsupported_state_version'],
      ['{"version":1,"messages":[{"role":"tool","content":""}]}', 'conversation_damaged'],
      ['{"version":1,"mess', 'conversation_damaged'],
    ])('refuses the entry %s and adds nothing', async (data, code) => {
      await store.append(conversation.id, { key: uniqueName(), data, resumable: false });
      await expect(shop().agent.run('hello', { conversation })).rejects.toMatchObject({ code });
      expect(await store.read(conversation.id, {})).toHaveLength(1);
    });

    test('takes in a handoff, but nothing of a nested agent, which does not see it', async () => {
      const inner = scriptedModel(['inner answer']);
      const clerk = new Agent({ name: 'Clerk', model: inner }).asTool();
      const billing = new Agent({ name: 'Billing', model: obedientModel() });
      const { agent } = shop({ tools: [clerk], handoffs: [billing] });
      await conversation.append('private');
      const result = await agent.run('use clerk transfer_to_billing', { conversation });
      expect(outline(inner.requests[0].messages)).toEqual(['use refund']);
      expect(result.agentName).toBe('Billing');
      expect(await conversation.messages()).toEqual(result.messages);
      expect(await stored()).toHaveLength(6);
    });
  });

  describe('a run that fails', () => {
    const failing = () =>
      shop({ model: scriptedModel([{ toolCalls: [{ name: 'lookup' }] }, new Error('down'), 'at last']) });

    test.each(['resume', 'run'])('keeps its finished calls, and goes on once through %s', async (way) => {
      const { agent, ran } = failing();
      const { state } = await failureOf(agent.run('go', { conversation }));
      expect(await conversation.paused()).toBeUndefined();
      await (way === 'run' ? agent.run([], { conversation }) : agent.resume(state, {}, { conversation }));
      await expect(agent.resume(state, {}, { conversation })).rejects.toMatchObject({ code: 'already_resumed' });
      expect(await stored()).toEqual(['go', 'calls lookup', 'found', 'at last']);
      expect(ran).toEqual(['lookup']);
    });

    test('by an abort keeps the finished call and answers the others', async () => {
      const controller = new AbortController();
      const slow = toolNamed('slow', () => (controller.abort(), new Promise(() => undefined)));
      const { agent } = shop({ tools: [...shop().tools, slow] });
      const run = agent.run('use lookup slow lookup', { conversation, signal: controller.signal });
      await expect(run).rejects.toMatchObject({ name: 'AbortError' });
      expect((await stored()).slice(2)).toEqual(['found', UNKNOWN, expect.stringContaining('did not run')]);
    });

    test('because its reader left is stored by the time the loop ends', async () => {
      for await (const event of shop().agent.stream('use lookup', { conversation }))
        if (event.type === 'tool_result') break;
      expect(await stored()).toEqual(['use lookup', 'calls lookup', 'found']);
    });

    test('before any reply stores nothing, so trying again asks once', async () => {
      await conversation.append('earlier');
      const { agent } = shop({ model: scriptedModel([new Error('down'), 'hi']) });
      const { state } = await failureOf(agent.run('hello', { conversation }));
      expect(await stored()).toEqual(['earlier']);
      expect(outline((await agent.resume(state, {}, { conversation })).messages)).toEqual(['earlier', 'hello', 'hi']);
      expect(await stored()).toEqual(['earlier', 'hello', 'hi']);
    });

    test('at a guardrail stores nothing blocked or unchecked', async () => {
      const seen: string[] = [];
      const check = (text) => (seen.push(text), text === 'crash' ? Promise.reject(new Error('down')) : text !== 'bad');
      const { agent } = shop({ guardrails: { input: [check], output: [(text) => text !== 're: leak'] } });
      await agent.run('fine', { conversation });
      for (const input of ['bad', 'crash', 'leak'])
        await expect(agent.run(input, { conversation })).rejects.toThrow(RunError);
      expect(await stored()).toEqual(['fine', 're: fine', 'leak']);
      expect(seen).toEqual(['fine', 'bad', 'crash', 'leak']);
    });

    test('to be stored hands over its messages', async () => {
      await conversation.append('earlier');
      const replace = jest.spyOn(store, 'replace').mockRejectedValue(new Error('Disk full.'));
      const error = await failureOf(shop().agent.run('use lookup', { conversation }));
      replace.mockRestore();
      expect(error).toMatchObject({ code: 'conversation_not_saved', message: expect.stringContaining('Disk full.') });
      await conversation.append(error.messages.slice(error.state.inputStart));
      expect(await stored()).toEqual(['earlier', 'use lookup', 'calls lookup', 'found', 'done']);
    });

    test('to get its history stops at the time budget', async () => {
      jest.spyOn(store, 'read').mockReturnValueOnce(new Promise(() => undefined));
      const run = shop({ budget: { timeMs: 5 } }).agent.run('hello', { conversation });
      await expect(run).rejects.toMatchObject({ code: 'time_budget_exceeded' });
    });
  });

  describe('a pause', () => {
    test.each([undefined, 'a secret'])('is found from the id and resumed, with stateSecret %s', async (stateSecret) => {
      await conversation.append('earlier');
      const first = await shop({ stateSecret }).agent.run('use lookup refund', { conversation, context: 'not stored' });
      expect(JSON.stringify(await store.read(conversation.id, {}))).not.toMatch(/not stored|a secret/);

      const { agent, ran, model } = shop({ stateSecret });
      const pause = await store.conversation(conversation.id).paused();
      expect(pause.pending).toEqual(first.pending);
      for await (const event of agent.resumeStream(pause.state, approveAll(pause), { conversation })) void event;
      expect(ran).toEqual(['refund']);
      expect(model.requests[0].messages[0].content).toBe('earlier');
      expect(await stored()).toEqual([
        'earlier',
        'use lookup refund',
        'calls lookup,refund',
        'found',
        'refunded',
        'done',
      ]);
      expect(await conversation.paused()).toBeUndefined();
    });

    test('is resumed once, whoever holds a copy', async () => {
      const { agent, ran } = shop();
      const pause = await agent.run('use refund', { conversation });
      const resume = (options: object = { conversation }) =>
        agent.resume(copy(pause.state), approveAll(pause), options);
      const ends = await Promise.all(
        Array.from({ length: 8 }, () =>
          resume().then(
            ({ status }) => status,
            ({ code }) => code,
          ),
        ),
      );
      expect(ends.sort()).toEqual([...Array(7).fill('already_resumed'), 'completed']);
      await expect(resume()).rejects.toMatchObject({ code: 'already_resumed' });
      await expect(resume({})).rejects.toMatchObject({ code: 'conversation_mismatch' });
      await expect(resume({ conversation: store.conversation('other') })).rejects.toMatchObject({
        code: 'conversation_mismatch',
      });
      expect(ran).toEqual(['refund']);
    });

    test('goes on from what was stored, not from what a client sends back', async () => {
      const { agent, ran } = shop();
      const pause = copy(await agent.run('use refund', { conversation }));
      pause.state.iteration = 0;
      pause.state.messages[0].content = 'forged';
      pause.state.turn.message.toolCalls[0].name = 'lookup';
      await agent.resume(pause.state, approveAll(pause), { conversation });
      expect([ran, (await stored())[0]]).toEqual([['refund'], 'use refund']);
    });

    test('can be decided in parts, each under a new state', async () => {
      const { agent, ran } = shop();
      const first = await agent.run('use refund refund', { conversation });
      const [a, b] = first.pending.map(({ id }) => id);
      const second = await agent.resume(first.state, { [a]: true }, { conversation });
      await expect(agent.resume(first.state, { [a]: true }, { conversation })).rejects.toMatchObject({
        code: 'already_resumed',
      });
      expect((await conversation.paused()).pending.map(({ id }) => id)).toEqual([b]);
      await agent.resume(second.state, { [b]: { approved: false, reason: 'One is enough.' } }, { conversation });
      expect((await stored()).slice(2)).toEqual(['refunded', expect.stringContaining('One is enough.'), 'done']);
      expect(ran).toEqual(['refund']);
    });

    test('inside a nested agent is stored too', async () => {
      const { ran, tools } = shop();
      const clerk = new Agent({ name: 'Clerk', model: obedientModel(), tools }).asTool();
      const { agent } = shop({ tools: [...tools, clerk] });
      await agent.run('use lookup clerk', { conversation });
      const pause = await conversation.paused();
      await agent.resume(pause.state, approveAll(pause), { conversation });
      expect(ran).toEqual(['lookup', 'refund']);
      expect(await stored()).toEqual(['use lookup clerk', 'calls lookup,clerk', 'found', 'done', 'done']);
    });

    test('is closed by a new question', async () => {
      const { agent, ran } = shop();
      const pause = await agent.run('use lookup refund', { conversation });
      await agent.run('never mind', { conversation });
      expect((await stored()).slice(2)).toEqual(['found', NOT_APPROVED, 'never mind', 're: never mind']);
      expect(await conversation.paused()).toBeUndefined();
      await expect(agent.resume(pause.state, approveAll(pause), { conversation })).rejects.toMatchObject({
        code: 'already_resumed',
      });
      expect(ran).toEqual(['lookup']);
    });

    test('outlasts a blocked question, a cancelled resume and the wrong agent', async () => {
      const { agent } = shop({ guardrails: { input: [(text) => text !== 'bad'] } });
      const pause = await agent.run('use refund', { conversation });
      const resume = (by, signal?) => by.resume(pause.state, approveAll(pause), { conversation, signal });
      await expect(agent.run('bad', { conversation })).rejects.toMatchObject({ code: 'input_blocked' });
      await expect(resume(agent, AbortSignal.abort())).rejects.toMatchObject({ code: 'aborted' });
      await expect(resume(shop({ name: 'Other' }).agent)).rejects.toMatchObject({ code: 'unknown_agent' });
      await expect(resume(agent)).resolves.toMatchObject({ output: 'done' });
    });

    test('that is being resumed reads as unknown to a new question, and both are kept', async () => {
      const other = shop();
      const { agent } = shop({}, async () => (await other.agent.run('any news?', { conversation }), 'refunded'));
      const pause = await agent.run('use refund', { conversation });
      await agent.resume(pause.state, approveAll(pause), { conversation });
      expect(other.model.requests[0].messages[2].content).toEqual(UNKNOWN);
      expect((await stored()).slice(2)).toEqual(['refunded', 'done', 'any news?', 're: any news?']);
    });

    test('that is resumed just as a question loads it is not reported as never run', async () => {
      const { agent, model } = shop();
      const pause = await agent.run('use refund', { conversation });
      const before = await store.read(conversation.id, {});
      await agent.resume(pause.state, approveAll(pause), { conversation });
      jest.spyOn(store, 'read').mockResolvedValueOnce(before);
      await agent.run('well?', { conversation });
      expect(outline(model.requests.at(-1)!.messages).slice(2)).toEqual(['refunded', 'done', 'well?']);
    });

    test('does not bring back a conversation that was deleted while it was resumed', async () => {
      const { agent } = shop({}, () => conversation.delete());
      const pause = await agent.run('use refund', { conversation });
      await agent.resume(pause.state, approveAll(pause), { conversation });
      expect(await stored()).toEqual([]);
    });
  });

  test('any mix of overlapping questions, resumes and aborts leaves a whole history with every refund in it', async () => {
    const action = fc.tuple(
      fc.constantFrom('hello', 'use lookup', 'use refund', 'use refund lookup refund', 'resume', 'resume'),
      fc.option(fc.nat(3)),
    );
    const property = fc.asyncProperty(
      fc.array(fc.array(action, { maxLength: 3 }), { minLength: 3, maxLength: 6 }),
      async (rounds) => {
        await conversation.delete();
        const { agent, ran } = shop();
        const act = async ([input, abortAt]) => {
          const controller = new AbortController();
          let events = 0;
          const options = {
            conversation,
            signal: controller.signal,
            onEvent: () => events++ === abortAt && controller.abort(),
          };
          const pause = input === 'resume' && (await conversation.paused());
          const run = pause ? agent.resume(pause.state, approveAll(pause), options) : agent.run(input, options);
          await run.catch(({ code }) => expect(['aborted', 'already_resumed']).toContain(code));
        };
        for (const round of rounds) await Promise.all(round.map(act));
        const messages = await conversation.messages();
        expect(faultInHistory(messages)).toBeUndefined();
        expect(messages.filter(({ content }) => content === 'refunded' || content === 'found')).toHaveLength(
          ran.length,
        );
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 25 });
  });
}

test.each(['', 'a\0', 'a\ud800', 'a'.repeat(501), 42, undefined])('the id %j is refused', (id) => {
  expect(() => new MemoryStore().conversation(id as string)).toThrow('the id must be a string');
});

test('a store or an id in place of a conversation is refused', async () => {
  for (const conversation of ['id', new MemoryStore(), null]) {
    await expect(shop().agent.run('hello', { conversation } as never)).rejects.toThrow("store.conversation('id')");
  }
});

test('a pause from outside a conversation cannot be resumed into one', async () => {
  const { agent } = shop();
  const pause = await agent.run('use refund');
  const resume = agent.resume(pause.state, approveAll(pause), { conversation: new MemoryStore().conversation('id') });
  await expect(resume).rejects.toMatchObject({ code: 'conversation_mismatch' });
});
