import { Exclude, Expose } from 'class-transformer';
import { IsInt, IsString } from 'class-validator';
import fc from 'fast-check';
import { ToolRegistry, createFunctionTool, dataOf, extractTools, image, toJson, tool } from 'toolwright';
import { z } from 'zod';

interface Row {
  id: number;
  name: string;
  hash: string;
}
type User = Omit<Row, 'hash'>;
interface Page<T> {
  items: T[];
  total: bigint;
}
interface Staff extends User {
  email: string;
  boss?: Staff;
}
interface Post {
  id: number;
  title: string;
  tags: Tag[];
}
interface Tag {
  name: string;
  posts: Post[];
}
type Nest<T> = { value: T; deeper?: Nest<T[]> };

export class UserDto {
  @IsInt() id!: number;
  @IsString() name!: string;
}
class Account {
  @Expose({ name: 'account_id' }) id = 1;
  @Exclude() hash = 'secret';
  private pin = 1234;
  @Expose() get label() {
    return `#${this.pin > 0}`;
  }
}
class Money {
  constructor(private readonly _cents: number) {}
  get cents() {
    return this._cents;
  }
}
class Model {
  id = 1;
  hash = 'secret';
  get name() {
    return 'Ada';
  }
}
class Wrapped {
  toJSON(): { user: User } {
    return { user: row };
  }
}

const row: Row = { id: 1, name: 'Ada', hash: 'secret' };
const user = { id: 1, name: 'Ada' };

function blog(count = 30): Post[] {
  const tags: Tag[] = Array.from({ length: 10 }, (_, index) => ({ name: `tag ${index}`, posts: [] }));
  return Array.from({ length: count }, (_, id) => {
    const post = { id, title: `Post ${id}`, tags: [tags[id % 10], tags[(id * 3 + 1) % 10]] };
    for (const tag of post.tags) tag.posts.push(post);
    return post;
  });
}

abstract class Store<T> {
  constructor(private readonly stored: T) {}
  @tool('t') inherited(): T[] {
    return [this.stored];
  }
}

// prettier-ignore
export class Users extends Store<User> {
  @tool('t') omitted(): User { return row; }
  @tool('t') async inferred() { return { user: row as User, at: new Date(0) }; }
  @tool('t') getter(): User { return new Model(); }
  @tool('t') renamed(): { id: number } { return new Account(); }
  @tool('t', { omit: ['account_id'] }) lessRenamed() { return new Account(); }
  @tool('t') dto(): UserDto { return row; }
  @tool('t') maybe(): Promise<User | undefined> { return Promise.resolve(row); }
  @tool('t') generic(): Page<User> { return { items: [row], total: 1n }; }
  @tool('t') recursive(): Staff { const staff = { ...row, email: 'e' }; return { ...staff, boss: staff }; }
  @tool('t') tagged(): { kind: 'own'; user: Row } | { kind: 'other'; user: User } { return { kind: 'other', user: row }; }
  @tool('t') untagged(): User | { hash: string; error: string } { return row; }
  @tool('t') collections(): [Map<string, User>, Map<number, User>, Set<User>, Record<string, User>] { return [new Map([['a', row]]), new Map([[1, row]]), new Set([row]), { a: row }]; }
  @tool('t') async *streamed(): AsyncGenerator<User> { yield row; }
  @tool('t') classes() { return { account: new Account(), money: new Money(5), wrapped: new Wrapped() }; }
  @tool('t') rowAsClass(): Account { return { id: 1, hash: 'secret' } as Account; }
  @tool('t') endless(): Nest<User> { return { value: row, deeper: { value: [row] } }; }
  @tool('t') open(): { a: any; b: unknown; c: object; d: Record<string, unknown>; e: User } { return { a: row, b: row, c: row, d: { row }, e: row }; }
  @tool('t', { schema: z.object({}) }) explicit(): User { return row; }
  @tool('t', { outputSchema: { type: 'object' } }) vague(): User { return row; }
  @tool('t') pictured(): { user: User; photo: ReturnType<typeof image> } { return { user: row, photo: image(Buffer.from('x'), 'image/png') }; }
  @tool('t', { omit: ['email'] }) lessEmail(): Staff { const staff = { ...row, email: 'e' }; return { ...staff, boss: staff }; }
  @tool('t', { omit: ['buyers.name'] }) lessName(): { buyers: User[]; seller: User } { return { buyers: [row], seller: row }; }
  @tool('t', { maxResultLength: 20 }) long(): User[] { return Array(50).fill(row); }
  @tool('t') posts() { return blog(); }
  @tool('t', { external: true }) ask(): { user: User; big?: bigint } { throw new Error(); }
}

