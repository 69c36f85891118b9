import type { Client, ClientOptions, Transport } from '@modelcontextprotocol/client';
import type { McpTarget } from './connection-options.js';
import { type ClientSdk, loadStdioClient } from './sdk.js';

/** Not a code that a server sends: it marks the reply that stands in for one which never came. */
export const STREAM_ENDED = -1;

/** The SDK would wait out its timeout for a reply whose stream has ended for good. */
function failWhenStreamEnds(sdk: ClientSdk, transport: Transport): Transport {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (options?.onRequestStreamEnd || !sdk.isJSONRPCRequest(message)) return send(message, options);
    const error = { code: STREAM_ENDED, message: 'The connection closed.' };
    // The client ignores this when the real reply came first.
    const onRequestStreamEnd = () => transport.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return send(message, { ...options, onRequestStreamEnd });
  };
  return transport;
}

async function transportFor(sdk: ClientSdk, target: McpTarget): Promise<Transport> {
  if ('transport' in target) return target.transport;
  if ('command' in target) return new (await loadStdioClient()).StdioClientTransport(target);
  const requestInit = { headers: target.headers };
  return failWhenStreamEnds(sdk, new sdk.StreamableHTTPClientTransport(new URL(target.url), { requestInit }));
}

/** Connects in whichever protocol version the server speaks. */
export async function openClient(sdk: ClientSdk, target: McpTarget, onListChanged: () => void, signal?: AbortSignal) {
  async function attempt(mode: 'legacy' | 'auto'): Promise<Client> {
    const options: ClientOptions = {
      versionNegotiation: { mode },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onListChanged } },
      logger: {},
    };
    const client = new sdk.Client({ name: 'toolwright', version: '1' }, options);
    try {
      await client.connect(await transportFor(sdk, target), { signal });
      return client;
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  if (!('command' in target)) return attempt('auto');
  // Probing a program starts it twice, so that is kept for one which refuses the older handshake.
  return attempt('legacy').catch((error: unknown) => {
    if (error instanceof sdk.ProtocolError) return attempt('auto');
    throw error;
  });
}
