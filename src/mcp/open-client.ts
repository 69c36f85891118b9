import type { AuthProvider, Client, ClientOptions, OAuthClientProvider, Transport } from '@modelcontextprotocol/client';
import { messageOf } from '../core/errors.js';
import type { McpTarget } from './connection-options.js';
import { exactFetch } from './exact-fetch.js';
import { ProcessTransport } from './process-transport.js';
import type { ClientSdk } from './sdk.js';

const CLIENT_INFO = { name: 'toolwright', version: '1' };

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

/** The SDK would refuse a whole result over one malformed block, although its call ran. */
function noteMalformedContent(sdk: ClientSdk, transport: Transport): void {
  const { onmessage } = transport;
  const note = { type: 'text', text: '[Malformed content, which cannot be shown]' };
  transport.onmessage = (message, extra) => {
    if (!('result' in message) || !Array.isArray(message.result.content)) return onmessage?.(message, extra);
    const content = message.result.content.map((block: unknown) => (sdk.isSpecType.ContentBlock(block) ? block : note));
    onmessage?.({ ...message, result: { ...message.result, content } }, extra);
  };
}

/** Tells a failure to get a token, after which no call has run, from a failure on the way to the server. */
function failAsUnauthorized(sdk: ClientSdk, provider: AuthProvider | OAuthClientProvider) {
  if ('tokens' in provider) return provider;
  async function authorising<T>(step: () => Promise<T> | undefined): Promise<T | undefined> {
    try {
      return await step();
    } catch (cause) {
      throw Object.assign(new sdk.UnauthorizedError(messageOf(cause)), { cause });
    }
  }
  return {
    token: () => authorising(() => provider.token()),
    onUnauthorized: provider.onUnauthorized && ((context) => authorising(() => provider.onUnauthorized?.(context))),
  } satisfies AuthProvider;
}

function transportFor(sdk: ClientSdk, target: McpTarget): Transport {
  if ('command' in target) return new ProcessTransport(sdk, target);
  if ('transport' in target) return failWhenStreamEnds(sdk, target.transport);
  const transport = new sdk.StreamableHTTPClientTransport(new URL(target.url), {
    requestInit: { headers: target.headers },
    authProvider: target.authProvider && failAsUnauthorized(sdk, target.authProvider as AuthProvider),
    fetch: exactFetch,
  });
  return failWhenStreamEnds(sdk, transport);
}

/** Starts a new session in place, for a transport that was given and so can be neither made nor started again. */
export async function renewSession(client: Client): Promise<void> {
  const params = { protocolVersion: client.getNegotiatedProtocolVersion(), capabilities: {}, clientInfo: CLIENT_INFO };
  const { protocolVersion } = await client.request({ method: 'initialize', params });
  client.transport?.setProtocolVersion?.(protocolVersion);
  await client.notification({ method: 'notifications/initialized' });
}

/** Connects in whichever protocol version the server speaks. */
export async function openClient(sdk: ClientSdk, target: McpTarget, onListChanged: () => void, signal?: AbortSignal) {
  async function attempt(mode: 'legacy' | 'auto'): Promise<Client> {
    const options: ClientOptions = {
      versionNegotiation: { mode },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onListChanged } },
      logger: {},
    };
    const client = new sdk.Client(CLIENT_INFO, options);
    try {
      const transport = transportFor(sdk, target);
      await client.connect(transport, { signal });
      noteMalformedContent(sdk, transport);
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
