import type { ArgumentsHost, CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common';
import { NEVER, tap, type Observable } from 'rxjs';
import type { AnyContext } from '../../core/tool.js';
import { Connection, type Peer } from './in-process.js';

interface Errand {
  ctx: AnyContext;
  /** What a job says of itself. */
  claims: object | undefined;
  isTarget: (context: ExecutionContext) => boolean;
  /** The request is only to find out whether middleware and guards let it through. */
  isProbe: boolean;
  /** Is told of the handler's work, which may outlast the connection. */
  onStart: (work: Promise<void>) => unknown;
}

/** The connection of a tool call, which records how far its request came. */
export class Visit extends Connection {
  reached?: 'target' | 'other';
  /** What an interceptor, a pipe or the handler threw. */
  thrown?: unknown;
  /** What the handler gave, and what its interceptors made of that. */
  returned?: unknown;
  sent?: unknown;

  constructor(
    peer: Peer,
    readonly errand: Errand,
  ) {
    super(peer);
  }
}

export function visitOf(host: ArgumentsHost): Visit | undefined {
  const socket = host.getArgByIndex<{ socket?: unknown } | undefined>(0)?.socket;
  return socket instanceof Visit ? socket : undefined;
}

/** A hook for Fastify, which makes a request object of its own that lacks a job's claims. */
export function restoreClaims(request: Record<string, unknown>, _reply: unknown, done: () => void): void {
  const claims = request.socket instanceof Visit ? request.socket.errand.claims : undefined;
  if (claims) for (const [key, value] of Object.entries(claims)) request[key] ??= value;
  done();
}

/**
 * The application's first interceptor, and so the first thing after a route's guards. It stops a request by hanging up,
 * since middleware would log or cache any response as the route's own.
 */
export const checkpoint: NestInterceptor = {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const visit = visitOf(context);
    if (!visit) return next.handle();
    const { isTarget, isProbe, onStart } = visit.errand;
    visit.reached = isTarget(context) ? 'target' : 'other';
    if (isProbe || visit.reached === 'other' || visit.destroyed) {
      visit.destroy();
      return NEVER;
    }
    let finalize!: () => void;
    onStart(new Promise((resolve) => (finalize = resolve)));
    return next.handle().pipe(
      tap({
        next: (value: unknown) => (visit.sent = value),
        error: (error: unknown) => (visit.thrown = error),
        finalize,
      }),
    );
  },
};
