import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { ToolRegistry } from 'toolwright';
import { hasData } from '../../../test/fixtures/shared-data.js';
import { answer } from '../fixtures/loopback.js';
import { PETS, connected, described } from '../fixtures/openapi.js';
import { openApiTools } from '../index.js';

const OPENAI = '../shared/data/openai-openapi.json';
const JSON_TYPE = 'application/json';
const [string, int64] = [{ type: 'string' }, { type: 'integer', format: 'int64' }];
const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
const content = (schema, type = JSON_TYPE) => ({ content: { [type]: { schema } } });
const user = object({ name: string, tenant: string, ssn: string, password: { ...string, writeOnly: true } });
const api = (operation) =>
  described({
    '/': { post: { operationId: 'add', requestBody: content(user), responses: { 201: content(user) }, ...operation } },
  });
const adding = (options, operation = {}, handler = undefined) =>
  connected(api(operation), { operations: { add: { needsApproval: false, ...options } } }, handler);
const acme = () => 'acme';

test('the tools are a registry', () => {
  expect(openApiTools(PETS)).toBeInstanceOf(ToolRegistry);
});

describe('hidden fields', () => {
  const record = '{"name":"Ada","password":"SECRET","ssn":"SECRET"}';
  describe.each([{ omit: ['ssn'] }, { pick: ['name'] }])('with %j', (options) => {
    test.each([
      [201, JSON_TYPE, record, '{"name":"Ada"}'],
      [200, JSON_TYPE, record, '{"name":"Ada"}'],
      [200, JSON_TYPE, `[${record}]`, '[{"name":"Ada"}]'],
      [201, 'text/plain', record, '{"name":"Ada"}'],
      [201, 'application/octet-stream', record, '{"name":"Ada"}'],
      [409, JSON_TYPE, record, '"name":"Ada"'],
      [409, 'text/html', `{"error":{"message":"Taken","details":[${record}]}}`, 'Taken'],
      [500, JSON_TYPE, record.slice(0, -1), 'withheld'],
      [201, JSON_TYPE, JSON.stringify(record), 'withheld'],
      [201, 'application/x-ndjson', `${record}\n${record}`, 'withheld'],
      [201, 'text/xml', '<user><ssn>SECRET</ssn></user>', 'withheld'],
    ])('%d %s %s', async (status, type, body, expected) => {
      const { text } = await (await adding(options, {}, answer(type, body, {}, status))).call('add');
      expect(text).toContain(expected);
      expect(text).not.toContain('SECRET');
    });
  });

  test.each([
    [400, 'text/plain', 'The password is too short', 'The password is too short'],
    [400, JSON_TYPE, '{"errors":{"password":"SECRET"}}', '{"errors":{"password":"[withheld]"}}'],
    [201, JSON_TYPE, '{"password":"one-time","more":1}', '{"password":"one-time","more":1}'],
  ])('what hides nothing is kept: %d %s %s', async (status, type, body, expected) => {
    const responses = { 201: content(object({ password: string })) };
    const { call } = await adding({}, { responses }, answer(type, body, {}, status));
    expect((await call('add')).text).toContain(expected);
  });
});

