import { describeError } from '../../index.js';
import { toolsFrom } from './tools-from.js';

interface Where {
  id?: number;
  tenant?: string;
  AND?: Where[];
}
type Args = { where?: Where };
type GroupArgs = Args & { by: ('id' | 'tenant')[] };
type Exact<A, W> = (A extends unknown ? (W extends A ? { [K in keyof A]: A[K] } : W) : never) | (A & string);
type SubsetIntersection<T, U, K> = { [Key in keyof T]: Key extends keyof U ? T[Key] : never } & K;
interface RequestOptions {
  account?: string;
  abortSignal?: AbortSignal;
}

/** Methods as AWS's SDK, Prisma, Slack's, OpenAI's and Octokit declare theirs. */
interface Client {
  /** Delete. */
  deleteObject(input: { Bucket: string | undefined; Key: string | undefined }, options?: RequestOptions): unknown;
  /** Put. */
  put(input: { content: string; meta: { tag: string } | undefined }, options?: RequestOptions): unknown;
  /** Delete. */
  deleteMany(args?: Args): unknown;
  /** List. */
  findMany<A extends Args>(args?: Exact<A, Args>): A;
  /** Group. */
  groupBy<T extends GroupArgs, Errors extends object>(args: SubsetIntersection<T, GroupArgs, Errors> & Errors): [T];
  /** Post. */
  post(message: { text: string; token?: string }): unknown;
  /** List. */
  list(query?: { limit?: number } | null, options?: RequestOptions): unknown;
  /** Request. */
  request(route: string, options?: RequestOptions): unknown;
  /** Remove. */
  removeRef(): { status: 204; url: string; headers: object };
}

let received;
const client = new Proxy({} as Client, {
  get:
    () =>
    (...parameters) => {
      received = parameters;
      return { status: 204, url: 'https://api.example.com', headers: {} };
    },
});
beforeEach(() => (received = undefined));

async function outcomeOf(tools, args) {
  const result = await tools.call(tools.tools[0].name, args);
  return received ?? result.error.code;
}

test('a value that is declared with undefined but no question mark is required', async () => {
  const tools = toolsFrom(client, { deleteObject: { inject: { Bucket: () => 'b' } } });
  expect([await outcomeOf(tools, {}), await outcomeOf(tools, { Key: '' })]).toEqual(Array(2).fill('invalid_arguments'));
  expect(await outcomeOf(tools, { Key: 'k' })).toEqual([{ Bucket: 'b', Key: 'k' }]);
  expect(() => toolsFrom(client, { deleteObject: { pickInput: ['Key'] } })).toThrow('needs "Bucket"');
});

test.each(['', '.'])('text that goes in a body may be %j', async (content) => {
  expect(await outcomeOf(toolsFrom(client, { put: true }), { content })).toEqual([{ content }]);
});

test.each(['', null, '..', 'a/../b'])('%j is not injected as a part of a URL', async (value) => {
  const tools = toolsFrom(client, { deleteObject: { inject: { Key: () => value } } });
  expect(await outcomeOf(tools, { Bucket: 'b' })).toBe('invalid_inject');
});

test.each([{}, { where: {} }, { where: { id: null } }])('a delete is refused for %j', async (args) => {
  const tools = toolsFrom(client, { deleteMany: { pickInput: ['where.id'], inject: { 'where.tenant': () => 't' } } });
  expect(await outcomeOf(tools, args)).toBe('invalid_arguments');
  expect(await outcomeOf(tools, { where: { id: 0 } })).toEqual([{ where: { id: 0, tenant: 't' } }]);
});

test('a delete whose filter is all injected needs no more', async () => {
  const tools = toolsFrom(client, { deleteMany: { pickInput: [], inject: { 'where.tenant': () => 't' } } });
  expect(await outcomeOf(tools, {})).toEqual([{ where: { tenant: 't' } }]);
});

test('an extended Prisma client and groupBy take their constraints', async () => {
  expect(await outcomeOf(toolsFrom(client, { findMany: true }), { where: { id: 1 } })).toEqual([{ where: { id: 1 } }]);
  expect(await outcomeOf(toolsFrom(client, { groupBy: true }), { by: ['id'] })).toEqual([{ by: ['id'] }]);
});

test('a row keeps the relations that were asked for, and columns named like plumbing', async () => {
  const row = { id: 1, headers: 'h', config: 'c', posts: [{ id: 2 }] };
  const users = { findUnique: () => row } as {
    findUnique<A extends Args>(args?: Exact<A, Args>): { id: number } | null;
  };
  expect((await toolsFrom(users, { findUnique: 'Find.' }).call('findUnique', {})).text).toBe(JSON.stringify(row));
});

test('a token and a route are not the model’s', async () => {
  expect(await outcomeOf(toolsFrom(client, { post: true }), { text: 'Hi', token: 'x' })).toBe('invalid_arguments');
  expect(() => toolsFrom(client, { request: true })).toThrow(/needs "route".*may be a request option/);
});

test('the fields of a parameter that may be null are the arguments', async () => {
  expect(await outcomeOf(toolsFrom(client, { list: true }), { limit: 1 })).toEqual([{ limit: 1 }]);
});

test('a response with no body has no URL', async () => {
  expect((await toolsFrom(client, { removeRef: true }).call('removeRef', {})).text).toBe('{"status":204}');
});

test('a union of objects takes what all of them do', async () => {
  const either = client as { list(a: { from?: number }): unknown } | { list(b: { to?: number }): unknown };
  expect(await outcomeOf(toolsFrom(either, { list: 'List.' }), { from: 1, to: 2 })).toEqual([{ from: 1, to: 2 }]);
});

const misspelt = { readOnly: false, needApproval: true };
test.each<[string, () => unknown]>([
  ['Did you mean "needsApproval"', () => toolsFrom(client, { post: misspelt })],
  ['Did you mean "account"', () => toolsFrom(client, { list: { inject: { 'options.acount': () => 'a' } } })],
  ['Start from where', () => toolsFrom(client, { findMany: { pickInput: ['id'] } })],
])('refuses a slip: %s', (message, declare) => {
  expect(declare).toThrow(message);
});

test.each([
  [{ statusCode: 404, message: 'No such refund' }, 'No such refund'],
  [{ name: 'NotFound', message: 'UnknownError', $metadata: { httpStatusCode: 404 } }, 'NotFound'],
  [{ status: 401, message: 'Bad key sk_1' }, 'The tool failed with an internal error.'],
  [{ code: 'P2025', clientVersion: '6', message: 'In app.ts\nNo record was found.' }, 'No record was found.'],
  [{ name: 'PrismaClientValidationError', message: 'tenant: "t"\n`where` needs `id`.' }, '`where` needs `id`.'],
])('where errors are masked, %j reads "%s"', async (fields, text) => {
  const thrown = Object.assign(new Error(), fields);
  const { error }: any = await toolsFrom({ get: () => Promise.reject(thrown) }, { get: 'Get.' }).call('get', {});
  expect(describeError(error, true)).toBe(text);
  expect(error.cause ?? error).toBe(thrown);
});
