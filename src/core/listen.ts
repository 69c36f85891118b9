import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';

export interface Listening {
  port: number;
  closed: Promise<void>;
  /** Drops the open connections too, once `settle` has had its chance to end them properly. */
  close: (settle?: () => Promise<void>) => Promise<void>;
}

/** Serves HTTP, by default on a free loopback port. A request whose handler fails loses its connection. */
export async function listen(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
  { port = 0, host = '127.0.0.1', backlog }: ListenOptions = {},
): Promise<Listening> {
  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(server.listen({ port, host, backlog }), 'listening');
  const closed = new Promise<void>((resolve) => server.once('close', resolve));
  return {
    port: (server.address() as AddressInfo).port,
    closed,
    async close(settle) {
      server.close();
      if (settle) await settle();
      server.closeAllConnections();
      await closed;
    },
  };
}
