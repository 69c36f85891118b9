import type { IncomingMessage } from 'node:http';
import { ToolwrightError } from './errors.js';

export const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export interface GateOptions {
  /** The names that clients reach the server by, besides loopback: `['mcp.example.com']`. */
  allowedHosts?: readonly string[];
  /** The web pages that may call it, besides those on loopback: `['https://app.example.com']`. */
  allowedOrigins?: readonly string[];
}

/** Reads `host`, `host:port` and `scheme://host`. */
const parse = (text: string): URL | null => URL.parse(text.includes('://') ? text : `https://${text}`);

/** `URL.origin` is "null" for schemes such as a browser extension's. */
const originOf = ({ protocol, host }: URL): string => `${protocol}//${host}`;

function parseAll(entries: readonly string[] = [], option: string): URL[] {
  return entries.map((entry) => {
    const url = parse(entry);
    if (url?.hostname && !entry.includes('*')) return url;
    throw new ToolwrightError('invalid_option', `${option} holds "${entry}". Give each host's whole name.`);
  });
}

/**
 * Keeps web pages from calling a local server, directly or by DNS rebinding. The check gives its reason to refuse.
 * With `pages` as `'own'`, those on other local ports are kept out too. The host's port is free, so it can be forwarded.
 */
export function createGate(
  options: GateOptions,
  pages: 'local' | 'own' = 'local',
): (request: IncomingMessage) => string | undefined {
  const hosts = new Set([...LOOPBACK, ...parseAll(options.allowedHosts, 'allowedHosts').map((url) => url.hostname)]);
  const origins = new Set(parseAll(options.allowedOrigins, 'allowedOrigins').map(originOf));
  return ({ headers }) => {
    const host = String(headers.host ?? headers[':authority'] ?? '');
    if (!hosts.has(parse(host)?.hostname ?? '')) return `The host "${host}" is not in the server's allowedHosts.`;
    if (headers.origin === undefined) return undefined;
    const origin = URL.parse(headers.origin);
    const isLocal = pages === 'own' ? headers.origin === `http://${host}` : LOOPBACK.includes(origin?.hostname ?? '');
    if (origin && (isLocal || origins.has(originOf(origin)))) return undefined;
    return `The origin "${headers.origin}" is not in the server's allowedOrigins.`;
  };
}
