import { Inject, Injectable, Scope, UseGuards, UseInterceptors } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { tool } from '../index.js';
import { ADA, boot, logged } from './fixtures/harness.js';

const writing = (write: (request: any) => unknown) => ({
  canActivate: (context) => (write(context.switchToHttp().getRequest()), true),
  intercept: (context, next) => (write(context.switchToHttp().getRequest()), next.handle()),
});
const owning = writing((request) => (request.body.ownerId = request.user.id));
const inTenant = writing((request) => (request.tenantId = request.body.org));
const small = { canActivate: (context) => context.switchToHttp().getRequest().body.amount < 10 };

@Injectable()
export class Notes {
  @tool('t') @UseInterceptors(owning) intercepted(note: { text: string; ownerId?: string }) {
    return note;
  }
  @tool('t') @UseGuards(owning) guarded(note: { text: string; ownerId?: string }) {
    return note;
  }
  @tool('t') @UseInterceptors(writing(({ body }) => (body.note.ownerId = 'ada'))) nested(
    id: number,
    note: { ownerId?: string },
  ) {
    return { id, ...note };
  }
  @tool('t') @UseInterceptors(owning) unconcerned(text: string) {
    return text;
  }
  @tool('t') @UseInterceptors(owning) undeclared(note: { text: string }) {
    return note;
  }
  @tool('t', { needsApproval: true }) @UseInterceptors(owning) approved(note: { ownerId?: string }) {
    return note;
  }
  @tool('t', { needsApproval: true }) @UseGuards(small) pay(amount: number) {
    return amount;
  }
}

@Injectable({ scope: Scope.REQUEST })
export class ScopedGuard {
  canActivate = () => true;
}

@Injectable()
export class Tenants {
  private readonly seen: string[];

  constructor(@Inject(REQUEST) request: any) {
    this.seen = [request.tenantId, request.user.id];
  }

  @tool('t') @UseGuards(inTenant) whose(org: string) {
    return [org, ...this.seen];
  }
  @tool('t') @UseGuards(ScopedGuard, inTenant) mixed(org: string) {
    return org;
  }
}

test('what an enhancer writes to the body arrives', async () => {
  const { call } = await boot({ providers: [Notes] });
  const valueOf = async (name, args) => (await call(Notes, name, args, { user: ADA })).value;
  for (const name of ['intercepted', 'guarded']) {
    expect(await valueOf(name, { text: 'a', ownerId: 'eve' })).toEqual({ text: 'a', ownerId: 'ada' });
  }
  expect(await valueOf('nested', { id: 1, note: { ownerId: 'eve' } })).toEqual({ id: 1, ownerId: 'ada' });
  expect(await valueOf('unconcerned', { text: 'a' })).toBe('a');
});

test('a write that cannot arrive, or that nobody approved, is refused', async () => {
  const { service } = await boot({ providers: [Notes] });
  const options = { ...service.callOptions({ user: ADA }), approve: () => true };
  for (const [name, args] of [
    ['undeclared', { text: 'a' }],
    ['approved', { ownerId: 'eve' }],
  ] as const) {
    expect(await service.tools(Notes).call(name, args, options)).toMatchObject({
      error: { code: 'arguments_changed' },
    });
  }
  expect(logged.join()).toContain('wrote "ownerId"');
});

test('guards judge the arguments that an approver has edited', async () => {
  const { service } = await boot({ providers: [Notes] });
  const approve = () => ({ approved: true as const, arguments: { amount: 500 } });
  const result = await service.tools(Notes).call('pay', { amount: 5 }, { request: { user: ADA }, approve });
  expect(result.ok).toBe(false);
});

test('what a guard writes to the request reaches @Inject(REQUEST), for that call alone', async () => {
  const { call } = await boot({ providers: [Tenants] });
  const request = { user: ADA };
  const results = await Promise.all(['a', 'b'].map((org) => call(Tenants, 'whose', { org }, request)));
  expect(results.map(({ value }) => value)).toEqual([
    ['a', 'a', 'ada'],
    ['b', 'b', 'ada'],
  ]);
  expect(request).not.toHaveProperty('tenantId');
  expect((await call(Tenants, 'mixed', { org: 'a' }, request)).error.code).toBe('request_written');
});
