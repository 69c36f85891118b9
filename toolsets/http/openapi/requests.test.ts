import { answer } from '../fixtures/loopback.js';
import { PETS, connected, described, formOf } from '../fixtures/openapi.js';

const withParameters = (path, ...parameters) => described({ [path]: { get: { operationId: 'get', parameters } } });
const withBody = (content, rest = {}) =>
  described({ '/': { post: { operationId: 'post', requestBody: { content } } } }, rest);
const values = ['blue', ['blue', 'black'], { R: 100, G: 200 }];

describe('parameters', () => {
  // The table of the specification, for a string, an array and an object.
  test.each([
    ['path', 'simple', false, 'blue', 'blue,black', 'R,100,G,200'],
    ['path', 'simple', true, 'blue', 'blue,black', 'R=100,G=200'],
    ['path', 'label', false, '.blue', '.blue,black', '.R,100,G,200'],
    ['path', 'label', true, '.blue', '.blue.black', '.R=100.G=200'],
    ['path', 'matrix', false, ';c=blue', ';c=blue,black', ';c=R,100,G,200'],
    ['path', 'matrix', true, ';c=blue', ';c=blue;c=black', ';R=100;G=200'],
    ['query', 'form', false, '?c=blue', '?c=blue,black', '?c=R,100,G,200'],
    ['query', undefined, undefined, '?c=blue', '?c=blue&c=black', '?R=100&G=200'],
    ['query', 'spaceDelimited', undefined, '?c=blue', '?c=blue%20black', '?c=R%20100%20G%20200'],
    ['query', 'pipeDelimited', false, '?c=blue', '?c=blue%7Cblack', '?c=R%7C100%7CG%7C200'],
    ['query', 'deepObject', true, '?c=blue', '?c%5B0%5D=blue&c%5B1%5D=black', '?c%5BR%5D=100&c%5BG%5D=200'],
    ['header', undefined, false, 'blue', 'blue,black', 'R,100,G,200'],
    ['header', undefined, true, 'blue', 'blue,black', 'R=100,G=200'],
    ['cookie', undefined, false, 'c=blue', 'c=blue,black', 'c=R,100,G,200'],
    ['cookie', undefined, true, 'c=blue', 'c=blue; c=black', 'R=100; G=200'],
  ])('in a %s, as %s with explode %s', async (place, style, explode, ...expected) => {
    const { sent } = await connected(
      withParameters(place === 'path' ? '/{c}' : '/', { name: 'c', in: place, style, explode, schema: {} }),
    );
    for (const [index, c] of values.entries()) {
      const { url, headers } = await sent('get', { c });
      expect(headers.c ?? headers.cookie ?? url.slice(1)).toBe(expected[index]);
    }
  });

  test('a path value stays in its segment', async () => {
    const { sent, call } = await connected(withParameters('/a/{id}/{x}{y}?beta=true#one', { name: 'q', in: 'query' }));
    expect((await sent('get', { id: '../b?c#d\\', x: '%2e', y: '{id}', q: '&=' })).url).toBe(
      '/a/..%2Fb%3Fc%23d%5C/%252e%7Bid%7D?beta=true&q=%26%3D',
    );
    for (const args of [{ id: '..' }, { id: '' }, { x: '.', y: '.' }]) {
      expect((await call('get', { id: 'a', x: 'b', y: 'c', ...args })).error.code).toBe('http_bad_url');
    }
  });

  test('what cannot be written without changing its meaning is refused', async () => {
    const { call, requests } = await connected(
      withParameters(
        '/',
        { name: 'h', in: 'header' },
        { name: 'p', in: 'query', style: 'pipeDelimited', schema: {} },
        { name: 'o', in: 'query', schema: { type: 'object' } },
      ),
    );
    for (const args of [{ h: 'a\r\nb: c' }, { p: ['a|b'] }, { o: { p: 1 } }]) {
      expect((await call('get', args)).error.code).toBe('invalid_arguments');
    }
    expect(requests).toEqual([]);
  });

  test('a filter is never lost on the way', async () => {
    const ids = { name: 'ids', in: 'query', schema: { type: 'array' } };
    const tenant = { name: 'tenant', in: 'query' };
    const paths = {
      '/': {
        get: { operationId: 'list', parameters: [ids, tenant] },
        delete: { operationId: 'purge', parameters: [ids] },
      },
      '/some': { get: { operationId: 'some', parameters: [{ ...ids, required: true }] } },
    };
    const { call, sent, requests } = await connected(described(paths));
    for (const name of ['purge', 'some']) expect((await call(name, { ids: [] })).text).toContain('ids is empty');
    expect(requests).toEqual([]);
    expect((await sent('list', { ids: [] })).url).toBe('/');
    const scoped = await connected(described(paths), { operations: { list: { inject: { tenant: () => null } } } });
    expect((await scoped.call('list')).error.code).toBe('invalid_inject');
  });

  test('a read may name the root by an empty path, and a write may not', async () => {
    const paths = { '/contents/{path}': { get: { operationId: 'get' }, delete: { operationId: 'remove' } } };
    const { call, sent } = await connected(described(paths), { prefix: 'git' });
    expect((await sent('git_get', { path: '' })).url).toBe('/contents/');
    expect((await call('git_remove', { path: '' })).error.code).toBe('http_bad_url');
  });

  test('one with a content type is JSON', async () => {
    const { sent } = await connected(
      withParameters('/', { name: 'f', in: 'query', content: { 'application/json': {} } }),
    );
    expect((await sent('get', { f: ['a'] })).url).toBe('/?f=%5B%22a%22%5D');
  });

  test('names that clash, or that providers refuse, are changed for the model only', async () => {
    const { sent } = await connected(PETS);
    expect((await sent('delete_pets_id', { path_id: 'a', query_id: 2 })).url).toBe('/v1/pets/a?id=2');
    expect((await sent('listPets', { tags: ['a'] })).url).toBe('/v1/pets?tags%5B%5D=a');
  });
});

