import {
  Body,
  ClassSerializerInterceptor,
  Controller,
  Delete,
  Get,
  Module,
  Param,
  Post,
  Query,
  Req,
  Res,
  SerializeOptions,
  Sse,
  StreamableFile,
  UploadedFile,
  UseInterceptors,
  ValidationPipe,
  Version,
  VersioningType,
} from '@nestjs/common';
import { ExpressAdapter } from '@nestjs/platform-express';
import { Exclude, Expose, Transform } from 'class-transformer';
import fc from 'fast-check';
import { map } from 'rxjs';
import { extractTools, instructionsFor, tool, toolset, ToolContext } from '../index.js';
import { PLATFORMS, boot, deferred } from './fixtures/harness.js';
import { NotesController, ShopModule, UsersController, configure, effects } from './fixtures/shop.js';
import { ToolwrightModule, getAgentToken, getToolContext, routeTools } from './index.js';

const as = (token?: string) => ({ headers: token ? { 'x-token': token } : {}, ip: '127.0.0.1' });
const shop = (platform) => boot({ imports: [ShopModule] }, { platform, configure });
const [U, N] = [UsersController, NotesController];

/** A tool call, and the request that it stands for. */
const PAIRS: [any, string, object, string, object?][] = [
  [U, 'findAll', {}, 'GET /v1/users'],
  [
    U,
    'findAll',
    { query: { page: 2, tags: ['a', 'b&c'] }, limit: 9 },
    'GET /v1/users?page=2&tags=a&tags=b%26c&limit=9',
  ],
  [
    U,
    'findAll',
    { query: { fields: ['a', 'b'], filter: { role: 'x' } } },
    'GET /v1/users?fields=a,b&filter={"role":"x"}',
  ],
  [U, 'record', { id: 7 }, 'GET /v1/users/7/record'],
  [U, 'record', { id: '8' }, 'GET /v1/users/8/record'],
  [U, 'named', { name: '7/record', q: 'é' }, 'GET /v1/users/7%2Frecord?q=é'],
  [U, 'named', { name: '007' }, 'GET /v1/users/007'],
  [U, 'update', { id: '1', dto: { role: 'admin' } }, 'PATCH /v1/users/1', { role: 'admin' }],
  [
    U,
    'update',
    { id: '1', dto: { name: 'Al', benchmark: null } },
    'PATCH /v1/users/1',
    { name: 'Al', benchmark: null },
  ],
  [U, 'remove', { id: 3 }, 'DELETE /v1/users/3'],
  [U, 'who', { note: 'hi' }, 'POST /v2/users/who', { note: 'hi' }],
  [U, 'who', { alias: 'x' }, 'POST /v2/users/who/x', {}],
  [N, 'tags', { tenantId: 'bob' }, 'GET /v1/tenants/bob/notes/tags'],
  ...[
    { text: 'hello', ownerId: 'eve' },
    { text: 'no' },
    { text: 'hello', id: 1 },
    { text: 'long' },
    { text: 'mine' },
  ].map((note): any => [N, 'create', { tenantId: 'bob', note }, 'POST /v1/tenants/bob/notes', note]),
  [N, 'create', { tenantId: 'ada', note: { text: 'hello' } }, 'POST /v1/tenants/ada/notes', { text: 'hello' }],
];

