import { Agent } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';
import { answer, redirector, serve } from '../fixtures/loopback.js';
import { PETS, connected, described } from '../fixtures/openapi.js';
import { openApiTools } from '../index.js';

const namesOf = (tools) => tools.tools.map(({ name }) => name);

describe('choosing', () => {
  test('names are legal and distinct', () => {
    const ids = ['a.b', 'a_b', 'a_b', 'x'.repeat(70), 'x'.repeat(71), '取得', 'créer'];
    const paths = Object.fromEntries(ids.map((operationId, n) => [`/p/{v${n}}`, { get: { operationId } }]));
    expect(namesOf(openApiTools(described(paths)))).toEqual([
      'a_b_3',
      'a_b',
      'a_b_2',
      'x'.repeat(64),
      `${'x'.repeat(58)}_2`,
      'get_p_v5',
      'creer',
    ]);
  });

  test('by list, by record or by function', () => {
    const chosen = (operations) =>
      openApiTools(PETS, { operations, prefix: 'z_' }).tools.map((it) => [it.name, it.readOnly, it.needsApproval]);
    expect(chosen(['GET /pets', 'pets/add'])).toEqual([
      ['z_listPets', true, false],
      ['z_pets_add', false, true],
    ]);
    expect(chosen({ listPets: { readOnly: false }, renamePet: { readOnly: true } })).toEqual([
      ['z_listPets', false, true],
      ['z_renamePet', true, false],
    ]);
    expect(chosen(({ method }) => method === 'PUT')).toEqual([['z_updatePet', false, true]]);
    expect(() => chosen(['listPet'])).toThrow('Use "listPets"');
    expect(() => chosen({ listPets: { schema: {} } })).toThrow('schema');
    expect(() => chosen(() => ({ timeoutMs: -1 }))).toThrow('timeoutMs');
    expect(() => chosen(async () => false)).toThrow('promise');
    expect(() => openApiTools(PETS, { baseUrl: undefined })).toThrow('Is its variable set?');
  });

  test('an agent reads at once, and pauses before a write', async () => {
    const { tools, requests } = await connected(PETS, { operations: undefined });
    const model = scriptedModel([
      { toolCalls: [{ name: 'listPets', args: {} }] },
      { toolCalls: [{ name: 'pets_add', args: { body: { name: 'Rex' } } }] },
    ]);
    expect(await new Agent({ name: 'Shop', model, tools }).run('Add Rex.')).toMatchObject({ status: 'paused' });
    expect(requests).toMatchObject([{ method: 'GET' }]);
  });
});

describe('keys', () => {
  const [env, other] = ['TOOLWRIGHT_TEST_PETS_KEY', 'TOOLWRIGHT_TEST_PETS_OTHER'];
  beforeAll(() => void Object.assign(process.env, { [env]: 'ada:s3cret-1', [other]: 's3cret-2' }));
  const securitySchemes = {
    header: { type: 'apiKey', in: 'header', name: 'X-Key' },
    query: { type: 'apiKey', in: 'query', name: 'k' },
    cookie: { type: 'apiKey', in: 'cookie', name: 'sid' },
    basic: { type: 'http', scheme: 'Basic' },
    oauth: { type: 'oauth2' },
  };
  const parameters = [
    ...Object.values(securitySchemes)
      .slice(0, 3)
      .map(({ type, ...place }) => place),
    { name: 'Authorization', in: 'header' },
    { name: 'list', in: 'query', explode: false, schema: {} },
    { name: 'more', in: 'query', schema: {} },
  ];
  const secured = (...security) =>
    described({ '/': { get: { security, parameters } } }, { components: { securitySchemes } });

  test.each([
    ['header', { headers: { 'x-key': 'ada:s3cret-1' } }],
    ['query', { url: '/?list=a,b&k=ada%3As3cret-1' }],
    ['cookie', { headers: { cookie: 'sid=ada:s3cret-1' } }],
    ['basic', { headers: { authorization: `Basic ${btoa('ada:s3cret-1')}` } }],
    ['oauth', { headers: { authorization: 'Bearer ada:s3cret-1' } }],
  ])('go where the scheme says, unseen by the model: %s', async (scheme, expected) => {
    const echo = (request, response) => answer('text/plain', request.url + request.rawHeaders)(request, response);
    const { call, tools, requests } = await connected(secured({ [scheme]: [] }), { key: { env } }, echo);
    expect((await call('get', { list: ['a', 'b'] })).value).not.toMatch(/s3cret|YWRh/);
    expect((await call('get', { more: { k: 'mine' } })).ok).toBe(false);
    expect(requests).toMatchObject([expected]);
    expect(Object.keys(tools.get('get').inputSchema.properties)).toEqual(['list', 'more']);
  });

  test('two go together, and none to an open operation', async () => {
    const both = secured({ header: [], oauth: [] });
    const { sent } = await connected(both, { key: { env }, keys: { oauth: { env: other } } });
    expect((await sent('get')).headers).toMatchObject({ 'x-key': 'ada:s3cret-1', authorization: 'Bearer s3cret-2' });
    expect(() => openApiTools(both, { key: { env } })).toThrow('header and oauth');
    expect(JSON.stringify(await (await connected(secured(), { key: { env } })).sent('get'))).not.toContain('s3cret');
  });

  test('follow no redirect to another origin', async () => {
    const { call, dialled } = await connected(secured({ query: [] }), { key: { env } });
    expect((await call('get', { more: { to: 'http://other.test/' } })).error.code).toBe('http_host_not_allowed');
    expect(dialled).toHaveLength(1);
  });

  test('a private address is reached only when the developer names it', async () => {
    const { port } = await serve(redirector);
    const url = `http://127.0.0.1:${port}`;
    const document = described({ '/': { get: {} } }, { servers: [{ url }] });
    expect((await (await connected(document)).call('get')).error.code).toBe('http_private_address');
    expect((await (await connected(document, { baseUrl: url })).call('get')).ok).toBe(true);
  });
});
