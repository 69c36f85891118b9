import type { Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/server';
import type { ToolRegistry } from '../index.js';
import { loadServer, loadStdioServer } from './sdk.js';
import type { McpServerOptions, McpServing, McpTransport } from './server-options.js';
import { ToolServer, instructionsOf } from './tool-server.js';

/**
 * Serves tools to the one client at the other end of an MCP transport.
 *
 * @example
 * const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
 * await serveTransport(extractTools(new OrderTools()), serverSide);
 */
export async function serveTransport(
  tools: ToolRegistry,
  transport: McpTransport,
  options: McpServerOptions = {},
): Promise<McpServing> {
  const sdk = await loadServer();
  const stdio = await loadStdioServer();
  const wire = transport as Transport;
  const settings = { ...options, approve: options.approve ?? 'client', listChanged: true };
  // The SDK makes a second server when a client probes for one protocol version and settles on another.
  let current: ToolServer | undefined;
  const create = async () => {
    current = new ToolServer(sdk, tools, { ...settings, instructions: await instructionsOf(tools, settings) });
    return current.server;
  };
  const handle = stdio.serveStdio(create, { transport: wire, onerror: options.onError });
  const stopFollowing = tools.onReplace(() => void current?.server.sendToolListChanged().catch(() => undefined));
  const closed = new Promise<void>((resolve) => {
    const { onclose } = wire;
    wire.onclose = () => {
      onclose?.();
      stopFollowing();
      resolve();
    };
  });
  return { closed, close: () => handle.close() };
}

/** Sends what the program writes to stdout to stderr instead, and gives the only stream that still reaches stdout. */
function reserveStdout(): { protocol: Writable; release: () => void } {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  const protocol = new Proxy(stdout, {
    get(_, key) {
      const value: unknown = key === 'write' ? write : Reflect.get(stdout, key);
      // Bound, so that the stream's own work does not come through here.
      return typeof value === 'function' ? (value.bind(stdout) as unknown) : value;
    },
  });
  stdout.write = (...args: unknown[]) => {
    stderr.write(...(args as [string]));
    // On `false`, a pipe would wait for stdout to drain, which it never does.
    return true;
  };
  return { protocol, release: () => void (stdout.write = write) };
}

/**
 * Serves tools to the program that started this one. From this call on, `console.log` and `process.stdout.write` go to
 * stderr, since stdout carries the protocol.
 *
 * @example
 * await serveStdio(extractTools(new OrderTools()), { name: 'orders' });
 */
export async function serveStdio(tools: ToolRegistry, options: McpServerOptions = {}): Promise<McpServing> {
  const { protocol, release } = reserveStdout();
  try {
    const { StdioServerTransport } = await loadStdioServer();
    const serving = await serveTransport(tools, new StdioServerTransport(process.stdin, protocol), options);
    return { ...serving, closed: serving.closed.then(release) };
  } catch (error) {
    release();
    throw error;
  }
}
