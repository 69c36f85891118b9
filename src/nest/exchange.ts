import { EventEmitter } from 'node:events';
import type { ArgumentsHost } from '@nestjs/common';
import { ToolContext, type JsonObject } from '../index.js';
import type { CallerRequest } from './caller.js';
import { visitOf } from './routes/checkpoint.js';

/** Stands in for an Express response or a Fastify reply, so that no enhancer can answer the caller's own request. */
export class ToolResponse extends EventEmitter {
  statusCode = 200;
  headersSent = false;
  body: unknown;
  locals = {};

  get raw(): this {
    return this;
  }

  status(statusCode: number): this {
    this.statusCode = statusCode;
    return this;
  }

  code(statusCode: number): this {
    return this.status(statusCode);
  }

  send(body?: unknown): this {
    this.body ??= body;
    this.headersSent = true;
    return this;
  }

  json(body: unknown): this {
    return this.send(body);
  }

  end(body?: unknown): this {
    return this.send(body);
  }
}

const HEADER_WRITERS = 'header headers set setHeader append appendHeader removeHeader writeHead type contentType vary';
for (const name of `${HEADER_WRITERS} cookie setCookie clearCookie redirect`.split(' ')) {
  Reflect.set(ToolResponse.prototype, name, function (this: ToolResponse) {
    return this;
  });
}
for (const name of ['get', 'getHeader', 'hasHeader']) Reflect.set(ToolResponse.prototype, name, () => undefined);

/** The arguments of a tool call's `ExecutionContext`: those of an HTTP handler, and then the call's own context. */
export type Exchange = [request: CallerRequest, response: ToolResponse, next: () => void, ctx: ToolContext];

/**
 * Shows a call as a request. It reads through to the caller's, and what is written to it stays with this call, so a
 * record that a guard loaded for one call is never taken for another's.
 */
export function exchangeOf(caller: CallerRequest | undefined, args: JsonObject, ctx: ToolContext): Exchange {
  const response = new ToolResponse();
  // Never GET, even under an @Sse() route: a cache would answer by the caller's URL, and a guard take it for a read.
  const own: Record<PropertyKey, unknown> = { method: 'POST', params: { ...args }, body: { ...args }, res: response };
  if (!caller?.headers) own.headers = {};
  return [overlay(caller ?? {}, own), response, () => undefined, ctx];
}

/** Reads through to a request, and takes what is written. `Object.create` would break getters of private state. */
export function overlay(behind: CallerRequest, own: Record<PropertyKey, unknown>): CallerRequest {
  return new Proxy(own, {
    get: (_, key): unknown => (Object.hasOwn(own, key) ? own[key] : Reflect.get(behind, key)),
    has: (_, key) => key in own || key in behind,
    getPrototypeOf: () => Object.getPrototypeOf(behind) as object | null,
  });
}

/**
 * The context of the tool call that a guard, interceptor, filter or parameter decorator is running for; `undefined`
 * for a request over HTTP.
 *
 * @example
 * intercept(context: ExecutionContext, next: CallHandler) {
 *   return getToolContext(context) ? next.handle() : next.handle().pipe(map((data) => ({ data })));
 * }
 */
export function getToolContext(host: ArgumentsHost): ToolContext | undefined {
  const ctx = host.getArgByIndex<unknown>(3);
  return (ctx instanceof ToolContext ? ctx : visitOf(host)?.errand.ctx) as ToolContext | undefined;
}
