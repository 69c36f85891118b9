import { ToolwrightError } from '../core/errors.js';
import { scopes } from '../core/scope.js';
import type { ToolwrightOptions } from './options.js';

/** An Express or Fastify request, or whatever stands in for one in a job. */
export interface CallerRequest {
  user?: unknown;
  headers?: Record<string, unknown>;
}

/**
 * The request that was given to the current call or its run. It is never taken from the ambient HTTP request: a queue
 * or an event emitter would then run one user's work as whichever user happened to wake it.
 */
export function currentRequest(): CallerRequest | undefined {
  return scopes.getStore()?.call?.options.request;
}

export function contextOf(request: CallerRequest, options: ToolwrightOptions): unknown {
  if (options.context) return options.context(request as never);
  if (request.user) return { user: request.user };
  return {
    // Read late, because on an open route it is a tool's own guard that signs the caller in.
    get user() {
      return request.user;
    },
  };
}

export function noCaller(origin: string, need: 'is guarded' | 'is request-scoped'): ToolwrightError {
  const remedy = 'Pass { request } to the run. In a job, pass the identity it acts as: { request: { user } }.';
  return new ToolwrightError('no_caller', `${origin} ${need}, and this call has no caller. ${remedy}`);
}