describe.each(PLATFORMS)('a route on %s', (platform) => {
  beforeEach(() => void effects.splice(0));

  test.each(['ada', 'bob', undefined])('answers and acts alike as a tool and over HTTP, for %s', async (token) => {
    const { service, url } = await shop(platform);
    const statuses = new Set();
    for (const [controller, name, args, line, body] of PAIRS) {
      const [method, path] = line.split(' ');
      const headers = { ...as(token).headers, ...(body && { 'content-type': 'application/json' }) } as any;
      const response = await fetch(`${url}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      const answer = text ? JSON.parse(text) : undefined;
      const expected = {
        line,
        effects: effects.splice(0),
        ...(response.ok ? { answer } : { status: response.status }),
      };
      statuses.add(response.status);

      const result: any = await service
        .tools(controller)
        .call(name, args, { ...service.callOptions(as(token)), approve: () => true });
      const outcome = result.ok ? { answer: result.value } : { status: result.error.status ?? result.text };
      expect({ line, effects: effects.splice(0), ...outcome }).toEqual(expected);
      if (!result.ok) expect(result.text).toContain([answer.message].flat().join('; '));
    }
    expect([...statuses].length).toBeGreaterThanOrEqual(token ? 7 : 1);
  });

  test('a path value stays text, and reaches no other route', async () => {
    const { call } = await shop(platform);
    for (const name of ['me', '', '.', '..', '\ud800'])
      expect((await call(U, 'named', { name }, as('ada'))).ok).toBe(false);
    expect(effects).toEqual([]);
    const texts = fc.string({
      unit: fc.constantFrom(...'/.?#%;&=+ \\:*aé😀\r\n', '%2F', '..'),
      minLength: 3,
      maxLength: 8,
    });
    const echoes = async (name) =>
      expect((await call(U, 'named', { name, q: name }, as('bob'))).value).toEqual({ name, q: name });
    await fc.assert(fc.asyncProperty(texts, echoes), { seed: 1, numRuns: 60 });
  });

  test('nobody is asked about a call that the guards refuse, and asking runs nothing', async () => {
    const { service } = await shop(platform);
    const asked: unknown[] = [];
    const approve = (pending) => void asked.push(pending.arguments);
    const remove = (token, more = {}): any =>
      service.tools(U).call('remove', { id: 3 }, { ...service.callOptions(as(token)), approve, ...more });
    for (const token of ['bob', undefined]) expect((await remove(token)).error.code).toBe('forbidden');
    expect(asked).toEqual([]);
    expect((await remove('ada')).pending).toBeDefined();
    expect(asked).toEqual([{ id: 3 }]);
    const dry = (token) =>
      service
        .tools(U)
        .call('update', { id: '1', dto: { role: 'x' } }, { ...service.callOptions(as(token)), dryRun: true });
    expect([(await dry('ada')).ok, (await dry('bob')).ok]).toEqual([true, false]);
    expect(effects).toEqual([]);
  });

  test('the return type and omit hold inside an envelope', async () => {
    const { call } = await shop(platform);
    const shown = async (name) => JSON.parse((await call(N, name, { tenantId: 'bob' }, as('bob'))).text);
    expect(await shown('findAll')).toEqual({ data: [{ tenant: 'bob' }], meta: { v: 1 } });
    expect(await shown('tags')).toEqual({ data: ['a'], meta: { v: 1 } });
  });

  test('a run takes the credentials and address of its request, and a job names its user', async () => {
    @Controller('chat')
    class Chat {
      @Post() async ask(@Req() request: any) {
        return (await app.get(getAgentToken('a')).run('who {}', { request })).output;
      }
    }
    const imports = [ShopModule, ToolwrightModule.forFeature({ name: 'a', tools: [U, N] })];
    const { app, url, call, service } = await boot({ imports, controllers: [Chat] }, { platform, configure });
    const headers = { 'x-token': 'bob', 'content-type': 'application/json', 'if-none-match': '*' };
    const response = await fetch(`${url}/api/v1/chat`, { method: 'POST', headers, body: '{"note":"of the chat"}' });
    const user = { id: 'bob', role: 'user' };
    expect(JSON.parse(await response.text())).toEqual({
      line: 'POST /api/v2/users/who',
      token: 'bob',
      ip: '127.0.0.1',
      user,
    });
    expect((await call(U, 'who', {}, { user })).value.user).toEqual(user);
    expect(service.tools().tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['users_findAll', 'notes_findAll', 'who']),
    );
  });

  test('a call that is cancelled while a guard decides never reaches its handler', async () => {
    const [entered, decide] = [deferred(), deferred<boolean>()];
    const slow = { canActivate: () => (entered.resolve(), decide.promise) };
    const { service } = await boot(
      { imports: [ShopModule] },
      { platform, configure: (app) => (configure(app), app.useGlobalGuards(slow)) },
    );
    const controller = new AbortController();
    const result = service.tools(U).call('who', {}, { request: as('ada'), signal: controller.signal });
    await entered.promise;
    controller.abort();
    expect((await result).ok).toBe(false);
    decide.resolve(true);
    await new Promise((resolve) => setImmediate(resolve));
    expect(effects).toEqual([]);
  });

  test('optional, wildcard and adjacent path values arrive as they were given', async () => {
    const [optional, wildcard] = platform === 'express' ? ['page{/:n}', 'file/*path'] : ['page/:n?', 'file/*'];
    @Controller()
    class Paths {
      @tool('t') @Get(optional) page(@Param('n') n?: string) {
        return { n };
      }
      @tool('t') @Get(wildcard) file(@Req() request: any) {
        return request.url;
      }
      @tool('t') @Get('trip/:from-:to') trip(@Param() params: { from: string; to: string }) {
        return { ...params };
      }
    }
    const { call } = await boot({ controllers: [Paths] }, { platform });
    const outcome = (name, args) => call(Paths, name, args).then((it) => it.value ?? it.error.code);
    expect([await outcome('page', {}), await outcome('page', { n: '2' })]).toEqual([{}, { n: '2' }]);
    expect(await outcome('file', { path: 'a/b c' })).toBe('/file/a/b%20c');
    expect(await outcome('file', { path: 'a/../b' })).toBe('invalid_arguments');
    expect(await outcome('trip', { from: 'a', to: 'b' })).toEqual({ from: 'a', to: 'b' });
    expect(await outcome('trip', { from: 'a', to: 'b-c' })).toBe('invalid_arguments');
  });

  test('a version is chosen by header, and enhancers can tell a tool call', async () => {
    @Controller('v')
    class Versions {
      @Get() @Version('1') old() {
        return 'old';
      }
      @tool('t') @Get() @Version('2') current() {
        return 'current';
      }
    }
    const seen: unknown[] = [];
    const configure = (app) => {
      app.enableVersioning({ type: VersioningType.HEADER, header: 'X-Version' });
      app.useGlobalGuards({ canActivate: (context) => !!seen.push(getToolContext(context)?.toolName) });
    };
    const { call } = await boot({ controllers: [Versions] }, { platform, configure });
    expect((await call(Versions, 'current', {}, { headers: { 'x-version': '1' } })).value).toBe('current');
    expect(seen).toEqual(['current']);
  });
});

test('the model is shown what a client sends, and a GET is read-only', async () => {
  const tools = (await shop(undefined)).service.tools(U);
  const keys = (name) => Object.keys(tools.get(name)!.inputSchema.properties!);
  expect(['record', 'named', 'update', 'who'].map(keys)).toEqual([
    ['id'],
    ['name', 'q'],
    ['id', 'dto'],
    ['alias', 'note'],
  ]);
  expect(tools.tools.filter(({ readOnly }) => readOnly).map(({ name }) => name)).toEqual([
    'findAll',
    'record',
    'named',
  ]);
});

describe('what leaves a route whose interceptor reshapes its result', () => {
  const row = { id: 1, fullName: 'Ada', passwordHash: 'secret', boss: { id: 2, fullName: 'Bo', passwordHash: 's' } };
  const shown = { id: 1, fullName: 'Ada' };

  @Controller()
  class Staff {
    @tool('t') @Get('one') one(): { id: number; fullName: string } {
      return row;
    }
    @tool('t') @Get('page') page(): { data: { id: number; fullName: string }[]; total: number } {
      return { data: [row], total: 1 };
    }
    @tool('t', { omit: ['passwordHash', 'boss'] }) @Get('any') untyped(): any {
      return row;
    }
    @tool('t') @Get('note') note(): { message: string } {
      return { message: 'Sent' };
    }
  }
  const snake = ({ fullName, passwordHash, ...rest }) => ({
    ...rest,
    full_name: fullName,
    password_hash: passwordHash,
  });

  test.each<[string, (value: any) => unknown, unknown]>([
    ['one', (it) => it, shown],
    ['one', (it) => ({ ...it, ok: true }), { ...shown, ok: true }],
    ['one', snake, { id: 1, full_name: 'Ada' }],
    ['page', (data) => ({ data }), { data: { data: [shown], total: 1 } }],
    ['page', ({ data, total }) => ({ rows: data, meta: { total } }), { rows: [shown], meta: { total: 1 } }],
    ['untyped', (data) => ({ data }), { data: shown }],
    ['note', (data) => ({ message: 'OK', data }), { message: 'OK', data: { message: 'Sent' } }],
  ])('%s, %#', async (name, reshape, expected) => {
    const configure = (app) => app.useGlobalInterceptors({ intercept: (_, next) => next.handle().pipe(map(reshape)) });
    const result = await (await boot({ controllers: [Staff] }, { configure })).call(Staff, name);
    expect(JSON.parse(result.text)).toEqual(expected);
    expect(result.value).toEqual(reshape(new Staff()[name]()));
  });
});

test('a field that is exposed to a group leaves the routes that serialise for that group', async () => {
  class Member {
    id = 1;
    @Expose({ groups: ['me', 'admin'] }) email: string = 'ada@example.com';
    @Expose({ groups: ['payroll'] }) salary: number = 5;
    @Exclude() hash: string = 'secret';
  }
  @Controller()
  @UseInterceptors(ClassSerializerInterceptor)
  @SerializeOptions({ groups: ['payroll'] })
  class Members {
    @tool('t') @Get('page') @SerializeOptions({ groups: ['admin'] }) page(): { rows: Member[] } {
      return { rows: [new Member()] };
    }
    @tool('t') @Get('pay') pay(): Member {
      return new Member();
    }
    @tool('t') @Get('open') @SerializeOptions({}) open(): Member {
      return new Member();
    }
    @tool('t', { omit: ['email'] }) @Get('me') @SerializeOptions({ groups: ['me'] }) me(): Member {
      return new Member();
    }
  }
  const { call } = await boot({ controllers: [Members] });
  const shown = async (name) => JSON.parse((await call(Members, name)).text);
  expect(await shown('page')).toEqual({ rows: [{ id: 1, email: 'ada@example.com' }] });
  expect(await shown('pay')).toEqual({ id: 1, salary: 5 });
  expect([await shown('open'), await shown('me')]).toEqual([{ id: 1 }, { id: 1 }]);
});

test.each([true, false])('%s in a query is spelled as its transform reads it', async (flag) => {
  class Flags {
    @Transform(({ value }) => value === 'true') word!: boolean;
    @Transform(({ value }) => value === '1') digit!: boolean;
    @Transform(({ value }) => value !== 'no') answer!: boolean;
  }
  @Controller()
  class Flagged {
    @tool('t') @Get() read(@Query(new ValidationPipe({ transform: true })) flags: Flags) {
      return { ...flags };
    }
  }
  const { call } = await boot({ controllers: [Flagged] });
  const flags = { word: flag, digit: flag, answer: flag };
  expect((await call(Flagged, 'read', flags)).value).toEqual(flags);
});

test.each(PLATFORMS)('a query is written for the parser that %s has, and inject fills its place', async (platform) => {
  @Controller()
  class Search {
    @tool('t', { inject: { owner: (ctx) => ctx.context.user.id } })
    @Get()
    find(@Query() query: { ids?: string[]; where?: { name: string } }, @Query('owner_id') owner: string) {
      return { ...query, owner };
    }
  }
  const fastify = {
    routerOptions: {
      querystringParser: new ExpressAdapter().getInstance().set('query parser', 'extended').get('query parser fn'),
    },
  };
  const configure = (app) => platform === 'express' && app.set('query parser', 'extended');
  const { call } = await boot({ controllers: [Search] }, { platform, fastify, configure });
  const query = { ids: ['1'], where: { name: 'a' } };
  expect((await call(Search, 'find', query, { user: { id: 'ada' } })).value).toEqual({
    ...query,
    owner_id: 'ada',
    owner: 'ada',
  });
});

test('a write is not sent without the empty list that it was given', async () => {
  @Controller()
  class Purge {
    @tool('t')
    @Delete()
    purge(@Query('ids') ids?: string[]) {
      return ids ?? 'everything';
    }
  }
  const { call } = await boot({ controllers: [Purge] }, { platform: 'express' });
  expect((await call(Purge, 'purge', { ids: [] }, {})).error.code).toBe('invalid_arguments');
  expect((await call(Purge, 'purge', { ids: ['a', 'b'] }, {})).value).toEqual(['a', 'b']);
});

test('a body with a Standard Schema is shown as that schema reads it', async () => {
  const input = { type: 'object', properties: { day: { type: 'string' } }, required: ['day'] };
  class Booking {
    static schema = { '~standard': { vendor: 'own', jsonSchema: { input: () => input } } };
    day!: number;
  }
  const parsing = { transform: ({ day }) => ({ day: Number(day) }) };
  @Controller()
  class Bookings {
    @tool('t') @Post() book(@Body(parsing) booking: Booking) {
      return booking;
    }
  }
  const { call, service } = await boot({ controllers: [Bookings] });
  expect(service.tools(Bookings).get('book')!.inputSchema).toMatchObject(input);
  expect((await call(Bookings, 'book', { day: '3' })).value).toEqual({ day: 3 });
});

test('guidance is for callers whom the route lets in', async () => {
  @toolset({ instructions: 'Be kind.' })
  @Controller('pets')
  class Pets {
    @tool('t') @Post(':id') feed(@Param('id') id: string) {
      effects.push(id);
    }
  }
  const { service } = await boot({ imports: [ShopModule], controllers: [Pets] }, { configure });
  const read = (token?: string) => instructionsFor(service.tools(Pets), new ToolContext(), { request: as(token) });
  effects.splice(0);
  expect([await read('bob'), await read(), effects]).toEqual([expect.stringContaining('Be kind.'), '', []]);
});

/** What `@ApiOperation` and `@ApiQuery` record; @nestjs/swagger itself is slow to load. */
const swagger =
  (key: string, value: object) =>
  (_: object, __: string, { value: method }: PropertyDescriptor) =>
    Reflect.defineMetadata(`swagger/${key}`, value, method);

describe('an allow-list', () => {
  @Controller('books')
  class Books {
    @Get()
    @swagger('apiOperation', { summary: 'Find books.' })
    @swagger('apiParameters', [{ in: 'query', name: 'by', description: 'The author.', required: false }])
    find(@Query('by') by: string) {
      return { by };
    }
    @Post() burn() {}
  }

  test('exposes the handlers that it names, there and nowhere else', async () => {
    const { service } = await boot({ imports: [ShopModule], controllers: [Books] }, { configure });
    const tools = service.tools(routeTools(Books, { find: true }), routeTools(UsersController, { me: 'Who am I?' }));
    expect(tools.tools.map(({ name, description }) => [name, description])).toEqual([
      ['find', 'Find books.'],
      ['me', 'Who am I?'],
    ]);
    expect(tools.get('find')!.inputSchema.properties).toEqual({ by: { type: 'string', description: 'The author.' } });
    expect((await tools.call('me', {}, { request: as('bob') })).text).toBe('{"id":"bob","role":"user"}');
    expect(service.tools().get('me')).toBeUndefined();
    expect(() => service.tools(Books)).toThrow('has no tools');
    expect(() => routeTools(Books, { lend: true } as any)).toThrow('no method named "lend"');
  });
});

describe('what cannot be faithful fails the boot', () => {
  @Controller()
  class Unfit {
    @Post('a') upload(@UploadedFile() _file: object) {}
    @Get('b') raw(@Res() _response: object) {}
    @Sse('c') events() {}
    @Get('d') async download() {
      return new StreamableFile(Buffer.from(''));
    }
  }

  test.each([
    [routeTools(Unfit, { upload: 't' }), 'takes an upload'],
    [routeTools(Unfit, { raw: 't' }), 'writes its own response'],
    [routeTools(Unfit, { events: 't' }), 'streams events'],
    [routeTools(Unfit, { download: 't' }), 'returns a stream'],
  ])('%#', async (source, reason) => {
    const imports = [ToolwrightModule.forFeature({ name: 'a', tools: [source] })];
    await expect(boot({ imports, controllers: [Unfit] })).rejects.toThrow(reason);
  });

  test('a handler that was extracted by hand', async () => {
    @Controller()
    class Plain {
      @tool('t') @Get() read() {}
    }
    @Module({
      controllers: [Plain],
      imports: [ToolwrightModule.forFeature({ name: 'a', tools: [extractTools(new Plain())] })],
    })
    class App {}
    await expect(boot({ imports: [App] })).rejects.toMatchObject({ code: 'unsupported_route' });
  });
});
