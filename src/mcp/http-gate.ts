import type { IncomingMessage, ServerResponse } from 'node:http';
import { ToolwrightError } from '../index.js';

export const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

const PARSE_ERROR = -32700;
const SERVER_ERROR = -32000;

export interface GateOptions {
  /** The names that clients reach the server by, besides loopback: `['mcp.example.com']`. */
  allowedHosts?: readonly string[];
  /** The web pages that may call it, besides those on loopback: `['https://app.example.com']`. */
  allowedOrigins?: readonly string[];
}

export interface Refusal {
  status: number;
  reason: string;
  headers?: Record<string, string>;
}

export function refuse(response: ServerResponse, { status, reason: message, headers }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(
    JSON.stringify({ jsonrpc: '2.0', error: { code: status === 400 ? PARSE_ERROR : SERVER_ERROR, message }, id: null }),
  );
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

/** Keeps web pages from calling a local server, directly or by DNS rebinding. The check gives its reason to refuse. */
export function createGate(options: GateOptions): (request: IncomingMessage) => string | undefined {
  const hosts = new Set([...LOOPBACK, ...parseAll(options.allowedHosts, 'allowedHosts').map((url) => url.hostname)]);
  const origins = new Set(parseAll(options.allowedOrigins, 'allowedOrigins').map(originOf));
  return ({ headers }) => {
    const host = String(headers.host ?? headers[':authority'] ?? '');
    if (!hosts.has(parse(host)?.hostname ?? '')) return `The host "${host}" is not in the server's allowedHosts.`;
    if (headers.origin === undefined) return undefined;
    const origin = URL.parse(headers.origin);
    if (origin && (LOOPBACK.includes(origin.hostname) || origins.has(originOf(origin)))) return undefined;
    return `The origin "${headers.origin}" is not in the server's allowedOrigins.`;
  };
}
