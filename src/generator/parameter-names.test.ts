import { extractTools, tool } from '../index.js';

interface Paging {
  limit?: number;
}

class Orders {
  @tool('By type.')
  byType(user: string, { limit = 10 }: Paging) {
    return `${user} ${limit}`;
  }

  /**
   * @param range When.
   * @param to The last day.
   */
  @tool('By comment.')
  byComment({ from, to }: { from: number; to: number }, [x, y]: [number, number], { a }: { a: number }) {
    return from + to + x + y + a;
  }

  @tool('Beside an injected one.', { inject: { user: () => 'ann' } })
  injected({ limit = 10 }: Paging, user: string) {
    return `${user} ${limit}`;
  }
}

const tools = extractTools(new Orders());
const shown = (name) => tools.get(name).inputSchema.properties;

test('a destructured parameter is named after its type, and keeps its defaults', async () => {
  expect(shown('byType').paging.properties.limit.default).toBe(10);
  expect(await tools.call('byType', { user: 'bo', paging: {} })).toMatchObject({ value: 'bo 10' });
});

test('a comment names it, and names never clash', async () => {
  expect(Object.keys(shown('byComment'))).toEqual(['range', 'options', 'options2']);
  expect(shown('byComment').range.properties.to.description).toBe('The last day.');
  const args = { range: { from: 1, to: 2 }, options: [3, 4], options2: { a: 5 } };
  expect(await tools.call('byComment', args)).toMatchObject({ value: 15 });
});

test('it is the arguments themselves where the others are injected', async () => {
  expect(await tools.call('injected', { limit: 3 })).toMatchObject({ value: 'ann 3' });
});
