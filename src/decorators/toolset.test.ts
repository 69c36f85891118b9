import { IsString } from 'class-validator';
import { ToolContext, ToolRegistry, extractTools, instructionsFor, tool, toolset } from 'toolwright';
import ts from 'typescript';
import { z } from 'zod';

const told = (tools, context?) => instructionsFor(tools, new ToolContext({ context }));
const each = (instance, key) => Object.fromEntries(extractTools(instance).tools.map((it) => [it.name, it[key]]));

@toolset({ instructions: (self: Database) => `It holds ${self.tables}. Call describe first.` })
class Database {
  constructor(readonly tables: string) {}

  @tool('Query.')
  query(sql: string) {
    return sql;
  }

  @tool('Describe.')
  describe() {}
}

describe('guidance', () => {
  test('is given once, under the names of its tools, and only when one is on offer', async () => {
    const tools = extractTools(new Database('orders'));
    expect(await told(tools)).toBe('About the tools query, describe:\nIt holds orders. Call describe first.');
    expect(told(tools.filter(() => false))).toBe('');
  });

  test('tells two instances apart, and follows a prefix', async () => {
    const tools = extractTools(new Database('orders'), { prefix: 'shop' }).merge(
      extractTools(new Database('staff')).prefix('hr'),
    );
    expect(await told(tools)).toBe(
      'About the tools shop_query, shop_describe:\nIt holds orders. Call describe first.\n' +
        'Call the tool describe as shop_describe.\n\n' +
        'About the tools hr_query, hr_describe:\nIt holds staff. Call describe first.\n' +
        'Call the tool describe as hr_describe.',
    );
  });

  test('says so when it names a tool that is filtered out', async () => {
    const tools = extractTools(new Database('orders')).filter(({ name }) => name === 'query');
    expect(await told(tools)).toBe(
      'About the tool query:\nIt holds orders. Call describe first.\nNo other tool of this set is on offer.',
    );
  });

  test("a subclass's follows its parent's, and knows the caller and the names", async () => {
    @toolset({ prefix: 'mine', instructions: async (_, { context, tools }) => `${context} may use ${tools.query}.` })
    class Mine extends Database {}
    const text = await told(extractTools(new Mine('orders'), { prefix: 'eu' }), 'Ann');
    expect(text).toContain('It holds orders. Call describe first.\n\nAnn may use eu_mine_query.');
    expect(await told(extractTools(new Database('orders')), 'Ann')).not.toContain('Ann');
  });

  test('is kept from a caller whom a guard keeps from every tool', async () => {
    const tools = extractTools(new Database('salaries')).guard(({ ctx }) => ctx.context === 'boss');
    expect(await told(tools, 'boss')).toContain('salaries');
    expect(await told(tools, 'guest')).toBe('');
  });

  test('survives a guard that only judges the arguments of one tool', async () => {
    const tools = extractTools(new Database('orders')).guard(
      ({ tool, args }) => tool.name !== 'query' || args.sql.startsWith('select'),
    );
    expect(await told(tools)).toContain('orders');
  });

  test('equal texts are given once', async () => {
    const instance = new Database('orders');
    const tools = new ToolRegistry([extractTools(instance).tools[0], extractTools(instance).tools[1]]);
    const same = tools.tools.map((it) => ({ ...it, guidance: () => 'Be brief.' }));
    expect(await told(same)).toBe('About the tools query, describe:\nBe brief.');
  });

  test('anything but text is an error that names the class', async () => {
    @toolset({ instructions: () => undefined })
    class Silent extends Database {}
    await expect(told(extractTools(new Silent('')))).rejects.toThrow('Silent: its instructions gave undefined');
  });
});

describe('defaults', () => {
  @toolset({ readOnly: true, idempotent: true, concurrent: true, timeoutMs: 5, prefix: 'n' })
  class Notes {
    @tool('Read.') read() {}
    @tool('List.') list() {}
    @tool('Write.', { readOnly: false, timeoutMs: 9, needsApproval: ({ title }) => title === 'will' })
    write(title: string) {
      return title;
    }
  }

  test("a method's own option wins", () => {
    expect(each(new Notes(), 'timeoutMs')).toEqual({ n_read: 5, n_list: 5, n_write: 9 });
    expect(each(new Notes(), 'readOnly')).toEqual({ n_read: true, n_list: true, n_write: false });
  });

  test.each(['readOnly', 'idempotent', 'concurrent'])("%s does not pass to a subclass's code", (promise) => {
    class More extends Notes {
      override read() {}
      @tool('Wipe.') wipe() {}
    }
    const { n_read, n_list, n_wipe } = each(new More(), promise);
    expect([n_read, n_list, n_wipe]).toEqual([undefined, true, undefined]);
    expect(each(new More(), 'timeoutMs').n_wipe).toBe(5);
  });

  test("nor to a parent's, while other options do", () => {
    @toolset({ readOnly: true, timeoutMs: 7 })
    class Reports extends Database {
      @tool('Report.') report() {}
    }
    expect(each(new Reports(''), 'readOnly')).toEqual({ query: undefined, describe: undefined, report: true });
    expect(each(new Reports(''), 'timeoutMs')).toEqual({ query: 7, describe: 7, report: 7 });
  });

  test("a subclass's protection is added to that of an inherited method, and takes none away", async () => {
    @toolset({ needsApproval: (args) => 'title' in args && args.title === 'deed' })
    class Careful extends Notes {}
    @toolset({ needsApproval: false })
    class Careless extends Notes {}
    const runs = async (Class, title) => (await extractTools(new Class()).call('n_write', { title })).ok;
    expect([await runs(Careful, 'will'), await runs(Careful, 'deed'), await runs(Careful, 'memo')]).toEqual([
      false,
      false,
      true,
    ]);
    expect(await runs(Careless, 'will')).toBe(false);
  });
});

