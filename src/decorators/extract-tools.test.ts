import { jest } from '@jest/globals';
import { ToolContext, extractTools, tool } from 'toolwright';
import { z } from 'zod';

const valueOf = async (instance, name, args?, options?) => {
  const result = await extractTools(instance).call(name, args, options);
  return result.ok ? result.value : result.text;
};
const keysOf = (instance, name) => Object.keys(extractTools(instance).get(name).inputSchema.properties);

describe('arguments', () => {
  class Shapes {
    /**
     * Search the orders.
     * @param query Words to look for.
     */
    @tool()
    search(query: string, ctx: ToolContext<string>, status?: 'open' | 'closed', limit = 10) {
      return [query, ctx.context, status, limit];
    }

    @tool('One object.')
    filter(ctx: ToolContext, filter: { from: number; to?: number }) {
      return [ctx.toolName, filter];
    }

    @tool('Values that are not the argument object.')
    labels(labels: Record<string, string>) {
      return labels;
    }

    @tool('A date.')
    year(date: Date) {
      return date.getUTCFullYear();
    }

    @tool('Rest.')
    join(separator: string, ...words: string[]) {
      return words.join(separator);
    }

    @tool('Names that objects inherit.')
    inherited(toString?: string, other?: string) {
      return [toString, other];
    }

    @tool({ description: 'Explicit.', name: 'by_schema', schema: z.object({ n: z.number() }) })
    explicit(args: unknown, ctx: ToolContext) {
      return [args, ctx instanceof ToolContext];
    }

    @tool('Injected parameter.', { inject: { tenantId: (ctx) => ctx.context } })
    parameter(tenantId: string, filter: { query: string }) {
      return [tenantId, filter];
    }

    @tool('Injected field.', { inject: { tenantId: async (ctx) => ctx.context } })
    field(filter: { tenantId: string; query: string }) {
      return filter;
    }
  }

  test('a signature and its JSDoc are the whole definition', () => {
    expect(extractTools(new Shapes()).get('search')).toMatchObject({
      description: 'Search the orders.',
      inputSchema: {
        properties: {
          query: { type: 'string', description: 'Words to look for.' },
          status: { enum: ['open', 'closed'] },
          limit: { type: 'number', default: 10 },
        },
        required: ['query'],
        additionalProperties: false,
      },
    });
  });

  test.each([
    ['search', { query: 'q', status: null, limit: null }, ['q', 't1', undefined, 10]],
    ['filter', { from: 1, to: null }, ['filter', { from: 1 }]],
    ['labels', { labels: { a: 'b' } }, { a: 'b' }],
    ['year', { date: '2030-01-01T00:00:00Z' }, 2030],
    ['join', { separator: '-', words: ['a', 'b'] }, 'a-b'],
    ['join', { separator: '-' }, ''],
    ['inherited', {}, [undefined, undefined]],
    ['by_schema', { n: 1 }, [{ n: 1 }, true]],
    ['parameter', { query: 'q' }, ['t1', { query: 'q' }]],
    ['field', { query: 'q' }, { tenantId: 't1', query: 'q' }],
  ])('%s(%j)', async (name, args, received) => {
    expect(await valueOf(new Shapes(), name, args, { context: 't1' })).toEqual(received);
  });

  test('the context and injected values are never shown', () => {
    expect(keysOf(new Shapes(), 'search')).toEqual(['query', 'status', 'limit']);
    expect(keysOf(new Shapes(), 'parameter')).toEqual(['query']);
    expect(keysOf(new Shapes(), 'field')).toEqual(['query']);
  });
});

describe('subclassing', () => {
  class Base {
    @tool('Base refund.', {
      readOnly: true,
      idempotent: true,
      needsApproval: true,
      timeoutMs: 5,
      inject: { by: () => 'me' },
    })
    refund(id: string, by: string) {
      return `base ${id} ${by}`;
    }

    @tool('Lists.', { readOnly: true })
    list() {
      return 'list';
    }
  }
  class Silent extends Base {
    override refund(id: string, by: string, note = 'none') {
      return `silent ${id} ${by} ${note}`;
    }
  }
  class Redecorated extends Base {
    @tool({ timeoutMs: 9, idempotent: true, inject: { at: () => 'now' } })
    override refund(id: string, by: string, at?: string) {
      return `again ${id} ${by} ${at}`;
    }

    @tool({ enabled: false })
    override list() {
      return 'hidden';
    }
  }
  const approve = () => true;

  test('an undecorated override runs, with its own signature and the same protections', async () => {
    expect(await valueOf(new Silent(), 'refund', { id: '1', note: 'n' }, { approve })).toBe('silent 1 me n');
    const tools = extractTools(new Silent());
    expect(tools.get('refund')).toMatchObject({
      description: 'Base refund.',
      needsApproval: true,
      origin: 'Silent.refund',
    });
    expect(tools.get('refund')).not.toHaveProperty('readOnly');
    expect(tools.get('refund')).not.toHaveProperty('idempotent');
    expect(tools.get('list').readOnly).toBe(true);
  });

  test('decorating again replaces only what is given', async () => {
    expect(await valueOf(new Redecorated(), 'refund', { id: '1' }, { approve })).toBe('again 1 me now');
    expect([...extractTools(new Redecorated())]).toMatchObject([
      { description: 'Base refund.', needsApproval: true, timeoutMs: 9, idempotent: true },
    ]);
  });

  test('the parent is unchanged', async () => {
    expect([...extractTools(new Base())]).toMatchObject([{ readOnly: true, timeoutMs: 5 }, { name: 'list' }]);
    expect(await valueOf(new Base(), 'refund', { id: '1' }, { approve })).toBe('base 1 me');
  });
});

