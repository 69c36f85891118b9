import { once } from 'node:events';
import {
  BadRequestException,
  Body,
  Catch,
  HttpException,
  Inject,
  Injectable,
  InternalServerErrorException,
  Module,
  NotFoundException,
  RequestTimeoutException,
  Scope,
  UnauthorizedException,
  UseFilters,
  UseGuards,
  UseInterceptors,
  UsePipes,
  ValidationPipe,
} from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR, APP_PIPE, BaseExceptionFilter, REQUEST } from '@nestjs/core';
import { Transform } from 'class-transformer';
import { IsInt, Max } from 'class-validator';
import fc from 'fast-check';
import { catchError, finalize, map, of, retry, throwError, timeout } from 'rxjs';
import { ToolContext, ToolError, createFunctionTool, tool } from '../index.js';
import { ADA, BOB, PLATFORMS, Roles, RolesGuard, boot, deferred, logged } from './fixtures/harness.js';
import { ToolwrightModule, getToolContext } from './index.js';

const MASKED = 'Error: The tool failed with an internal error.';
const seen: any[] = [];
beforeEach(() => void (seen.length = 0));

const spy = {
  canActivate(context: any) {
    const request = context.switchToHttp().getRequest();
    seen.push({ request, type: context.getType(), toolset: context.getClass(), handler: context.getHandler() });
    request.loaded ??= request.params.id;
    return true;
  },
};

@Injectable()
@UseGuards(RolesGuard)
class AccountTools {
  closed = 0;

  @tool('Read an account.')
  @UseGuards(spy)
  read(id: string, user?: string, headers?: Record<string, string>) {
    return [id, user, headers];
  }

  @tool('Close an account.', { needsApproval: true })
  @Roles('admin')
  close() {
    return ++this.closed;
  }
}