const users = () => extractTools(new Users(row));
const call = (fn, options = {}) =>
  new ToolRegistry([createFunctionTool(fn, { name: 't', description: 't', schema: z.object({}), ...options })]).call(
    't',
  );

describe('the return type', () => {
  test.each([
    ['omitted', user],
    ['inferred', { user, at: '1970-01-01T00:00:00.000Z' }],
    ['getter', user],
    ['renamed', { account_id: 1 }],
    ['lessRenamed', { label: '#true' }],
    ['dto', user],
    ['maybe', user],
    ['generic', { items: [user], total: '1' }],
    ['inherited', [user]],
    ['recursive', { ...user, email: 'e', boss: { ...user, email: 'e' } }],
    ['tagged', { kind: 'other', user }],
    ['untagged', user],
    ['collections', [{ a: user }, [[1, user]], [user], { a: user }]],
    ['streamed', [user]],
    ['classes', { account: { account_id: 1, label: '#true' }, money: { cents: 5 }, wrapped: { user } }],
    ['rowAsClass', { id: 1 }],
    ['endless', { value: user, deeper: { value: [user] } }],
    ['open', { a: row, b: row, c: row, d: { row }, e: user }],
    ['explicit', user],
    ['vague', user],
    ['pictured', { user, photo: '[image 1 is attached]' }],
    ['lessEmail', { ...user, boss: user }],
    ['lessName', { buyers: [{ id: 1 }], seller: user }],
  ])('is what leaves: %s', async (name, expected) => {
    for (const tools of [users(), users().use((_, next) => next())]) {
      const result: any = await tools.call(name);
      expect([JSON.parse(result.text), dataOf(result), dataOf({ ...result })]).toEqual([expected, expected, expected]);
    }
  });

  test.each([
    [() => row, user],
    [() => ({ data: row, cached: true }), { data: user, cached: true }],
    [() => ({ error: 'Too many calls' }), { error: 'Too many calls' }],
  ])('holds for middleware that answers by itself (%#)', async (middleware, expected) => {
    expect(JSON.parse((await users().use(middleware).call('omitted')).text)).toEqual(expected);
  });

  test('holds for a nested result that is returned whole', async () => {
    const failing = users().use(() => Promise.reject(new Error('secret')));
    const { text } = await call(async (_, parent) => [
      await users().call('omitted', {}, { parent }),
      await failing.call('omitted', {}, { parent, maskErrors: true }),
    ]);
    expect(JSON.parse(text)).toEqual([
      { ok: true, value: user, text: JSON.stringify(user) },
      { ok: false, text: 'Error: The tool failed with an internal error.' },
    ]);
  });

  test('leaves the application the original', async () => {
    for (const tools of [users(), users().use((_, next) => next())])
      expect((await tools.call('omitted')).value).toBe(row);
  });

  test('holds for the whole of a result that is cut', async () => {
    const result: any = await users().call('long');
    expect(result.text).toMatch('[Cut off');
    expect(dataOf(result)).toEqual(Array(50).fill(user));
  });

  test.each([
    [(value) => ({ data: value, took: 1 }), { data: user, took: 1 }],
    [(value) => ({ ...value, took: 1 }), { ...user, took: 1 }],
    [(value) => [JSON.stringify(value)], [JSON.stringify(user)]],
    [(value) => ({ isAda: value.hash === 'secret' }), { isAda: true }],
  ])('holds inside what middleware makes of it (%#)', async (reshape, expected) => {
    const tools = users().use(async (_, next) => reshape(await next()));
    expect(JSON.parse((await tools.call('omitted')).text)).toEqual(expected);
    const inner = users().get('omitted');
    const wrapped = new ToolRegistry([{ ...inner, execute: async (it) => ({ data: await inner.execute(it) }) }]);
    expect(JSON.parse((await wrapped.call('omitted')).text)).toEqual({ data: user });
  });
});