describe('the method is looked up at call time', () => {
  const doubled = (_target, _key, descriptor) => {
    const original = descriptor.value;
    descriptor.value = function (...args) {
      return 2 * original.apply(this, args);
    };
  };
  class Counter {
    #n: number;

    constructor(n: number) {
      this.#n = n;
    }

    get trap(): never {
      throw new Error('A getter was triggered.');
    }

    @tool('Reads.')
    get() {
      return this.#n;
    }

    @doubled
    @tool('Wrapped from above.')
    above(plus: number) {
      return this.#n + plus;
    }

    @tool('Wrapped from below.')
    @doubled
    below(plus: number) {
      return this.#n + plus;
    }
  }

  test('each instance has its own private state', async () => {
    expect([await valueOf(new Counter(1), 'get'), await valueOf(new Counter(2), 'get')]).toEqual([1, 2]);
  });

  test.each(['above', 'below'])('a decorator %s @tool runs', async (name) => {
    expect(await valueOf(new Counter(1), name, { plus: 2 })).toBe(6);
  });

  test('a spy added later, and a proxy, are honoured', async () => {
    const counter = new Counter(1);
    const tools = extractTools(counter, { prefix: 'count' });
    jest.spyOn(counter, 'get').mockReturnValue(7);
    expect((await tools.call('count_get')).value).toBe(7);
    expect(await valueOf(new Proxy(new Counter(1), { get: () => () => 8 }), 'get')).toBe(8);
  });
});

describe('mistakes are errors at once', () => {
  class Twins {
    @tool('One.', { name: 'same' }) one() {}
    @tool('Two.', { name: 'same' }) two() {}
  }
  class Opaque {
    @tool('Takes a function.') run(callback: () => void) {
      callback();
    }
  }
  class Typo {
    @tool('Finds.', { inject: { tenantID: () => 1 } }) find(tenantId: string, query: string) {
      return tenantId + query;
    }
  }
  class Mute {
    @tool() act() {}
  }

  test.each([
    [{}, 'Object has no tools'],
    [Twins, 'Write extractTools(new Twins())'],
    [new Twins(), 'Twins.one and Twins.two are both named "same"'],
    [new Opaque(), 'Opaque.run(callback)'],
    [new Typo(), 'Typo.find: inject names "tenantID", which the method does not take. Did you mean "tenantId"?'],
    [new Mute(), 'Mute.act has no description'],
  ])('%#', (instance, message) => {
    expect(() => extractTools(instance)).toThrow(message);
  });

  test('@tool on a static method, or without parentheses', () => {
    expect(() => tool('Static.')(Mute, 'make', { value() {} })).toThrow('@tool cannot go on Mute.make');
    expect(() => tool(Mute.prototype, 'act')).toThrow('needs its parentheses');
  });
});

test('details follow the description, for each instance and in a subclass', () => {
  class Catalogue {
    constructor(readonly shelves: string) {}

    @tool('Search.', { schema: { type: 'object' }, details: (catalogue: Catalogue) => catalogue.shelves })
    search() {}
  }
  class Library extends Catalogue {
    @tool('Find a book.')
    override search() {}
  }
  const described = (toolset) => extractTools(toolset).get('search').description;
  expect(described(new Catalogue('Shelves: A'))).toBe('Search.\n\nShelves: A');
  expect(described(new Catalogue(''))).toBe('Search.');
  expect(described(new Library('Shelves: B'))).toBe('Find a book.\n\nShelves: B');
});

test('several toolsets at once are refused, and none is dropped', () => {
  class Clock {
    @tool('Tell the time.')
    now(): number {
      return 12;
    }
  }
  expect(() => extractTools(new Clock(), new Clock() as never)).toThrow('takes one instance');
  expect(() => extractTools([new Clock()])).toThrow('takes one instance');
});
