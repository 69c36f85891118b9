// Node runs these on a thread of their own. They tell the host of each file that `import` asks for.
import type { InitializeHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { MessagePort } from 'node:worker_threads';

let host: MessagePort;

export const initialize: InitializeHook<MessagePort> = (port) => {
  host = port;
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  const resolved = await next(specifier, context);
  if (resolved.url.startsWith('file:')) host.postMessage(fileURLToPath(resolved.url));
  return resolved;
};
