import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { INestApplication } from '@nestjs/common';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Test } from '@nestjs/testing';
import { getModelToken } from 'toolwright/nest';
import { scriptedModel } from 'toolwright/testing';
import { AppModule } from '../src/app.module.js';
import { Database } from '../src/database.js';

/** The worst case, a model that does whatever it is told: `find {"id":3}` makes that call, and its result is the answer. */
const model = scriptedModel(({ messages }) => {
  const last = messages.at(-1)!;
  if (last.role === 'tool') return last.content;
  const [name, ...args] = String(last.content).split(' ');
  return { toolCalls: [{ name: name!, args: args.join(' ') }] };
});

const refund = (orderId: number, cents: number) => `refund ${JSON.stringify({ orderId, cents, reason: 'Late' })}`;

describe.each([
  ['Express', () => new ExpressAdapter()],
  ['Fastify', () => new FastifyAdapter()],
])('the support desk on %s', (_platform, createAdapter) => {
  const directory = mkdtempSync(join(tmpdir(), 'support-desk-'));
  const tokens: Record<string, string> = {};
  let app: INestApplication;
  let url: string;

  async function start() {
    process.env.DATABASE = join(directory, 'desk.db');
    const module = await Test.createTestingModule({ imports: [AppModule] })
      .overrideProvider(getModelToken())
      .useValue(model)
      .compile();
    app = module.createNestApplication(createAdapter(), { forceCloseConnections: true });
    await app.listen(0, '127.0.0.1');
    url = await app.getUrl();
  }

  const headersOf = (user: string) => ({ authorization: `Bearer ${tokens[user]}`, 'content-type': 'application/json' });
  const send = (user: string, path: string, body?: object) =>
    fetch(url + path, { method: body ? 'POST' : 'GET', headers: headersOf(user), body: JSON.stringify(body) });
  const json = async (...request: Parameters<typeof send>): Promise<any> => (await send(...request)).json();
  /** Posts a message as `useChat` does, and gives the last call and the text of the stored reply. */
  async function post(user: string, id: string, message: object) {
    await (await send(user, '/chat', { id, messages: [message] })).text();
    const reply = (await json(user, `/chat/${id}/messages`)).messages.at(-1);
    const last = (type: string) => reply?.parts.findLast((part: any) => part.type.startsWith(type));
    return { user, id, reply, call: last('tool-'), output: last('text')?.text };
  }
  const chat = (user: string, text: string) =>
    post(user, randomUUID(), { id: randomUUID(), role: 'user', parts: [{ type: 'text', text }] });
  const decide = ({ user, id, reply, call }: any, approved: boolean, edited?: object) => {
    const approval = { id: call.approval.id, approved, reason: edited && JSON.stringify({ arguments: edited }) };
    return post(user, id, { ...reply, parts: [{ ...call, state: 'approval-responded', approval }] });
  };
  const refunds = () => app.get(Database).all('SELECT orderId, cents FROM refunds');

  beforeAll(async () => {
    await start();
    for (const name of ['alice', 'bob', 'root']) {
      tokens[name] = (await json('', '/login', { name, password: `${name}-password` })).token;
    }
  }, 60_000);

  afterEach(() => void app.get(Database).run('DELETE FROM refunds'));

  afterAll(async () => {
    await app.close();
    delete process.env.DATABASE;
    rmSync(directory, { recursive: true });
  });

  test('nobody chats without logging in', async () => {
    expect((await send('', '/login', { name: 'alice', password: 'guess' })).status).toBe(401);
    expect((await send('', '/chat', { message: 'list' })).status).toBe(401);
    expect((await send('alice', '/chat', {})).status).toBe(400);
  });

  test('the model sees what its caller sees through the REST route, and no more', async () => {
    for (const user of ['alice', 'bob']) {
      expect(JSON.parse((await chat(user, 'list')).output)).toEqual(await json(user, '/orders'));
    }
    expect(JSON.parse((await chat('alice', 'list {"status":"late"}')).output)).toMatchObject([{ item: 'Bookshelf' }]);
    expect((await chat('alice', 'find {"id":3}')).output).toBe('Error: There is no order 3.');
  });

  test('the admin tools, inherited ones too, are for admins', async () => {
    expect((await chat('root', 'admin_revenue')).output).toBe('20400');
    expect(JSON.parse((await chat('root', 'admin_list')).output)).toHaveLength(3);
    for (const message of ['admin_revenue', 'admin_list', `admin_${refund(3, 100)}`]) {
      expect(await chat('alice', message)).toMatchObject({ output: expect.stringMatching('not allowed') });
    }
    expect((await chat('root', `admin_${refund(3, 100)}`)).call.state).toBe('approval-requested');
  });

  test('a refund waits for its customer, outlasts a restart, and is paid once', async () => {
    const paused = await chat('alice', refund(2, 2000));
    expect(paused.call).toMatchObject({ state: 'approval-requested', input: { orderId: 2, cents: 2000 } });
    expect((await decide({ ...paused, user: 'bob' }, true)).reply).toBeUndefined();
    expect(refunds()).toEqual([]);

    await app.close();
    await start();
    await Promise.all([decide(paused, true), decide(paused, true)]);
    expect(refunds()).toEqual([{ orderId: 2, cents: 2000 }]);
  });

  test('a refund is not paid when it is refused, too large, on time, or for another customer’s order', async () => {
    const outcome = async (message: string, approved: boolean, edited?: object) =>
      (await decide(await chat('alice', message), approved, edited)).output;
    expect(await outcome(refund(2, 100), false)).toMatch('refused');
    expect(await outcome(refund(2, 50000), true)).toMatch('At most 12000 cents');
    expect(await outcome(refund(1, 100), true)).toMatch('Only staff');
    expect(await outcome(refund(3, 100), true)).toMatch('There is no order 3');
    expect(await outcome(refund(2, 100), true, { orderId: 3, cents: 100, reason: 'Late' })).toMatch('no order 3');
    expect((await chat('alice', refund(2, -5))).output).toMatch('cents');
    expect(refunds()).toEqual([]);
  });

  test('an admin who was demoted while a refund waited is refused when it resumes', async () => {
    const setRole = (role: string) => app.get(Database).run("UPDATE users SET role = ? WHERE name = 'bob'", role);
    setRole('admin');
    const paused = await chat('bob', `admin_${refund(1, 100)}`);
    setRole('customer');
    expect((await decide(paused, true)).output).toMatch('not allowed');
    expect(refunds()).toEqual([]);
  });

  test('an MCP client gets the same tools, as the user it logged in as', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers: headersOf('bob') } }),
    );
    expect((await client.callTool({ name: 'list' })).structuredContent).toMatchObject({ result: [{ item: 'Kettle' }] });
    expect((await client.callTool({ name: 'admin_revenue' })).isError).toBe(true);
    await client.close();
  });
});
