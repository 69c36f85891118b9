// A refund that waits for approval, and outlives the worker that began it. Start a server first:
//   temporal server start-dev
import { Client, Connection } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime } from '@temporalio/worker';
import { Agent, ToolContext, extractTools, tool } from 'toolwright';
import { DurableRuns, createWorker } from 'toolwright/temporal';
import { scriptedModel } from 'toolwright/testing';

export class Refunds {
  @tool('Refund an order.', { needsApproval: true })
  refund(orderId: string, amount: number, ctx: ToolContext<{ userId: string }>): string {
    return `Refunded ${amount} on ${orderId} to ${ctx.context.userId}.`;
  }
}

const model = scriptedModel(({ messages }) =>
  messages.length === 1
    ? { toolCalls: [{ name: 'refund', args: { orderId: 'A1', amount: 80 } }] }
    : 'It is on its way.',
);
const support = new Agent({ name: 'Support', model, tools: extractTools(new Refunds()) });

Runtime.install({ logger: new DefaultLogger('ERROR') });
const address = process.env.TEMPORAL_ADDRESS ?? '127.0.0.1:7233';
const connection = await NativeConnection.connect({ address });
const runs = new DurableRuns(new Client({ connection: await Connection.connect({ address }) }));
const run = await runs.start(support, 'Refund 80 on order A1.', { context: { userId: 'u1' } });

const first = await createWorker({ agents: [support], connection });
await first.runUntil(async () => {
  for await (const event of run.events()) if (event.type === 'paused') return;
});
console.log('The run waits, and its worker is gone.');

// Days later, in other processes:
const second = await createWorker({ agents: [support], connection });
await second.runUntil(async () => {
  const found = runs.get(run.id);
  for (const call of await found.pending()) {
    console.log(`Approving ${call.name}(${JSON.stringify(call.arguments)})`);
    await found.approve(call.id);
  }
  for await (const event of found.events()) {
    if (event.type === 'tool_result') console.log(event.text);
    if (event.type === 'done') console.log(event.result.output);
  }
});
await connection.close();

// Output:
// The run waits, and its worker is gone.
// Approving refund({"orderId":"A1","amount":80})
// Refunded 80 on A1 to u1.
// It is on its way.
