import type { IncomingHttpHeaders } from 'node:http';
import type { CallerRequest } from '../caller.js';
import type { Peer } from './in-process.js';

/** Headers that speak of the caller's own message or connection, rather than of the caller. */
const OF_ONE_MESSAGE =
  /^(:|content-|if-|mcp-|sec-websocket-|x-(http-)?method)|^(accept|accept-encoding|connection|expect|keep-alive|last-event-id|range|te|trailer|transfer-encoding|upgrade)$/;

type Caller = CallerRequest & { socket?: Peer; ip?: string };

/** All that a route learns of a caller. */
export interface Credentials {
  headers: IncomingHttpHeaders;
  peer: Peer;
  /** What a job says of itself, such as its `user`. A real request has to sign in again, as it would over HTTP. */
  claims: object | undefined;
}

export function credentialsOf(caller: Caller = {}, idempotencyKey: string): Credentials {
  const headers: Record<string, unknown> = { host: caller.headers?.[':authority'] ?? 'localhost' };
  for (const [written, value] of Object.entries(caller.headers ?? {})) {
    const name = written.toLowerCase();
    if (value === undefined || OF_ONE_MESSAGE.test(name)) continue;
    // Under the caller's own key, a run's second write would be taken for a repeat of its first.
    headers[name] = name.endsWith('idempotency-key') ? idempotencyKey : value;
  }
  if (caller.socket) return { headers: headers as IncomingHttpHeaders, peer: caller.socket, claims: undefined };
  const { headers: _headers, ip, method, url, params, query, body, ...claims } = caller as Record<string, unknown>;
  return { headers: headers as IncomingHttpHeaders, peer: { remoteAddress: ip as string | undefined }, claims };
}
