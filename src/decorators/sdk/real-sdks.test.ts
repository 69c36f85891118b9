import { Octokit } from '@octokit/rest';
import { createServer } from 'node:http';
import Stripe from 'stripe';
import { declareTools } from '../../../toolsets/code/declarations.js';
import { toolsFrom } from './tools-from.js';

let requests: any[];
let stripe: Stripe;
let github: Octokit;
const refund = { id: 're_1', object: 'refund', amount: 5, status: 'succeeded', undeclared: 'x' };
const server = createServer(async (request, response) => {
  const { method, url = '', headers } = request;
  const body = decodeURIComponent(Buffer.concat(await request.toArray()).toString());
  requests.push({ line: `${method} ${url}`, headers, body });
  const page = { object: 'list', has_more: true, url, data: [refund] };
  const answer = url.startsWith('/repos') ? { number: 7, title: 'T' } : url.includes('?limit') ? page : refund;
  response.writeHead(200, { 'content-type': 'application/json', 'x-private': 'plumbing', connection: 'close' });
  response.end(JSON.stringify(answer));
});
beforeAll(async () => {
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as any;
  stripe = new Stripe('sk_test_own', { host: '127.0.0.1', port, protocol: 'http', telemetry: false });
  github = new Octokit({ auth: 'own', baseUrl: `http://127.0.0.1:${port}` });
});
beforeEach(() => void (requests = []));
afterAll(() => void server.close());

const fieldsOf = (tools, name) => Object.keys(tools.get(name).inputSchema.properties);
const seen = (result) => JSON.parse(result.text);

