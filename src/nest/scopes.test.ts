import { EventEmitter, once } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { Controller, Get, Inject, Injectable, Query, Req, Scope, UseGuards, UseInterceptors } from '@nestjs/common';
import { ContextIdFactory, REQUEST } from '@nestjs/core';
import { Observable } from 'rxjs';
import { Agent, ToolContext, tool } from '../index.js';
import { ADA, BOB, PLATFORMS, boot, deferred } from './fixtures/harness.js';
import { InjectAgent, ToolwrightModule, ToolwrightService } from './index.js';

const USERS = 200;

const signIn = {
  canActivate(context: any) {
    const request = context.switchToHttp().getRequest();
    request.user = { id: request.headers['x-user'] };
    return true;
  },
};

@Injectable({ scope: Scope.REQUEST })
class Basket {
  items: string[] = [];
}

@Injectable()
class Gate {
  private waiting = 0;
  private readonly all = deferred();

  /** Opens when every user's call is inside its tool at once. */
  pass() {
    if (++this.waiting === USERS) this.all.resolve();
    return this.all.promise;
  }
}

@Injectable({ scope: Scope.REQUEST })
class ProfileTools {
  constructor(
    @Inject(REQUEST) private readonly request: any,
    private readonly basket: Basket,
    private readonly gate: Gate,
  ) {}

  @tool('Everything known of the caller.')
  async profile(ctx: ToolContext<any>) {
    this.basket.items.push(this.request.user.id);
    await this.gate.pass();
    return [this.request.user.id, ctx.context.user.id, ...this.basket.items].join();
  }

  @tool('The caller, signed in by this tool’s own guard.')
  @UseGuards(signIn)
  me(ctx: ToolContext<any>) {
    return [this.request.user.id, ctx.context.user.id].join();
  }

  @tool('The basket.')
  items() {
    return this.basket.items.join();
  }
}

@Controller()
class Chat {
  constructor(@InjectAgent('a') private readonly agent: Agent) {}

  @Get('chat')
  @UseGuards(signIn)
  async chat(@Query('q') q: string, @Req() request: object) {
    return (await this.agent.run(q, { request })).output;
  }

  @Get('open')
  async open(@Req() request: object) {
    return (await this.agent.run('me', { request })).output;
  }
}

@Controller()
class Shop {
  constructor(
    @InjectAgent('a') private readonly agent: Agent,
    private readonly basket: Basket,
  ) {}

  @Get('shop')
  async shop(@Req() request: object) {
    this.basket.items.push('from the controller');
    return (await this.agent.run('items', { request })).output;
  }
}

const metadata = {
  imports: [ToolwrightModule.forFeature({ name: 'a', tools: [ProfileTools] })],
  providers: [ProfileTools, Basket, Gate],
  controllers: [Chat, Shop],
};
const get = async (url: string, user = '') => (await fetch(url, { headers: { 'x-user': user } })).text();

describe.each(PLATFORMS)('on %s', (platform) => {
  test(`${USERS} interleaved users each see only their own request`, async () => {
    const { url } = await boot(metadata, { platform });
    const users = Array.from({ length: USERS }, (_, index) => `u${index}`);
    const answers = await Promise.all(users.map((user) => get(`${url}/chat?q=profile`, user)));
    expect(answers).toEqual(users.map((user) => `${user},${user},${user}`));
  });

  test('a toolset shares the controller’s request-scoped providers, and sees whom its own guard signed in', async () => {
    const { url } = await boot(metadata, { platform });
    expect(await get(`${url}/shop`)).toBe('from the controller');
    expect(await get(`${url}/open`, 'ada')).toBe('ada,ada');
  });
});

test('a run that is woken by someone else’s request does not become theirs', async () => {
  const bus = new EventEmitter();
  @Controller()
  class Publisher {
    @Get()
    @UseGuards(signIn)
    async publish() {
      bus.emit('job');
      await once(bus, 'finished');
    }
  }
  const { url, service } = await boot({ ...metadata, controllers: [Publisher] }, { platform: 'express' });
  const answer = deferred<unknown>();
  bus.on('job', async () => {
    answer.resolve((await service.agent('a').run('items')).output);
    bus.emit('finished');
  });
  await get(url, 'ada');
  expect(await answer.promise).toMatch('needs a signed-in caller');
});