describe('omit', () => {
  test('leaves the output schema too', () => {
    const { buyers, seller } = users().get('lessName').outputSchema.properties;
    expect([(buyers.items as any).required, seller.required]).toEqual([['id'], ['id', 'name']]);
  });

  test('works where the type is unknown, also through a link back', async () => {
    const owner: any = { ...row };
    owner.posts = [{ owner }];
    const { text } = await call(() => ({ byName: { ada: owner } }), { omit: ['byName.*.hash'] });
    expect(JSON.parse(text)).toEqual({ byName: { ada: { ...user, posts: [{ owner: '[circular]' }] } } });
  });

  const Friend = z.object({
    id: z.number(),
    hash: z.string(),
    get friends() {
      return z.array(Friend);
    },
  });

  test.each([undefined, z.object({ author: Friend }), z.toJSONSchema(z.object({ author: Friend }))])(
    'holds below its path, with an outputSchema or no type (%#)',
    async (outputSchema) => {
      const author = { id: 1, hash: 'secret', friends: [{ id: 2, hash: 'secret', friends: [] }] };
      const { text } = await call(() => ({ author }), { outputSchema, omit: ['author.hash'] });
      expect(JSON.parse(text)).toEqual({ author: { id: 1, friends: [{ id: 2, friends: [] }] } });
    },
  );

  test.each(['nmae', 'id.low', ''])('refuses the path %j, which the type lacks', (path) => {
    expect(() => call(() => row, { outputSchema: UserDto, omit: [path] })).toThrow(/omit (names|has)/);
  });
});

test.each([
  ['DTO', UserDto],
  ['zod', z.object({ id: z.number(), name: z.string() })],
  ['strict zod', z.strictObject({ id: z.number(), name: z.string() })],
  ['JSON', { type: 'object', properties: { id: { type: 'number' }, name: {} }, additionalProperties: false }],
])('a %s outputSchema leaves other fields out', async (_, outputSchema) => {
  const result = await call(() => row, { outputSchema });
  expect(result.text).toBe(JSON.stringify(user));
  expect(result.value).toBe(row);
  expect((await call(() => row, { outputSchema, omit: ['name'] })).text).toBe('{"id":1}');
});

describe('an external result', () => {
  const answered = (result) => users().call('ask', {}, { answer: () => ({ result }) } as any);

  test('is held to the return type', async () => {
    expect((await answered({ user: row, more: 1 })).text).toBe(JSON.stringify({ user }));
    expect(await answered({ user: { id: '1' } })).toMatchObject({ error: { code: 'invalid_output' } });
  });

  test('cannot also need approval', () => {
    expect(() => call(() => 1, { external: true, needsApproval: true })).toThrow('cannot need approval');
  });
});

describe('linked objects', () => {
  const Linked = z.object({
    id: z.number(),
    title: z.string(),
    get tags() {
      return z.array(z.object({ name: z.string(), posts: z.array(Linked) }));
    },
  });

  test.each([
    ['a return type', () => users().call('posts')],
    ['no type', () => call(() => blog())],
    ['a zod schema', () => call(() => blog(), { outputSchema: z.array(Linked) })],
    ['a JSON Schema', () => call(() => blog(), { outputSchema: z.toJSONSchema(z.array(Linked)) })],
  ])('are each shown, with %s', async (_, run) => {
    const summary = ({ title, tags }) => [title, tags.map(({ name }) => name)];
    expect(JSON.parse((await run()).text).map(summary)).toEqual(blog().map(summary));
  });

  test('take room in proportion to their number', () => {
    const size = (value) => JSON.stringify(toJson(value)).length;
    expect(size(blog(3000))).toBeLessThan(size(blog(300)) * 12);
    let doubled: unknown = 'leaf';
    for (let level = 0; level < 100; level++) doubled = [doubled, doubled];
    expect(size(doubled)).toBeLessThan(100_000);
  });

  test('that are only shared are written out each time', () => {
    const customer = { address: { lines: ['x'.repeat(1000)] } };
    const orders = Array.from({ length: 20_000 }, (_, id) => ({ id, customer }));
    expect(toJson(orders)[19_999]).toEqual({ id: 19_999, customer });
  });

  test('all appear, however they are linked', () => {
    const links = fc.array(fc.array(fc.nat(), { maxLength: 6 }), { minLength: 1, maxLength: 40 });
    fc.assert(
      fc.property(links, (targets) => {
        const nodes = targets.map((_, id) => ({ id: `<${id}>`, to: [] as unknown[] }));
        nodes.forEach((node, id) => (node.to = targets[id].map((target) => nodes[target % nodes.length])));
        expect((toJson(nodes) as any[]).map(({ id, to }) => [id, to.length])).toEqual(
          nodes.map(({ id, to }) => [id, to.length]),
        );
      }),
      { seed: 13 },
    );
  });
});
