import { Body, DefaultValuePipe, Injectable, SetMetadata, UseGuards, applyDecorators } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { map } from 'rxjs';
import { tool } from '../index.js';
import { ADA, BOB, RolesGuard, boot } from './fixtures/harness.js';

function Timed(): MethodDecorator {
  return (_prototype, _method, descriptor: PropertyDescriptor) => {
    const original = descriptor.value;
    descriptor.value = function (...parameters) {
      return original.apply(this, parameters);
    };
  };
}
const isAda = { canActivate: (context) => context.switchToHttp().getRequest().user.id === 'ada' };
const anyone = { canActivate: () => true };
const AdminOnly = () => applyDecorators(SetMetadata('roles', ['admin']));
const roles = { provide: APP_GUARD, useClass: RolesGuard };

@Injectable()
export class Below {
  @Timed() @UseGuards(isAda) @tool('t') guarded() {}
  @Timed() @tool('t') @AdminOnly() marked() {}
  @tool('t') @Timed() @UseGuards(isAda) under() {}
  @UseGuards(isAda) @tool('t') @Timed() unharmed() {}
}

@Injectable()
export class Between {
  @tool('t') @UseGuards(anyone) @Timed() @UseGuards(isAda) @Timed() act() {}
}

@Injectable()
export class MarkedBetween {
  @tool('t') @Timed() @AdminOnly() @Timed() act() {}
}

describe('a decorator that replaces the method', () => {
  test.each(['guarded', 'marked', 'under', 'unharmed'])('does not lose what is below it: %s', async (name) => {
    const { call } = await boot({ providers: [Below, roles] });
    expect((await call(Below, name, {}, { user: BOB })).error.code).toBe('forbidden');
    expect((await call(Below, name, {}, { user: ADA })).ok).toBe(true);
  });

  test.each([Between, MarkedBetween])('fails the boot where that is out of reach (%#)', async (toolset) => {
    await expect(boot({ providers: [toolset] })).rejects.toMatchObject({ code: 'guard_lost' });
  });
});

const row = { id: 1, name: 'Ada', hash: 'secret' };
const user = { id: 1, name: 'Ada' };

@Injectable()
export class Users {
  @tool('t') one(): { id: number; name: string } {
    return row;
  }
  @tool('t') all(): { id: number; name: string }[] {
    return [row];
  }
  @tool('t', { needsApproval: ({ amount }) => amount > 50 })
  pay(@Body('amount', new DefaultValuePipe(9000)) amount?: number) {
    return amount;
  }
}

test('the return type holds, also inside the envelope of an interceptor', async () => {
  const { app, call } = await boot({ providers: [Users] });
  const shown = async (name) => JSON.parse((await call(Users, name)).text);
  expect([await shown('one'), await shown('all')]).toEqual([user, [user]]);
  app.useGlobalInterceptors({ intercept: (_, next) => next.handle().pipe(map((data) => ({ data, meta: { v: 1 } }))) });
  expect([await shown('one'), await shown('all')]).toEqual([user, [user]].map((data) => ({ data, meta: { v: 1 } })));
});

test('an interceptor that renames fields or makes text of a result gets only what may leave', async () => {
  const { app, call } = await boot({ providers: [Users] });
  const shout = (value) => ({ id: value.id, ALL: JSON.stringify(value) });
  app.useGlobalInterceptors({ intercept: (_, next) => next.handle().pipe(map(shout)) });
  expect(JSON.parse((await call(Users, 'one')).text)).toEqual(shout(user));
});

test('a pipe cannot change a value that was judged for approval', async () => {
  const { call } = await boot({ providers: [Users] });
  expect((await call(Users, 'pay', {})).error.code).toBe('arguments_changed');
  expect((await call(Users, 'pay', { amount: 5 })).value).toBe(5);
});