test('a run inside a tool has the tool’s caller, but one that a worker starts afterwards has none', async () => {
  const wake = deferred();
  @Injectable()
  class Jobs {
    later?: Promise<string>;
    constructor(@InjectAgent('a') private readonly agent: Agent) {}

    @tool('Start a worker.')
    start(parent: ToolContext) {
      const job = async (options?) => (await this.agent.run('items', options)).output;
      this.later = wake.promise.then(() => job());
      return job({ parent });
    }
  }
  const { app, call } = await boot({ ...metadata, providers: [...metadata.providers, Jobs] });
  expect((await call(Jobs, 'start', {}, { user: ADA })).text).not.toMatch('Error');
  wake.resolve();
  expect(await app.get(Jobs).later).toMatch('needs a signed-in caller');
});

test('a call that an interceptor releases from inside another user’s call keeps its own caller', async () => {
  const held: (() => void)[] = [];
  const inPairs = {
    intercept: (_: any, next: any) =>
      new Observable((subscriber) => {
        if (held.push(() => next.handle().subscribe(subscriber)) === 2) held.forEach((release) => release());
      }),
  };
  @Injectable({ scope: Scope.REQUEST })
  class Paired {
    constructor(
      @Inject(REQUEST) private readonly request: any,
      private readonly toolwright: ToolwrightService,
    ) {}

    @tool('Ask in pairs.')
    @UseInterceptors(inPairs)
    async outer(parent: ToolContext) {
      return [this.request.user.id, (await this.toolwright.tools(Paired).call('inner', {}, { parent })).text].join();
    }

    @tool('Who asks.')
    inner() {
      return this.request.user.id;
    }
  }
  const { call } = await boot({ providers: [Paired] });
  const results = await Promise.all([ADA, BOB].map((user) => call(Paired, 'outer', {}, { user })));
  expect(results.map(({ text }) => text)).toEqual(['ada,ada', 'bob,bob']);
});

describe.each([Scope.TRANSIENT, Scope.REQUEST])('scope %d', (scope) => {
  @Injectable({ scope })
  class Counter {
    private count = 0;

    @tool('Count.', { concurrent: true })
    async next() {
      await tick();
      return ++this.count;
    }
  }

  test('one instance serves a request’s calls, however they overlap', async () => {
    const { call } = await boot({ providers: [Counter] });
    const [ada, bob] = [{ user: ADA }, { user: BOB }];
    const results = await Promise.all([ada, bob, ada].map((request) => call(Counter, 'next', {}, request)));
    expect(results.map(({ value }) => value)).toEqual([1, 1, 2]);
  });

  test('with no caller, only a transient toolset runs, afresh each time', async () => {
    const { call } = await boot({ providers: [Counter] });
    const expected = scope === Scope.TRANSIENT ? { value: 1 } : { error: { code: 'no_caller' } };
    expect([await call(Counter, 'next'), await call(Counter, 'next')]).toMatchObject([expected, expected]);
  });
});

test('a durable toolset is shared by a tenant, and sees the payload alone', async () => {
  @Injectable({ scope: Scope.REQUEST, durable: true })
  class TenantTools {
    private calls = 0;
    constructor(@Inject(REQUEST) private readonly payload: any) {}

    @tool('The tenant.')
    tenant() {
      return { ...this.payload, calls: ++this.calls };
    }
  }
  const trees = { a: ContextIdFactory.create(), b: ContextIdFactory.create() };
  ContextIdFactory.apply({
    attach: (contextId, { tenant }: any) => ({
      resolve: ({ isTreeDurable }) => (isTreeDurable ? trees[tenant as 'a'] : contextId),
      payload: { tenant },
    }),
  });
  try {
    const { call } = await boot({ providers: [TenantTools] });
    const values = [];
    for (const tenant of 'aba') values.push((await call(TenantTools, 'tenant', {}, { tenant, user: ADA })).value);
    expect(values).toEqual([
      { tenant: 'a', calls: 1 },
      { tenant: 'b', calls: 1 },
      { tenant: 'a', calls: 2 },
    ]);
  } finally {
    ContextIdFactory.apply(undefined as any);
  }
});
