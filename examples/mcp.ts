// One class, served over MCP and then used from the other side. With serveStdio instead, a desktop client can start it.
import { Agent, extractTools, tool } from 'toolwright';
import { connectMcp, serveHttp } from 'toolwright/mcp';
import { scriptedModel } from 'toolwright/testing';

export class Warehouse {
  private readonly stock = new Map([['kettle', 3]]);

  @tool('Count the items in stock.', { readOnly: true })
  count(item: string): { item: string; inStock: number } {
    return { item, inStock: this.stock.get(item) ?? 0 };
  }

  @tool('Write off all stock of an item.', { needsApproval: true })
  writeOff(item: string): void {
    this.stock.delete(item);
  }
}

const server = await serveHttp(extractTools(new Warehouse()), { name: 'warehouse' });
const warehouse = await connectMcp({ url: server.url }, { prefix: 'warehouse' });

const model = scriptedModel([
  { toolCalls: [{ name: 'warehouse_count', args: { item: 'kettle' } }] },
  { toolCalls: [{ name: 'warehouse_writeOff', args: { item: 'kettle' } }] },
  'There are 3 kettles, and I may not write them off.',
]);
const { messages, output } = await new Agent({ name: 'Clerk', model, tools: warehouse.tools }).run(
  'Clear the kettles.',
);

for (const message of messages) if (message.role === 'tool') console.log(`${message.name} gave ${message.content}`);
console.log(output);

await warehouse.close();
await server.close();

// Output:
// warehouse_count gave {"item":"kettle","inStock":3}
// warehouse_writeOff gave Error: writeOff needs a person's approval, so it has not run.
// There are 3 kettles, and I may not write them off.
