import { ToolwrightError } from '../core/errors.js';
import type { ChatHandlerOptions } from './options.js';
import type { Protocol } from './protocol.js';
import { agUi } from './protocols/ag-ui.js';
import { aiSdk } from './protocols/ai-sdk.js';

const PROTOCOLS = new Map<unknown, Protocol>([
  ['ai-sdk', aiSdk],
  ['ag-ui', agUi],
]);
const DEFAULT_MAX_MESSAGE_BYTES = 10_000_000;

const invalid = (fault: string) => new ToolwrightError('invalid_option', `chatHandler: ${fault}.`);

/** The options that have defaults, once all of them are checked. */
export function settingsOf(options: Partial<ChatHandlerOptions<never>>) {
  const { store, caller, protocol: name = 'ai-sdk', origins = [] } = options;
  const { maxMessageBytes = DEFAULT_MAX_MESSAGE_BYTES, maxBodyBytes = 2 * maxMessageBytes } = options;
  const protocol = PROTOCOLS.get(name);
  if (!protocol) throw invalid(`protocol is "${name}", and must be 'ai-sdk' or 'ag-ui'`);
  if (typeof store?.replace !== 'function') throw invalid('give it a store, such as new MemoryStore()');
  if (typeof caller !== 'function') throw invalid('give it a caller, such as (request) => ({ id: userIdOf(request) })');
  for (const [option, bytes] of Object.entries({ maxMessageBytes, maxBodyBytes })) {
    if (typeof bytes !== 'number' || !(bytes >= 1))
      throw invalid(`${option} is ${bytes}, and must be a number from 1 up`);
  }
  const odd = origins.find((origin) => !/^[a-z][\w+.-]*:\/\/[^/*]+$/.test(origin));
  if (odd !== undefined)
    throw invalid(`origins has "${odd}". Give each as a scheme and a host: 'https://app.example.com'`);
  return { protocol, origins, maxMessageBytes, maxBodyBytes };
}