describe('Stripe', () => {
  const refunds = () =>
    toolsFrom(stripe.refunds, {
      create: { inject: { 'metadata.user': () => 'u1', 'options.stripeAccount': () => 'acct_1' } },
      list: { readOnly: true, pick: ['has_more', 'data.id'] },
      retrieve: { readOnly: true, omit: ['amount'] },
    });

  test('its declarations and comments define the listed methods, and no others', () => {
    const tools = refunds();
    expect(tools.tools.map(({ name }) => name)).toEqual(['create', 'list', 'retrieve']);
    expect(tools.get('retrieve')!.description).toBe('Retrieves the details of an existing refund.');
    expect(fieldsOf(tools, 'retrieve')).toEqual(['id', 'params']);
    expect(tools.get('create')!.inputSchema.properties!.charge!.description).toMatch(/charge to refund/);
  });

  test('injected values are sent, and the response’s plumbing stays behind', async () => {
    const result = await refunds().call('create', { charge: 'ch_1' });
    expect(requests).toMatchObject([
      { line: 'POST /v1/refunds', body: 'charge=ch_1&metadata[user]=u1', headers: { 'stripe-account': 'acct_1' } },
    ]);
    expect(seen(result)).toEqual({ id: 're_1', object: 'refund', amount: 5, status: 'succeeded' });
    expect(seen(await refunds().call('retrieve', { id: 're_1' }))).not.toHaveProperty('amount');
  });

  test.each([
    ['create', { apiKey: 'sk_test_other' }],
    ['create', { options: { apiKey: 'sk_test_other' } }],
    ['create', { metadata: { user: 'u2' } }],
    ['retrieve', { id: 're_1', params: { stripeAccount: 'acct_2' } }],
    ['retrieve', { id: '..' }],
    ['retrieve', { id: '' }],
  ])('%s refuses %j', async (name, args) => {
    expect(await refunds().call(name, args)).toMatchObject({ error: { code: 'invalid_arguments' } });
    expect(requests).toEqual([]);
  });

  test('a list that always has more gives one page', async () => {
    expect(seen(await refunds().call('list', { limit: 1 }))).toEqual({ has_more: true, data: [{ id: 're_1' }] });
    expect(requests).toHaveLength(1);
  });

  test('checkout is cut down to what is named', async () => {
    const tools = toolsFrom(
      stripe.checkout.sessions,
      {
        create: {
          pickInput: ['line_items.price', 'line_items.quantity'],
          inject: { mode: () => 'payment', 'line_items.adjustable_quantity.enabled': () => true },
          pick: ['id', 'url'],
        },
      },
      { prefix: 'checkout' },
    ).merge(refunds());
    expect(JSON.stringify(tools.get('checkout_create')!.inputSchema).length).toBeLessThan(1500);
    expect(seen(await tools.call('checkout_create', { line_items: [{ price: 'p' }] }))).toEqual({ id: 're_1' });
    expect(requests[0].body).toBe(
      'line_items[0][price]=p&line_items[0][adjustable_quantity][enabled]=true&mode=payment',
    );
  });

  test('scripts are told a result’s type where it is short', () => {
    const [create, list] = refunds().tools.map((tool) => declareTools([tool]));
    expect(list).toMatch(/Promise<\{ (?=.*has_more: boolean)(?=.*data: \{ id: string \}\[\])/);
    expect(create).toContain('Promise<unknown>');
  });

  test('a field that only the library can build is left out', () => {
    const fields = fieldsOf(toolsFrom(stripe.prices, { create: true }), 'create');
    expect(fields.filter((name) => name.startsWith('unit_amount'))).toEqual(['unit_amount']);
  });

  test('`url` is data where the request options have a parameter of their own', () => {
    expect(fieldsOf(toolsFrom(stripe.webhookEndpoints, { create: true }), 'create')).toContain('url');
  });
});

describe('Octokit', () => {
  const inject = { owner: () => 'acme', repo: () => 'site' };
  const issues = () =>
    toolsFrom(github.rest.issues, { create: { inject }, addLabels: { inject }, deleteLabel: { inject } });

  test('a function-valued property is a tool, whose result has no headers or URL', async () => {
    const tools = issues();
    expect(tools.get('create')!.description).toMatch(/create an issue/);
    expect(tools.get('create')!.inputSchema.properties!.title!.description).toBe('The title of the issue.');
    expect(tools.get('create')!.inputSchema.required).toEqual(['title']);
    expect(seen(await tools.call('create', { title: 'T' }))).toEqual({ status: 200, data: { number: 7, title: 'T' } });
    expect(requests).toMatchObject([{ line: 'POST /repos/acme/site/issues', body: '{"title":"T"}' }]);
    await tools.call('addLabels', { issue_number: 7, labels: ['bug'] });
    expect(requests[1]).toMatchObject({ line: 'POST /repos/acme/site/issues/7/labels', body: '{"labels":["bug"]}' });
  });

  test.each<object>([
    { baseUrl: '/other' },
    { url: '/user' },
    { method: 'DELETE' },
    { headers: { authorization: 'other' } },
    { request: {} },
    { mediaType: { format: 'raw' } },
    { query: 'q' },
    { data: {} },
    { owner: 'other' },
    { name: '..' },
    { name: '' },
  ])('refuses %j', async (extra) => {
    const result = await issues().call('deleteLabel', { name: 'bug', ...extra });
    expect(result).toMatchObject({ error: { code: 'invalid_arguments' } });
    expect(requests).toEqual([]);
  });

  test('a read may name the root by an empty path, and a write may not', async () => {
    const tools = toolsFrom(github.rest.repos, { getContent: { inject, readOnly: true }, deleteFile: { inject } });
    expect((await tools.call('getContent', { path: '.' })).text).toContain('the root is ""');
    await tools.call('getContent', { path: '' });
    await tools.call('deleteFile', { path: '', message: 'M', sha: 's' });
    expect(requests.map(({ line }) => line)).toEqual(['GET /repos/acme/site/contents']);
  });

  test('an update does not send the defaults that the API documents', async () => {
    await toolsFrom(github.rest.repos, { update: { inject } }).call('update', { description: 'New' });
    expect(requests[0].body).toBe('{"description":"New"}');
  });

  test('a request option cannot be shown, but can be injected', async () => {
    expect(() => toolsFrom(github.rest.issues, { get: { pickInput: ['baseUrl'] } })).toThrow(/not the model's to set/);
    const tools = toolsFrom(github.rest.issues, { get: { inject: { ...inject, 'headers.x-user': () => 'u1' } } });
    await tools.call('get', { issue_number: 7 });
    expect(requests[0].headers['x-user']).toBe('u1');
  });
});