describe('bodies', () => {
  test('JSON has what the model gave: no default, and nothing that only the server sets', async () => {
    const { sent, call } = await connected(PETS);
    const body = { name: 'Rex', chip: '1', young: [{ name: 'Bo', status: null, toy: { kind: 'ball', size: 2 } }] };
    expect(JSON.parse((await sent('updatePet', { id: '1', body })).body)).toEqual(body);
    expect((await call('pets_add', { body: { name: 'a', young: [{ name: 'b', id: 1 }] } })).text).toMatch(
      /young\[0\]\.id: is not a known key/,
    );
    expect((await call('pets_add', { body: { name: 'a', toy: { kind: 'Cube', size: 1 } } })).text).toMatch(
      /"ball", "Rope"/,
    );
  });

  test('variants may extend the parent that lists them', async () => {
    const ref = (name) => ({ $ref: `#/$defs/${name}` });
    const variant = (key) => ({ allOf: [ref('Pet'), { required: [key], properties: { [key]: { type: 'boolean' } } }] });
    const Pet = {
      type: 'object',
      properties: { kind: { type: 'string' } },
      oneOf: [ref('Cat'), ref('Dog')],
      discriminator: { propertyName: 'kind' },
    };
    const $defs = { Pet, Cat: variant('purrs'), Dog: variant('barks') };
    for (const name of ['Pet', 'Cat']) {
      const { call } = await connected(withBody({ 'application/json': { schema: ref(name) } }, { $defs }));
      expect((await call('post', { body: { kind: 'Cat', purrs: true } })).ok).toBe(true);
      expect((await call('post', { body: { kind: 'Cat', barks: true } })).ok).toBe(false);
    }
  });

  test('a form follows its encoding', async () => {
    const encoding = { deep: { style: 'deepObject' }, list: { explode: false } };
    const { sent } = await connected(withBody({ 'application/x-www-form-urlencoded': { encoding } }));
    const body = { a: 'é &', many: [1, 2], list: [1, 2], deep: { b: [{ c: 1 }] }, json: { d: 1 } };
    expect(`${[...(await formOf(await sent('post', { body })))].map((pair) => pair.join('=')).join(' ')}`).toBe(
      'a=é & many=1 many=2 list=1,2 deep[b][0][c]=1 json={"d":1}',
    );
  });

  test('a delimiter in a multipart field is not escaped', async () => {
    const media = { schema: { type: 'object' }, encoding: { tags: { style: 'pipeDelimited' } } };
    const { sent } = await connected(withBody({ 'multipart/form-data': media }));
    expect((await formOf(await sent('post', { body: { tags: ['a', 'b'] } }))).get('tags')).toBe('a|b');
  });

  test('multipart carries files, typed objects and text as it is', async () => {
    const { sent } = await connected(PETS);
    const photo = { filename: 'a.png', content: btoa('PNG'), encoding: 'base64', mediaType: 'image/png' };
    const request = await sent('addPhoto', {
      id: '1',
      body: { photo, caption: 'a\nb', toy: { kind: 'ball', size: 1 } },
    });
    const form = await formOf(request);
    expect([form.get('photo').name, form.get('photo').type, await form.get('photo').text()]).toEqual([
      'a.png',
      'image/png',
      'PNG',
    ]);
    expect(form.get('caption')).toBe('a\nb');
    expect(request.body).toContain('name="toy"\r\nContent-Type: application/json\r\n\r\n{"kind":"ball","size":1}');
  });

  test.each([
    ['text/csv', 'a,b'],
    ['application/octet-stream', { filename: 'a', content: 'a,b', encoding: 'text' }],
  ])('%s is sent bare', async (type, body) => {
    const { sent } = await connected(withBody({ [type]: {} }));
    expect(await sent('post', { body })).toMatchObject({ body: 'a,b', headers: { 'content-type': type } });
  });
});

test.each([
  [
    answer('application/json', '[{"id":1,"chip":"x","young":[{"chip":"y","extra":null}]}]'),
    [{ id: 1, young: [{ extra: null }] }],
  ],
  [answer('text/csv', Buffer.from('café', 'latin1')), 'café'],
  [answer('application/json', '', {}, 204), { status: 204 }],
  [answer('image/png', Buffer.of(0x89, 0)), { type: 'image', url: 'data:image/png;base64,iQA=' }],
])('an answer is JSON without writeOnly fields, text, a status or an attachment: %#', async (handler, value) => {
  expect((await (await connected(PETS, {}, handler)).call('listPets')).value).toEqual(value);
});

test('a key that is named for a scheme goes only to operations that ask for it', async () => {
  const components = { securitySchemes: { Admin: { type: 'apiKey', in: 'header', name: 'x-admin' } } };
  const paths = { '/': { get: { operationId: 'open' }, put: { operationId: 'shut', security: [{ Admin: [] }] } } };
  process.env.DESK_ADMIN_KEY = 'admin-key-1';
  const { sent } = await connected(described(paths, { components }), { keys: { Admin: { env: 'DESK_ADMIN_KEY' } } });
  expect((await sent('open')).headers).not.toHaveProperty('x-admin');
  expect((await sent('shut')).headers).toHaveProperty('x-admin');
});
