// Tools are inherited. A subclass may override one, hide one and add its own, and its parent stays as it was.
import { extractTools, tool } from 'toolwright';

export class Stock {
  protected readonly units = new Map([['kettle', 12]]);

  @tool('Count the units of a product.', { readOnly: true })
  count(product: string): number {
    return this.units.get(product) ?? 0;
  }

  @tool('Remove a product from the range.')
  remove(product: string): boolean {
    return this.units.delete(product);
  }
}

export class ShopFloorStock extends Stock {
  @tool({ readOnly: true })
  override count(product: string): number {
    const onDisplay = 2;
    return Math.max(0, super.count(product) - onDisplay);
  }

  @tool({ enabled: false })
  override remove(product: string): boolean {
    return super.remove(product);
  }

  @tool('List the products.', { readOnly: true })
  list(): string[] {
    return [...this.units.keys()];
  }
}

for (const toolset of [new Stock(), new ShopFloorStock()]) {
  const tools = extractTools(toolset);
  const counted = await tools.call('count', { product: 'kettle' });
  const removed = await tools.call('remove', { product: 'kettle' });
  console.log(`${toolset.constructor.name}: counts ${counted.text}, ${removed.ok ? 'can' : 'cannot'} remove`);
}

// Output:
// Stock: counts 12, can remove
// ShopFloorStock: counts 10, cannot remove
