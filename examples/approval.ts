// A run that pauses for a person, is stored as JSON, and goes on in a new agent, as it would in another process.
import { Agent, extractTools, tool, type RunState } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

export class Refunds {
  /** @param amount In euros. @exclusiveMinimum 0 */
  @tool('Refund an order.', { needsApproval: ({ amount }: { amount: number }) => amount > 50 })
  refund(orderId: string, amount: number): string {
    console.log(`Refunding ${amount} euros on ${orderId}`);
    return 'Refunded.';
  }
}

const model = scriptedModel([
  { toolCalls: [{ name: 'refund', args: { orderId: 'A1', amount: 80 } }] },
  'It is refunded.',
]);
const createAgent = () => new Agent({ name: 'Support', model, tools: extractTools(new Refunds()) });

const { pending, state } = await createAgent().run('Refund 80 euros on order A1.');
const saved = JSON.stringify(state);
for (const call of pending) console.log(`Waiting for approval of ${call.name} ${JSON.stringify(call.arguments)}`);

const decisions = Object.fromEntries(pending.map(({ id }) => [id, true]));
const { output } = await createAgent().resume(JSON.parse(saved) as RunState, decisions);
console.log(output);

// Output:
// Waiting for approval of refund {"orderId":"A1","amount":80}
// Refunding 80 euros on A1
// It is refunded.
