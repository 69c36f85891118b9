import { InMemoryTransport } from '@modelcontextprotocol/server';
import { extractTools, tool, toolset } from 'toolwright';
import { serveHttp, serveTransport } from 'toolwright/mcp';
import { CLIENTS, afterTest, connect } from './fixtures/clients.js';

@toolset({ instructions: (self: Ledger, { context }) => self.advise(context), enabled: (ctx) => ctx.context !== 'eve' })
class Ledger {
  asked = 0;

  advise(user: string) {
    this.asked++;
    if (user === 'bad') throw new Error('db-7 is down');
    return `The books of ${user}.`;
  }

  @tool('Sum.')
  sum() {
    return 1;
  }
}

async function open(kind, target, user?) {
  const connection = await connect(kind, target, { headers: { authorization: user } });
  afterTest(() => connection.client.close());
  return connection;
}

test.each(CLIENTS)('over HTTP, each %s client is told its own guidance, once', async (kind) => {
  const [ledger, errors] = [new Ledger(), []];
  const { url, close } = await serveHttp(extractTools(ledger), {
    instructions: 'Be brief.',
    authenticate: ({ headers }) => headers.authorization,
    guards: [({ ctx }) => ctx.context !== 'mal'],
    onError: ({ message }) => errors.push(message),
  });
  afterTest(close);
  const clients = await Promise.all(['ann', 'bob', 'eve', 'mal', 'bad'].map((user) => open(kind, url, user)));
  expect(clients.map(({ client }) => client.getInstructions())).toEqual([
    'Be brief.\n\nAbout the tool sum:\nThe books of ann.',
    'Be brief.\n\nAbout the tool sum:\nThe books of bob.',
    'Be brief.',
    'Be brief.',
    'Be brief.',
  ]);
  expect(await clients[4].text('sum')).toBe('1');
  expect([ledger.asked, errors]).toEqual([3, ['db-7 is down']]);
});

test.each(CLIENTS)('over a transport, the %s client is told the guidance', async (kind) => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  afterTest((await serveTransport(extractTools(new Ledger()), far, { context: 'ann' })).close);
  expect((await open(kind, near)).client.getInstructions()).toBe('About the tool sum:\nThe books of ann.');
});