describe('inject', () => {
  class Order {
    @IsString() tenantId: string;
    @IsString() item: string;
  }
  @toolset({ inject: { tenantId: (ctx) => ctx.context } })
  class Shop {
    @tool('A parameter.') find(tenantId: string, item: string) {
      return { tenantId, item };
    }
    @tool('A field.') field(order: { tenantId: string; item: string }) {
      return order;
    }
    @tool('A DTO.') dto(order: Order) {
      return order;
    }
    @tool('A schema.', { schema: z.object({ tenantId: z.string(), item: z.string() }) }) zod(order) {
      return order;
    }
    @tool('Neither.') plain(item: string) {
      return { item };
    }
  }

  test.each(['find', 'field', 'dto', 'zod', 'plain'])('fills what %s takes', async (name) => {
    const tools = extractTools(new Shop());
    expect(Object.keys(tools.get(name).inputSchema.properties)).toEqual(['item']);
    const { value } = await tools.call(name, { item: 'pen' }, { context: 'acme' });
    expect({ ...value }).toEqual(name === 'plain' ? { item: 'pen' } : { tenantId: 'acme', item: 'pen' });
  });

  test('refuses a value that the model could still set', () => {
    class Spelt extends Shop {
      @tool('Spelt otherwise.') other(tenant_id: string) {
        return tenant_id;
      }
    }
    class Nested extends Shop {
      @tool('Nested.') other(note: string, order: { tenantId: string }) {
        return [note, order];
      }
    }
    expect(() => extractTools(new Spelt())).toThrow('Spelt.other: its class injects "tenantId", but the model');
    expect(() => extractTools(new Nested())).toThrow('could still set "tenantId"');
  });

  test('refuses a name that no tool takes', () => {
    @toolset({ inject: { sqll: () => '' } })
    class Typo extends Database {}
    expect(() => extractTools(new Typo(''))).toThrow('Typo: inject names "sqll", which none of its tools takes.');
  });
});

test('works as a standard decorator', async () => {
  const source = `
    const schema = { type: 'object' };
    @toolset({ instructions: 'Be kind.', readOnly: true, prefix: 'a' })
    class Base { @tool('Read.', { schema }) read() {} }
    @toolset({ instructions: (self) => self.motto, timeoutMs: 5 })
    class Heir extends Base { motto = 'Be quick.'; @tool('Write.', { schema }) write() {} }
    return new Heir();`;
  const compiled = ts.transpile(source, { target: ts.ScriptTarget.ES2022 });
  const heir = new Function('tool', 'toolset', compiled)(tool, toolset);
  expect(await told(extractTools(heir))).toBe('About the tools a_read, a_write:\nBe kind.\n\nBe quick.');
  expect(each(heir, 'readOnly')).toEqual({ a_read: true, a_write: undefined });
});

test('misuse names its remedy', () => {
  expect(() => toolset(Database)).toThrow('needs its options');
  expect(() => toolset({})({}, 'method')).toThrow('goes on a class');
  expect(() => toolset({ name: 'x' })(class Shop extends Database {})).toThrow('Shop: name belongs to one tool');
  expect(() => toolset({})(Database)).toThrow('is on Database twice');
});

describe('omit', () => {
  @toolset({ omit: ['hash'] })
  class Users {
    @tool('Find.', { omit: ['email'] }) find() {
      return { name: 'Ann', age: 3, email: 'a@b.c', hash: 'x' };
    }
    @tool('Count.') count() {
      return 1;
    }
  }

  test("the class's, the method's and an override's paths add up", async () => {
    class Strict extends Users {
      @tool({ omit: ['age'] }) override find() {
        return super.find();
      }
    }
    const tools = extractTools(new Strict());
    expect([(await tools.call('find')).text, (await tools.call('count')).text]).toEqual(['{"name":"Ann"}', '1']);
  });

  test('refuses a path that no tool returns', () => {
    @toolset({ omit: ['emial'] })
    class Typo extends Users {}
    expect(() => extractTools(new Typo())).toThrow('Typo: omit names "emial"');
  });
});