describe('paths', () => {
  const shared = { tenant: string, name: string };
  test.each([
    ['an object', user],
    ['a nullable, open object', object(shared, { nullable: true, additionalProperties: true })],
    ['allOf', { allOf: [object({ tenant: string }, { required: ['tenant'] }), object({ name: string })] }],
    ['oneOf', { oneOf: [object(shared), object({ tenant: string, age: int64 })] }],
    [
      'fields beside a union',
      object({ tenant: string }, { oneOf: [object({ name: string }), object({ age: int64 })] }),
    ],
  ])('a tenant is injected into %s', async (_, schema) => {
    const { call, sent, tools } = await adding({ inject: { 'body.tenant': acme } }, { requestBody: content(schema) });
    expect(JSON.stringify(tools.get('add').inputSchema)).not.toContain('tenant');
    expect(JSON.parse((await sent('add', { body: { name: 'Ada' } })).body)).toEqual({ name: 'Ada', tenant: 'acme' });
    expect((await sent('add')).body).toBe('{"tenant":"acme"}');
    expect((await call('add', { body: { name: 'Ada', tenant: 'other' } })).error.code).toBe('invalid_arguments');
  });

  test('and into each item of a list that may be null', async () => {
    const requestBody = content(object({ users: { type: 'array', nullable: true, items: user } }));
    const { sent } = await adding({ inject: { 'body.users.tenant': acme } }, { requestBody });
    expect((await sent('add', { body: { users: [{}] } })).body).toBe('{"users":[{"tenant":"acme"}]}');
    expect((await sent('add', { body: { users: null } })).body).toBe('{"users":null}');
  });

  test.each([{ pickInput: ['body.name'] }, { omitInput: ['body.tenant'] }])('%j withholds it', async (options) => {
    const { call, sent } = await adding(options);
    expect((await sent('add', { body: { name: 'Ada' } })).body).toBe('{"name":"Ada"}');
    expect((await call('add', { body: { tenant: 'other' } })).error.code).toBe('invalid_arguments');
  });

  test.each([
    [{ omit: ['snn'] }, 'Did you mean "ssn"'],
    [{ omit: ['undescribed'] }, 'use pick'],
    [{ pick: ['nmae'] }, 'Did you mean "name"'],
    [{ pickInput: ['body.nmae'] }, 'Did you mean "name"'],
    [{ omitInput: ['tenant'] }, 'does not have'],
    [{ inject: { 'body.tennant': acme } }, 'Did you mean "tenant"'],
    [{ omitInputs: [] }, 'no option "omitInputs"'],
  ])('%j is refused', (add, cause) => {
    expect(() => openApiTools(api({}), { operations: { add } })).toThrow(cause);
  });

  test('a field that recurs is not left to the model', () => {
    const operations = { updatePet: { inject: { 'body.chip': acme } } };
    expect(() => openApiTools(PETS, { operations })).toThrow('could still set it');
  });

  test("a free-form object cannot spell another parameter's name", async () => {
    const parameters = [
      { name: 'org_id', in: 'query' },
      { name: 'scope', in: 'query', schema: object({ team: string }) },
      { name: 'extra', in: 'query', schema: { type: 'object' } },
    ];
    const { call, sent } = await adding({ inject: { org_id: acme, 'scope.team': acme } }, { parameters });
    for (const key of [
      'org_id',
      'org_id[]',
      'org_id[0]',
      '[org_id]',
      'ORG_ID',
      'org.id',
      ' org_id',
      'org_id.x',
      'team',
    ]) {
      expect((await call('add', { extra: { [key]: 'other' } })).text).toContain(`cannot have the key "${key}"`);
    }
    expect((await sent('add', { extra: { org: 'a' } })).url).toBe('/?org_id=acme&team=acme&org=a');
  });

  (hasData(OPENAI) ? test : test.skip)("OpenAI's createResponse becomes small", () => {
    const createResponse = {
      pickInput: ['body.model', 'body.instructions'],
      inject: { 'body.metadata.user': acme },
      pick: ['id', 'output.content.text'],
    };
    const [tool] = openApiTools(readFileSync(OPENAI), { operations: { createResponse } });
    expect(Object.keys(tool.inputSchema.properties.body.properties).sort()).toEqual(['instructions', 'model']);
    expect(JSON.stringify(tool.inputSchema).length).toBeLessThan(5000);
  });
});

describe('integers past 2^53', () => {
  const connect = (id, type = JSON_TYPE) => {
    const parameters = ['path', 'query'].map((place) => ({ name: place, in: place, schema: id }));
    const body = object({ ids: { type: 'array', items: id }, owner: object({ id, card: string }) });
    return connected(
      described({ '/{path}': { post: { operationId: 'add', parameters, requestBody: content(body, type) } } }),
    );
  };

  test.each([int64, { type: 'integer' }, { ...int64, nullable: true }])('are sent exactly: %j', async (schema) => {
    const { sent } = await connect(schema);
    const longs = fc.sample(fc.bigInt(2n ** 53n, 2n ** 63n - 1n), { seed: 1, numRuns: 5 });
    for (const id of [...longs, -(2n ** 63n)].map(String)) {
      expect(await sent('add', { path: id, query: id, body: { ids: [id, 1], owner: { id, card: id } } })).toMatchObject(
        {
          url: `/${id}?query=${id}`,
          body: `{"ids":[${id},1],"owner":{"id":${id},"card":"${id}"}}`,
        },
      );
    }
  });

  const id = '9007199254740993';
  test('are offered as strings, and a short one is still read as a number', async () => {
    const { tools, sent } = await connect(int64);
    expect(tools.get('add').inputSchema.properties.path.anyOf).toMatchObject([int64, string]);
    expect((await sent('add', { path: 1, body: { ids: ['2'] } })).body).toBe('{"ids":[2]}');
  });

  test('in a form too', async () => {
    const { sent } = await connect(int64, 'application/x-www-form-urlencoded');
    const { body } = await sent('add', { path: 1, body: { ids: [id], owner: { id } } });
    expect(decodeURIComponent(body)).toBe(`ids=${id}&owner={"id":${id}}`);
  });

  test.each([
    [{ type: 'integer', format: 'int32' }, id],
    [{ ...int64, maximum: 100 }, id],
    [{ ...int64, minimum: 0 }, `-${id}`],
    [int64, `${id}x`],
  ])('%j refuses %s', async (schema, path) => {
    expect((await (await connect(schema)).call('add', { path })).error.code).toBe('invalid_arguments');
  });
});
