// A conversation in SQLite: it is remembered from run to run, and a refund waits in it until someone approves.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, extractTools, tool } from 'toolwright';
import { SqliteStore } from 'toolwright/stores';
import { scriptedModel } from 'toolwright/testing';

export class Orders {
  @tool('Refund an order.', { needsApproval: true })
  refund(orderId: string): string {
    console.log(`Refunding ${orderId}`);
    return 'Refunded.';
  }
}

const model = scriptedModel([
  'I am sorry to hear that.',
  { toolCalls: [{ name: 'refund', args: { orderId: 'A-17' } }] },
  'Your money is on its way.',
]);
const agent = new Agent({ name: 'Support', model, tools: extractTools(new Orders()) });
const folder = await mkdtemp(join(tmpdir(), 'toolwright-'));
const path = join(folder, 'conversations.db');

const store = new SqliteStore(path);
await agent.run('Order A-17 arrived broken.', { conversation: store.conversation('ada') });
await agent.run('Please refund it.', { conversation: store.conversation('ada') });
await store.close();

// Later, perhaps in another process, the conversation's id is all it takes.
const reopened = new SqliteStore(path);
const conversation = reopened.conversation('ada');
const pause = await conversation.paused();
if (pause) {
  for (const call of pause.pending) console.log(`Approving ${call.name} ${JSON.stringify(call.arguments)}`);
  const decisions = Object.fromEntries(pause.pending.map(({ id }) => [id, true]));
  console.log((await agent.resume(pause.state, decisions, { conversation })).output);
}
console.log((await conversation.messages()).map(({ role }) => role).join(', '));

await reopened.close();
await rm(folder, { recursive: true });

// Output:
// Approving refund {"orderId":"A-17"}
// Refunding A-17
// Your money is on its way.
// user, assistant, user, assistant, tool, assistant
