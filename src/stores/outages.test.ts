import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from 'toolwright';
import { PostgresStore } from 'toolwright/stores';
import { proxyTo } from './fixtures/proxy.js';
import { POSTGRES, approveAll, outline, shop, uniqueName } from './fixtures/support.js';

const TURNS = [
  { turn: 'an answer', input: 'hello', lines: ['hello', 're: hello'], ran: [] },
  { turn: 'a write', input: 'use lookup', lines: ['use lookup', 'calls lookup', 'found', 'done'], ran: ['lookup'] },
  {
    turn: 'a resumed write',
    input: 'use refund',
    lines: ['use refund', 'calls refund', 'refunded', 'done'],
    ran: ['refund'],
  },
];

(POSTGRES ? describe : describe.skip)('when PostgreSQL', () => {
  let proxy, store, id;
  const stored = async () => outline(await store.conversation(id).messages());
  const remedy = ({ messages, state }) => store.conversation(id).append(messages.slice(state.inputStart));
  beforeEach(async () => {
    proxy = await proxyTo(POSTGRES!);
    [store, id] = [new PostgresStore(proxy.url), uniqueName()];
  });
  afterEach(async () => {
    proxy.close();
    await store.close();
  });

  /** Takes a turn, and calls `atItsEnd` between the model's answer and the storing of it. */
  async function take(input, atItsEnd, signal?) {
    const { model, tools, ran } = shop();
    const plugins = [{ name: 'weather', model: async (step, next) => noticeAnswer(await next(step)) }];
    const noticeAnswer = (reply) => (reply.message.toolCalls ? reply : (atItsEnd(), reply));
    const agent = new Agent({ name: 'Shop', model, tools, plugins });
    const options = { conversation: store.conversation(id), signal };
    const end = await agent
      .run(input, options)
      .then((first) => (first.status === 'paused' ? agent.resume(first.state, approveAll(first), options) : first))
      .catch((error) => error);
    return { end, ran };
  }

  test.each(TURNS)('is away for 100 ms after $turn, the turn is stored once', async ({ input, lines, ran }) => {
    const taken = await take(input, () => (proxy.set('away'), setTimeout(proxy.set, 100, 'fine')));
    expect([taken.end.status, taken.ran, await stored()]).toEqual(['completed', ran, lines]);
  });

  test.each(TURNS)('stores $turn and its answer is lost, the turn is stored once', async ({ input, lines }) => {
    const { end } = await take(input, async () => {
      proxy.set('answers are lost');
      await sleep(100);
      proxy.set('away');
      proxy.set('fine');
    });
    expect([end.status, await stored()]).toEqual(['completed', lines]);
  });

  describe.each(['silent', 'answers are lost'])('is cut off (%s)', (weather) => {
    test.each(TURNS)('after $turn, a cancelled run ends and the remedy stores it once', async ({ input, lines }) => {
      store.timeoutMs = Infinity;
      const cancel = new AbortController();
      const cutOff = () => (proxy.set(weather), setTimeout(() => cancel.abort(), 20));
      const { end } = await take(input, cutOff, cancel.signal);
      expect([end.code, outline(end.messages)]).toEqual(['conversation_not_saved', lines]);
      await Promise.all([remedy(end), sleep(20).then(() => proxy.set('fine'))]);
      await remedy(end);
      expect(await stored()).toEqual(lines);
    });
  });

  test('is silent, a process closes its store and exits by itself', async () => {
    const program = `
      import { once } from 'node:events';
      import { PostgresStore } from 'toolwright/stores';
      const stores = [0, 1, 2].map(() => Object.assign(new PostgresStore(process.argv[1]), { timeoutMs: 3000 }));
      const [idle, busy, unopened] = stores.map((store) => () => store.conversation('id').messages());
      await idle().then(busy);
      console.log('connected');
      await once(process.stdin.resume(), 'end');
      console.log(...(await Promise.allSettled([busy(), unopened()])).map(({ reason }) => reason.code));
      await Promise.all(stores.map((store) => store.close()));
      console.log('closed');`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', program, proxy.url], { timeout: 40_000 });
    let printed = '';
    child.stdout.on('data', (text) => (printed += text)).once('data', () => (proxy.set('silent'), child.stdin.end()));
    const [status] = await once(child, 'close');
    expect([status, printed]).toEqual([0, 'connected\nstore_failed store_failed\nclosed\n']);
  });
});
