import { isDeepStrictEqual } from 'node:util';
import { ContextIdFactory } from '@nestjs/core';
import { REQUEST_CONTEXT_ID } from '@nestjs/core/router/request/request-constants.js';
import { andThen, isRecord, type MaybePromise } from '../core/json.js';
import { callOf } from '../core/scope.js';
import type { AnyContext } from '../core/tool.js';
import { ToolwrightError, toJson, type Invocation, type JsonObject } from '../index.js';
import { formatIssues } from '../schema/index.js';
import { CallState } from './call-state.js';
import { noCaller, type CallerRequest } from './caller.js';
import { overlay } from './exchange.js';
import type { Wrapper } from './instances.js';

type Fields = Record<string, unknown>;

/** What a call's request has from the start, and what signing in adds, which the caller's own request keeps. */
const NOT_WRITES = new Set(['method', 'params', 'body', 'res', 'headers', 'user', 'authInfo']);

/** The arguments that enhancers have set, changed or (as `undefined`) removed in a call's `params` and `body`. */
function changesIn({ params, body }: Fields, args: JsonObject): [string, unknown][] {
  const text = JSON.stringify(args);
  return [params, body].flatMap((part) => {
    if (JSON.stringify(part) === text) return [];
    const now = toJson(part ?? {}) as JsonObject;
    const keys = [...new Set([...Object.keys(args), ...Object.keys(now)])];
    return keys
      .filter((key) => !isDeepStrictEqual(now[key], args[key]))
      .map((key): [string, unknown] => [key, now[key]]);
  });
}

/** The call with what its enhancers wrote to its arguments, validated afresh. What cannot arrive is refused. */
export function withWrittenArguments(call: Invocation, request: CallerRequest): MaybePromise<Invocation> {
  const { tool, ctx, args, given = args, parameters } = call;
  const changes = changesIn(request as Fields, args);
  if (changes.length === 0) return call;
  const refuse = (key: string, problem: string): never => {
    const message = `${tool.origin} did not run: a guard or interceptor wrote "${key}" to its request, ${problem} Fill it with inject.`;
    throw new ToolwrightError('arguments_changed', message);
  };

  const isArgument = ([key]: [string, unknown]) => Object.hasOwn(tool.inputSchema.properties ?? {}, key);
  const objects = parameters.filter((it): it is Fields => it !== ctx && isRecord(it));
  for (const [key, value] of changes.filter((change) => !isArgument(change))) {
    // On a route, it would have been a field of the object that is the body.
    if (objects.length > 0 && !objects.some((it) => it[key] === value)) refuse(key, 'which is no argument.');
  }
  const taken = changes.filter(isArgument);
  const [key] = taken[0] ?? [];
  if (key === undefined) return call;
  if (tool.needsApproval || (tool.guards ?? callOf(ctx)?.options.guards)) refuse(key, 'after the call was judged.');
  return andThen(tool.bind(toJson({ ...given, ...Object.fromEntries(taken) }), ctx), (bound) => {
    if (bound.issues)
      return refuse(key, `and the arguments are then invalid:\n${formatIssues(bound.issues, 'arguments')}\n`);
    return { ...call, parameters: bound.value.parameters };
  });
}

/** The caller's request with what enhancers wrote, in a sub-tree of its own: the next call may be for another tenant. */
function withWrittenFields(caller: CallerRequest, request: CallerRequest): CallerRequest {
  const isWrite = ([key, value]: [string, unknown]) =>
    !NOT_WRITES.has(key) && typeof value !== 'function' && !isDeepStrictEqual(value, (caller as Fields)[key]);
  const writes = Object.entries(request).filter(isWrite);
  if (writes.length === 0) return caller;
  const written = Object.fromEntries(writes);
  const unplaced = overlay(caller, { ...written, raw: undefined, [REQUEST_CONTEXT_ID]: undefined });
  return overlay(caller, { ...written, [REQUEST_CONTEXT_ID]: ContextIdFactory.getByRequest(unplaced) });
}

/** Whom the instance of a toolset that is no singleton is built for. */
export function ownerOf(wrapper: Wrapper, ctx: AnyContext, origin: string): object {
  const { request, seen, usedSubTree } = CallState.of(ctx);
  if (wrapper.isDependencyTreeStatic()) return request ?? ctx;
  if (!request) throw noCaller(origin, 'is request-scoped');
  const owner = seen && !wrapper.isDependencyTreeDurable() ? withWrittenFields(request, seen) : request;
  if (owner === request || !usedSubTree) return owner;
  throw new ToolwrightError(
    'request_written',
    `${origin} did not run: its enhancers wrote "${Object.keys(owner).join('", "')}" to the request, and one of them is ` +
      'request-scoped, so the toolset could not see both. Keep the value in a request-scoped provider instead.',
  );
}
