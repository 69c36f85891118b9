import { toolsFrom } from './tools-from.js';

interface Where {
  tenant?: string;
  name?: string;
  since?: Date;
  OR?: Where[];
}
type Args = { where?: Where; take?: number };
type SelectSubset<T, U> = { [K in keyof T]: K extends keyof U ? T[K] : never } & (T extends { a: 1 } ? 'no' : object);
interface Settings {
  apiKey?: string;
  host?: string;
}

interface Client {
  /** Find by id or by names. */
  find(id: number, settings?: Settings): unknown;
  find(first: string, last: string): unknown;
  /** Search. */
  search(filter: { name: string; tenant: string }, options?: Settings): unknown;
  search(options?: Settings): unknown;
  /** List. */
  findMany<T extends Args>(args?: SelectSubset<T, Args>): unknown;
  /** Send. */
  send(message: { text: string; url?: string; config?: Settings; apiKey?: string }): unknown;
  /** Save. */
  save(link: { url: string; title?: string }): unknown;
  /** Anything. */
  raw(params: Record<string, unknown>): unknown;
  /** Add. */
  add(rows: { items?: { name: string; tenant: string }[] }): unknown;
  /** Count for ever. */
  count(): AsyncGenerator<number>;
  /** Get. */
  get(): unknown;
}

let received;
function record(this: unknown, ...parameters) {
  received = { self: this, parameters };
}
const client = {
  ...Object.fromEntries(['find', 'search', 'findMany', 'send', 'save', 'raw', 'add'].map((name) => [name, record])),
  async *count() {
    for (;;) yield 1;
  },
  get: () => ({ data: { id: 1, secret: 's' }, headers: { cookie: 'c' }, config: { key: 'k' } }),
} as unknown as Client;
const tenant = () => 't1';

async function parametersOf(tools, args) {
  const result = await tools.call(tools.tools[0].name, args);
  return result.ok ? received.parameters : result.error.code;
}

test('the arguments choose the overload, and `this` is kept', async () => {
  const tools = toolsFrom(client, { find: true });
  expect(Object.keys(tools.get('find')!.inputSchema.properties!)).toEqual(['id', 'first', 'last']);
  expect(await parametersOf(tools, { id: 1 })).toEqual([1]);
  expect(received.self).toBe(client);
  expect(await parametersOf(tools, { first: 'A', last: 'B' })).toEqual(['A', 'B']);
  expect(await parametersOf(tools, { id: 1, last: 'B' })).toBe('invalid_arguments');
  expect(await parametersOf(tools, {})).toBe('invalid_arguments');
});

test('an overload that cannot take an injected value is never called', async () => {
  const tools = toolsFrom(client, { search: { inject: { tenant } } });
  expect(await parametersOf(tools, { name: 'A' })).toEqual([{ name: 'A', tenant: 't1' }]);
  expect(await parametersOf(tools, {})).toBe('invalid_arguments');
});

test('a generic method takes its constraint, and an injected path is made where the model gave none', async () => {
  const tools = toolsFrom(client, { findMany: { pickInput: ['where.since'], inject: { 'where.tenant': tenant } } });
  expect(await parametersOf(tools, {})).toEqual([{ where: { tenant: 't1' } }]);
  const [{ where }] = await parametersOf(tools, { where: { since: '2020-01-01T00:00:00Z' } });
  expect([where.tenant, where.since instanceof Date, where.since.getTime()]).toEqual(['t1', true, Date.UTC(2020)]);
  expect(await parametersOf(tools, { where: { tenant: 't2' } })).toBe('invalid_arguments');
});

test('a path through a list fills every item, and makes no list', async () => {
  const tools = toolsFrom(client, { add: { inject: { 'items.tenant': tenant } } });
  const items = [{ name: 'a' }, { name: 'b' }];
  expect(await parametersOf(tools, { items })).toEqual([{ items: items.map((it) => ({ ...it, tenant: 't1' })) }]);
  expect(await parametersOf(tools, {})).toEqual([{}]);
});

test('a check reads what will run, injected values too', async () => {
  const needsApproval = (args) => args.tenant !== 't1' || args.name !== 'free';
  const tools = toolsFrom(client, { search: { inject: { tenant }, needsApproval } });
  expect((await tools.call('search', { name: 'free' })).ok).toBe(true);
  expect((await tools.call('search', { name: 'other' })).ok).toBe(false);
});

test('request options among the data are hidden, and a doubtful name is shown only when picked', async () => {
  expect(Object.keys(toolsFrom(client, { send: true }).get('send')!.inputSchema.properties!)).toEqual(['text']);
  expect(() => toolsFrom(client, { save: true })).toThrow(/needs "url".*may be a request option/);
  expect(await parametersOf(toolsFrom(client, { save: { pickInput: ['url'] } }), { url: 'u' })).toEqual([{ url: 'u' }]);
});

test.each<[string, () => unknown]>([
  ['allows any key', () => toolsFrom(client, { raw: true })],
  ['Did you mean "take"', () => toolsFrom(client, { findMany: { omitInput: ['tkae'] } })],
  ['does not have', () => toolsFrom(client, { findMany: { inject: { 'take.more': tenant } } })],
  ['each nested Where', () => toolsFrom(client, { findMany: { inject: { 'where.tenant': tenant } } })],
  ['each nested Where', () => toolsFrom(client, { findMany: { omitInput: ['where.name'] } })],
  ['needs "text"', () => toolsFrom(client, { send: { omitInput: ['text'] } })],
  ['needs "items.tenant"', () => toolsFrom(client, { add: { pickInput: ['items.name'] } })],
  ['no method named "nope"', () => toolsFrom(client, { nope: true } as any)],
  ['types are not known', () => toolsFrom(client as any, { find: true })],
])('refuses a declaration: %s', (message, declare) => {
  expect(declare).toThrow(message);
});

test('an untyped result loses its plumbing, and can be picked from', async () => {
  expect(await toolsFrom(client, { get: true }).call('get', {})).toMatchObject({
    text: '{"data":{"id":1,"secret":"s"}}',
  });
  expect(await toolsFrom(client, { get: { pick: ['data.id'] } }).call('get', {})).toMatchObject({
    text: '{"data":{"id":1}}',
  });
});

test('an endless iterator is read no further than the result’s limit', async () => {
  const result: any = await toolsFrom(client, { count: { maxResultLength: 200 } }).call('count', {});
  expect(result.text).toMatch(/1,1,1/);
  expect(result.text.length).toBeLessThan(500);
});

test('the type for scripts lacks what is omitted, and is not guessed from paths', () => {
  const people = { find: () => ({ id: 1, hash: 'h' }) };
  const [find] = toolsFrom(people, { find: { description: 'Find.', omit: ['hash'] } });
  expect(find!.expectedOutput!.properties).toEqual({ id: { type: 'number' } });
  const [findMany] = toolsFrom(client, { findMany: { pickInput: ['take'], pick: ['id'] } });
  expect(findMany!.expectedOutput).toBeUndefined();
});
