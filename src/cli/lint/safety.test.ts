import { Controller, Injectable, UseGuards } from '@nestjs/common';
import { createFunctionTool, extractTools, tool } from '../../index.js';
import { lintTools } from './index.js';

const text = { type: 'string' };
const object = (properties) => ({ type: 'object', properties, additionalProperties: false });
const list = (items) => ({ type: 'array', items });
const found = (wanted, tools) => lintTools(tools).findings.filter(({ rule }) => rule === wanted);
const make = (options) =>
  createFunctionTool(() => '', { name: 'run', description: 'Runs.', schema: object({}), ...options });
const secrets = (outputSchema) => found('secret_in_result', [make({ outputSchema })]);
const identities = (schema, inject?) => found('identity_from_model', [make({ schema, inject })]);
const words = (names: string) => names.split(' ');

describe('secret_in_result', () => {
  test('knows a secret by its name', () => {
    const yes = words(
      'password hash passwordHash hashed_password PASSWORD_DIGEST pwdHash salt clientSecret apiKey APIKey apikey token refreshToken backupCodes',
    );
    const no = words('hasPassword passwordChangedAt commitHash hashtag nextPageToken inputTokens key secretary');
    expect([...yes, ...no].filter((name) => secrets(object({ [name]: text })).length > 0)).toEqual(yes);
  });

  test('finds it at any depth, and the fix that it gives is one', () => {
    const user = object({ name: text, hash: text, friends: list({ $ref: '#/$defs/User' }) });
    const type = {
      ...object({
        posts: list(object({ author: { anyOf: [{ $ref: '#/$defs/User' }, { type: 'null' }] } })),
        byHost: { type: 'object', additionalProperties: object({ password: text }) },
      }),
      $defs: { User: user },
    };
    const paths = ['byHost.*.password', 'posts.author.hash'];
    expect(found('secret_in_result', [{ ...make({}), returnType: type }])).toMatchObject([
      { fix: expect.stringContaining(`omit: ['${paths.join("', '")}']`) },
    ]);
    expect(found('secret_in_result', [{ ...make({}), returnType: type, omit: paths }])).toEqual([]);
  });

  test('a type that is left out in one place is still found in another', () => {
    const user = { $ref: '#/$defs/User' };
    const returnType = { ...object({ author: user, editor: user }), $defs: { User: object({ hash: text }) } };
    expect(found('secret_in_result', [{ ...make({}), returnType, omit: ['author.hash'] }])).toMatchObject([
      { message: 'The model is sent `editor.hash` in its result.' },
    ]);
  });
});

describe('identity_from_model', () => {
  test('knows a caller by its name', () => {
    const yes = words('userId user user_id userID currentUser tenantId ownerId orgId accountId createdBy isAdmin');
    const no = words('orderId userAgent users author query');
    expect([...yes, ...no].filter((name) => identities(object({ [name]: text })).length > 0)).toEqual(yes);
  });

  test('finds it at any depth, but not once it is injected', () => {
    expect(identities(object({ lines: list(object({ userId: text })) }))).toMatchObject([
      { message: expect.stringContaining('`lines.userId`'), fix: expect.stringContaining('inject: { userId:') },
    ]);
    expect(identities(object({ userId: text }), { userId: () => 'u1' })).toEqual([]);
  });
});

test('unguarded_write finds the writes of a Nest class that have no guard, own or inherited', () => {
  const guard = { canActivate: () => true };
  const options = { schema: object({}) };
  class Plain {
    @tool('Writes.', options) open() {}
    @tool('Reads.', { ...options, readOnly: true }) read() {}
    @UseGuards(guard) @tool('Writes.', options) guarded() {}
  }
  @Injectable()
  class Service extends Plain {
    override guarded() {}
  }
  @Controller()
  class Routes extends Plain {}
  @UseGuards(guard)
  class Locked extends Service {}

  const unguarded = (Class) => found('unguarded_write', extractTools(new Class())).map(({ tool }) => tool);
  expect([Plain, Service, Routes, Locked].map(unguarded)).toEqual([[], ['open'], ['open'], []]);
});