describe('guards', () => {
  test('a guard sees the caller, with the arguments as params and body, and the model can forge nothing else', async () => {
    const { call } = await boot({ providers: [AccountTools] });
    const request = { user: BOB, headers: { 'x-a': '1' }, params: { id: 'route' }, body: 'chat', method: 'GET' };
    const before = structuredClone(request);
    const args = fc.record(
      { id: fc.string(), user: fc.string(), headers: fc.constant({ 'x-a': 'forged' }) },
      { noNullPrototype: true },
    );
    const property = fc.asyncProperty(args, async (given) => {
      await call(AccountTools, 'read', given, request);
      const { request: shown, ...rest } = seen.pop();
      expect([shown.user, shown.headers, shown.method]).toEqual([BOB, { 'x-a': '1' }, 'POST']);
      expect([shown.params, shown.body, shown.loaded]).toEqual([given, given, given.id]);
      expect(rest).toEqual({ type: 'http', toolset: AccountTools, handler: AccountTools.prototype.read });
      expect(request).toEqual(before);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('nobody is asked to approve a refused call, and a resumed run is authorised again', async () => {
    const imports = [ToolwrightModule.forFeature({ name: 'a', tools: [AccountTools] })];
    const { app, service } = await boot({ imports, providers: [AccountTools] });
    const agent = service.agent('a');
    expect(await agent.run('close', { request: { user: BOB } })).toMatchObject({
      status: 'completed',
      output: 'Error: You are not allowed to make this call to close.',
    });

    const { state, pending } = await agent.run('close', { request: { user: ADA } });
    expect(JSON.stringify(state)).not.toMatch('admin');
    const resume = async (request?: object) =>
      (await agent.resume(state, { [pending[0]!.id]: true }, { request })).output;
    expect(await resume({ user: { ...ADA, role: 'demoted' } })).toMatch('not allowed');
    expect(await resume()).toMatch('needs a signed-in caller');
    expect(app.get(AccountTools).closed).toBe(0);
    expect(await resume({ user: ADA })).toBe('1');
  });

  test('with no caller a guarded tool is refused, even by a guard that would pass it', async () => {
    const { call } = await boot({ providers: [AccountTools] });
    expect(await call(AccountTools, 'read', { id: '1' })).toMatchObject({ ok: false, error: { code: 'no_caller' } });
    expect(seen).toEqual([]);
    expect(logged.join()).toMatch('AccountTools.read is guarded, and this call has no caller. Pass { request }');
  });

  test('global guards of every kind come first, and cover function tools', async () => {
    const noting = (name: string) => ({ canActivate: () => of(seen.push(name) > 0) });
    @Injectable({ scope: Scope.REQUEST })
    class ScopedGuard {
      constructor(@Inject(REQUEST) private readonly request: any) {}

      async canActivate() {
        seen.push('scoped');
        if (this.request.user !== ADA) throw new UnauthorizedException('Sign in again.');
        return true;
      }
    }
    const { app, call } = await boot({
      providers: [
        AccountTools,
        { provide: APP_GUARD, useValue: noting('provided') },
        { provide: APP_GUARD, useClass: ScopedGuard },
      ],
    });
    app.useGlobalGuards(noting('used'));
    expect((await call(AccountTools, 'read', { id: '1' }, { user: ADA })).ok).toBe(true);
    expect(seen).toEqual(['provided', 'used', 'scoped', expect.objectContaining({ type: 'http' })]);
    const echo = createFunctionTool((text: string) => text, { name: 'echo', description: 'Echo.' });
    expect((await call(echo, 'echo', { input: 'hi' }, { user: BOB })).text).toBe('Error: Sign in again.');
    expect((await call(echo, 'echo', { input: 'hi' }, { user: ADA })).text).toBe('hi');
  });

  describe('an override', () => {
    @Injectable()
    class LockGuard {
      constructor(@Inject('UNLOCKED') private readonly unlocked: string) {}

      canActivate(context: any) {
        return context.switchToHttp().getRequest().body.id === this.unlocked;
      }
    }
    class Base {
      @tool('Wipe.')
      @UseGuards(RolesGuard, LockGuard)
      @Roles('admin')
      wipe(id: string) {
        return `base ${id}`;
      }
    }
    @Injectable()
    class Silent extends Base {
      override wipe(id: string) {
        return `silent ${id}`;
      }
    }
    @Injectable()
    class Restated extends Base {
      @UseGuards(spy)
      @Roles('agent')
      override wipe(id: string) {
        return `restated ${id}`;
      }
    }
    const unlocked = { provide: 'UNLOCKED', useValue: 'a' };

    test('keeps guards and roles that Nest never scanned', async () => {
      const { call } = await boot({ providers: [Silent, unlocked] });
      expect((await call(Silent, 'wipe', { id: 'a' }, { user: ADA })).text).toBe('silent a');
      expect((await call(Silent, 'wipe', { id: 'b' }, { user: ADA })).error.code).toBe('forbidden');
      expect((await call(Silent, 'wipe', { id: 'a' }, { user: BOB })).error.code).toBe('forbidden');
    });

    test('adds guards and replaces roles, leaving its parent in another module as it was', async () => {
      @Module({ providers: [Base, unlocked] })
      class Parent {}
      const { call } = await boot({ imports: [Parent], providers: [Restated] });
      expect((await call(Restated, 'wipe', { id: 'a' }, { user: BOB })).text).toBe('restated a');
      expect((await call(Restated, 'wipe', { id: 'b' }, { user: BOB })).ok).toBe(false);
      expect((await call(Base, 'wipe', { id: 'a' }, { user: BOB })).ok).toBe(false);
      expect((await call(Base, 'wipe', { id: 'a' }, { user: ADA })).ok).toBe(true);
      expect(seen.map(({ handler }) => handler.name)).toEqual(['wipe']);
    });

    test('in a subclass with a class guard of its own keeps the parent’s class guard', async () => {
      @Injectable()
      @UseGuards({ canActivate: () => true })
      class Heir extends AccountTools {}
      const { call } = await boot({ providers: [Heir] });
      expect((await call(Heir, 'close', {}, { user: BOB })).error.code).toBe('forbidden');
      expect((await call(Heir, 'close', {}, { user: ADA })).error.code).toBe('approval_required');
    });

    test('that first makes a guarded method a tool keeps its guards too', async () => {
      class Service {
        @UseGuards(RolesGuard)
        @Roles('admin')
        purge() {}
      }
      @Injectable()
      class Exposed extends Service {
        @tool('Purge.')
        override purge() {}
      }
      const { call } = await boot({ providers: [Exposed] });
      expect((await call(Exposed, 'purge', {}, { user: BOB })).ok).toBe(false);
    });
  });
});

describe('interceptors and pipes', () => {
  const wrapping = (name: string) => ({
    intercept: (_: any, next: any) => next.handle().pipe(map((it) => `${name}(${it})`)),
  });
  const appending = (name: string) => ({ transform: async (value: any) => `${value}>${name}` });

  class PayDto {
    @Transform(({ value }) => value * 100)
    @IsInt()
    @Max(500, { groups: ['small'] })
    amount!: number;
  }

  @Injectable()
  @UseInterceptors(wrapping('class'))
  @UsePipes(appending('class'))
  class Layered {
    @tool('Echo.')
    @UseInterceptors(wrapping('method'))
    @UsePipes(appending('method'))
    echo(@Body('text', appending('own')) text: string) {
      return of('first', text);
    }
  }

  const release = deferred();
  const impatient = {
    intercept: (_: any, next: any) =>
      next.handle().pipe(
        timeout(1),
        catchError(() => throwError(() => new RequestTimeoutException())),
      ),
  };

  @Injectable()
  class Payments {
    @tool('Pay.')
    pay(dto: PayDto) {
      return [dto instanceof PayDto, dto.amount];
    }

    @tool('Pay slowly.')
    @UseInterceptors(impatient)
    slow() {
      return release.promise;
    }

    @tool('Count.')
    @UsePipes({ transform: () => Promise.reject(new BadRequestException(['too many', 'too late'])) })
    count(n: number) {
      return n;
    }
  }

  test('run in Nest’s order, and an Observable gives its last value', async () => {
    const globals = [
      { provide: APP_INTERCEPTOR, useValue: wrapping('global') },
      { provide: APP_PIPE, useValue: appending('global') },
    ];
    const { call } = await boot({ providers: [Layered, ...globals] });
    expect((await call(Layered, 'echo', { text: 'x' })).text).toBe('global(class(method(x>global>class>method>own)))');
  });

  test('an interceptor can tell a tool call from a route', async () => {
    const naming = { intercept: (context: any) => of(getToolContext(context)?.toolName) };
    const { call } = await boot({ providers: [Payments, { provide: APP_INTERCEPTOR, useValue: naming }] });
    expect((await call(Payments, 'pay', { amount: 1 })).text).toBe('pay');
  });

  test('a global ValidationPipe does not transform a DTO a second time', async () => {
    const pipe = new ValidationPipe({ transform: true, whitelist: true });
    const { call } = await boot({ providers: [Payments, { provide: APP_PIPE, useValue: pipe }] });
    expect((await call(Payments, 'pay', { amount: 2 })).value).toEqual([true, 200]);
  });

  test('a pipe’s refusal reaches the model', async () => {
    const { call } = await boot({ providers: [Payments] });
    expect((await call(Payments, 'count', { n: 1 })).text).toBe('Error: too many; too late');
  });

  test('an interceptor that retries does not repeat a call that has timed out', async () => {
    const ended = deferred();
    const retrying = { intercept: (_: any, next: any) => next.handle().pipe(retry(), finalize(ended.resolve)) };
    @Injectable()
    class Flaky {
      @tool('Fail once it is too late.', { timeoutMs: 1 })
      @UseInterceptors(retrying)
      async send(ctx: ToolContext) {
        seen.push('sent');
        await once(ctx.signal, 'abort');
        throw new Error('Lost');
      }
    }
    const { call } = await boot({ providers: [Flaky] });
    expect((await call(Flaky, 'send')).error.code).toBe('timeout');
    await ended.promise;
    expect(seen).toEqual(['sent']);
  });

  test('a write that an interceptor gave up on is not reported as undone', async () => {
    const { call } = await boot({ providers: [Payments] });
    expect((await call(Payments, 'slow')).text).toMatch(/Request Timeout.*may have taken effect/);
    release.resolve();
  });
});

describe('errors', () => {
  class StockError extends Error {}
  @Catch(StockError)
  class StockFilter {
    catch(error: Error, host: any) {
      host
        .switchToHttp()
        .getResponse()
        .status(409)
        .json({ message: `Out of ${error.message}` });
    }
  }
  const errors: Record<string, unknown> = {
    http: new NotFoundException('No order 7.'),
    body: new HttpException({ reason: 'quota' }, 429),
    wrapped: new InternalServerErrorException(new Error('db-7 is down')),
    tool: new ToolError('Search first.'),
    plain: new Error('db-7 is down'),
    stock: new StockError('bolts'),
  };

  @Injectable()
  class Faulty {
    @tool('Fail.')
    @UseFilters(StockFilter)
    fail(kind: string) {
      throw errors[kind];
    }

    @tool('Fail early.')
    @UseGuards({ canActivate: () => Promise.reject(errors.plain) })
    guarded() {}

    @tool('Fail in its own words.', { onError: () => 'Try tomorrow.' })
    worded() {
      throw errors.plain;
    }
  }

  test.each([
    ['http', 'Error: No order 7.', false],
    ['body', 'Error: {"reason":"quota"}', false],
    ['tool', 'Error: Search first.', false],
    ['stock', 'Error: Out of bolts', false],
    ['plain', MASKED, true],
    ['wrapped', MASKED, true],
  ])('%s: the model reads "%s", and the application gets the original', async (kind, text, isLogged) => {
    const { call } = await boot({ providers: [Faulty] });
    const result = await call(Faulty, 'fail', { kind });
    expect(result.text).toBe(text);
    expect(result.error).toBe(errors[kind]);
    expect(logged).toEqual(isLogged ? [expect.stringMatching(/Faulty\.fail failed[^]*db-7/)] : []);
  });

  test('a guard’s fault is masked and logged, and onError has the last word', async () => {
    const { call } = await boot({ providers: [Faulty] });
    expect(await call(Faulty, 'guarded', {}, {})).toMatchObject({ text: MASKED, error: { cause: errors.plain } });
    expect(logged.join()).toMatch('db-7');
    expect((await call(Faulty, 'worded')).text).toBe('Error: Try tomorrow.');
  });

  test.each(PLATFORMS)(
    'a catch-all filter that replies through %s words the error, but leaves a ToolError',
    async (platform) => {
      @Catch()
      class Everything extends BaseExceptionFilter {}
      const { call } = await boot({ providers: [Faulty, { provide: APP_FILTER, useClass: Everything }] }, { platform });
      const texts = await Promise.all(
        ['plain', 'http', 'tool', 'stock'].map(async (kind) => (await call(Faulty, 'fail', { kind })).text),
      );
      expect(texts).toEqual([
        'Error: Internal server error',
        'Error: No order 7.',
        'Error: Search first.',
        'Error: Out of bolts',
      ]);
    },
  );

  test('a filter that breaks does not expose the error', async () => {
    const broken = { catch: () => Promise.reject(new TypeError('no such method')) };
    const { call } = await boot({ providers: [Faulty, { provide: APP_FILTER, useValue: broken }] });
    expect((await call(Faulty, 'fail', { kind: 'plain' })).text).toBe(MASKED);
    expect(logged).toEqual([expect.stringMatching('no such method'), expect.stringMatching('db-7')]);
  });
});
