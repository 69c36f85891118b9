import { randomUUID } from 'node:crypto';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { Agent, extractTools, tool } from 'toolwright';
import { serveTransport } from 'toolwright/mcp';
import { scriptedModel } from 'toolwright/testing';
import { CodeTools } from 'toolwright/toolsets/code';
import { resultJson } from '../src/cli/result-json.js';
import { afterTest, connect } from '../src/mcp/fixtures/clients.js';

const row = { id: 1, email: 'ada@example.com', hash: 'secret' };

export class Users {
  @tool('Find a user.', { omit: ['email'] })
  find(): { id: number; email: string } {
    return row;
  }

  @tool('Count.', { maxResultLength: 10 })
  *count() {
    for (let n = 0; n < 100; n++) yield n;
  }

  @tool('Invite.', { needsApproval: true })
  invite(key: string = randomUUID(), /** @default 7 */ days?: number) {
    return [key, days];
  }
}

const users = () => extractTools(new Users());
const script = (code) => extractTools(new CodeTools({ tools: users() })).call('run_javascript', { code });

test('a script, an MCP client and the command line get only what may leave', async () => {
  expect((await script('return Object.keys(await tools.find())')).text).toContain('["id"]');
  expect(resultJson(await users().call('find'))).toEqual({ ok: true, text: '{"id":1}', value: { id: 1 } });

  const [near, far] = InMemoryTransport.createLinkedPair();
  const serving = await serveTransport(users(), far);
  afterTest(() => serving.close());
  const { call, client } = await connect('2.x', near);
  afterTest(() => client.close());
  const { content, structuredContent } = await call('find');
  expect([content[0].text, structuredContent]).toEqual(['{"id":1}', { id: 1 }]);
});

test('a script gets an error rather than the start of an iterator', async () => {
  expect((await script('return (await tools.count()).length')).text).toMatch('not all of its result could be read');
});

test('an approved call runs with the values that were shown', async () => {
  const invite = (args) => ({ toolCalls: [{ name: 'invite', args }] });
  const model = scriptedModel([invite({}), invite({ key: 'k' }), 'Done.']);
  const agent = new Agent({ name: 'a', model, tools: users() });
  const { state, pending } = await agent.run('Invite.');
  expect(pending).toMatchObject([{ arguments: { key: 'k', days: 7 } }]);
  const { messages } = await agent.resume(state, { [pending[0].id]: true });
  expect(messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
    expect.stringContaining('key: is required'),
    '["k",7]',
  ]);
});
