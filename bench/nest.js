// CPU time of one tool call through Nest, beside a direct one and a request over loopback.
// Run: npm run build && node bench/nest.js
import { Body, Controller, Post, ValidationPipe } from '@nestjs/common';
import { Inject, Injectable, Module, Scope, SetMetadata, UseGuards, UseInterceptors } from '@nestjs/common';
import { ContextIdFactory, ExternalContextCreator, NestFactory, REQUEST, Reflector } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import * as is from 'class-validator';
import assert from 'node:assert/strict';
import { Agent, request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { map } from 'rxjs';
import { extractTools, tool } from '../dist/esm/index.js';
import { ToolwrightModule, ToolwrightService } from '../dist/esm/nest.js';

const CALLS = Number(process.env.CALLS ?? 5000);
const ROUNDS = 7;
const ORDER = JSON.stringify({ customer: 'Acme', quantity: 2, gift: false });

class Order {
  customer;
  quantity;
  gift;
}
const RULES = {
  customer: [is.IsString(), is.Length(1, 40)],
  quantity: [is.IsInt(), is.Min(1)],
  gift: [is.IsBoolean()],
};
for (const [name, rules] of Object.entries(RULES)) Reflect.decorate(rules, Order.prototype, name);

const reflector = new Reflector();
const rolesGuard = {
  canActivate: (context) =>
    reflector.get('roles', context.getHandler()).includes(context.switchToHttp().getRequest().user.role),
};
const guarded = [UseGuards(rolesGuard), SetMetadata('roles', ['admin'])];
const intercepted = [UseInterceptors({ intercept: (_context, next) => next.handle().pipe(map((value) => value)) })];

function toolset(decorators = [], scope = Scope.DEFAULT) {
  class Orders {
    async place(order) {
      return { placed: order.quantity };
    }
  }
  const all = [tool('Place an order.'), ...decorators, Reflect.metadata('design:paramtypes', [Order])];
  Reflect.decorate(all, Orders.prototype, 'place', Object.getOwnPropertyDescriptor(Orders.prototype, 'place'));
  if (scope === Scope.REQUEST) Inject(REQUEST)(Orders, undefined, 0);
  Injectable({ scope })(Orders);
  return Orders;
}

const toolsets = {
  singleton: toolset(),
  'role guard': toolset(guarded),
  'guard and interceptor': toolset([...guarded, ...intercepted]),
  'request-scoped, first call of a request': toolset([], Scope.REQUEST),
};
class App {}
Module({ imports: [ToolwrightModule.forRoot()], providers: Object.values(toolsets) })(App);
const app = await NestFactory.createApplicationContext(App, { logger: false });
const service = app.get(ToolwrightService);

const newRequest = () => ({ user: { role: 'admin' }, headers: {} });
const direct = extractTools(new toolsets.singleton());
const cases = { direct: () => direct.call('place', ORDER) };
for (const [name, Toolset] of Object.entries(toolsets)) {
  const tools = service.tools(Toolset);
  cases[name] = () => tools.call('place', ORDER, service.callOptions(newRequest()));
}
const scoped = service.tools(toolsets['request-scoped, first call of a request']);
const sameRequest = service.callOptions(newRequest());
cases['request-scoped, later calls'] = () => scoped.call('place', ORDER, sameRequest);

// What Nest itself charges to put a guard and an interceptor around the direct call.
const enhanced = app.get(toolsets['guard and interceptor']);
const callback = () => direct.call('place', ORDER);
for (const key of Reflect.getMetadataKeys(enhanced.place)) {
  Reflect.defineMetadata(key, Reflect.getMetadata(key, enhanced.place), callback);
}
const nestOwn = app.get(ExternalContextCreator).create(enhanced, callback, 'place');
cases["direct, in Nest's own guard and interceptor"] = () => nestOwn(newRequest());

cases["direct, after Nest's own resolve for a request"] = async () => {
  const contextId = ContextIdFactory.create();
  app.registerRequestByContextId(newRequest(), contextId);
  await app.resolve(toolsets['request-scoped, first call of a request'], contextId);
  return direct.call('place', ORDER);
};

const servers = [];
for (const [platform, Adapter] of Object.entries({ Express: ExpressAdapter, Fastify: FastifyAdapter })) {
  const Orders = toolset([...guarded, Post()]);
  Body(new ValidationPipe())(Orders.prototype, 'place', 0);
  Controller('orders')(Orders);
  class Shop {}
  Module({ imports: [ToolwrightModule.forRoot()], controllers: [Orders] })(Shop);
  const server = await NestFactory.create(Shop, new Adapter(), { logger: false, forceCloseConnections: true });
  server.useGlobalGuards({
    canActivate(context) {
      const request = context.switchToHttp().getRequest();
      return !!(request.user = { role: request.headers.authorization });
    },
  });
  server.getHttpServer().keepAliveTimeout = 0;
  await server.listen(0, '127.0.0.1');
  servers.push(server);

  const toolwright = server.get(ToolwrightService);
  const tools = toolwright.tools(Orders);
  const headers = { authorization: 'admin', 'content-type': 'application/json' };
  cases[`route on ${platform}, as a tool`] = () => tools.call('place', ORDER, toolwright.callOptions({ headers }));

  // Both ends are in this process, so both are counted.
  const url = `${await server.getUrl()}/orders`;
  const options = { method: 'POST', headers, agent: new Agent({ keepAlive: true }) };
  cases[`route on ${platform}, over loopback`] = async () => {
    const response = await new Promise((resolve) => httpRequest(url, options, resolve).end(ORDER));
    return { text: await text(response) };
  };
}

// The cases take turns, so that a busy moment weighs on all alike.
const best = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, call] of Object.entries(cases)) {
    assert.equal((await call()).text, '{"placed":2}');
    const start = process.cpuUsage();
    for (let index = 0; index < CALLS; index++) await call();
    const { user, system } = process.cpuUsage(start);
    best[name] = Math.min(best[name] ?? Infinity, (user + system) / CALLS);
  }
}
for (const each of [app, ...servers]) await each.close();

const round = (value) => Number(value.toFixed(1));
console.log(`Microseconds of CPU a call, best of ${ROUNDS} rounds, Node ${process.version}`);
console.table(
  Object.fromEntries(
    Object.entries(best).map(([name, µs]) => [name, { µs: round(µs), 'times direct': round(µs / best.direct) }]),
  ),
);
