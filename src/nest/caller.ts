import { ToolwrightError } from '../core/errors.js';
import type { ToolwrightOptions } from './options.js';

/** An Express or Fastify request, or whatever stands in for one in a job. */
export interface CallerRequest {
  user?: unknown;
  headers?: Record<string, unknown>;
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
