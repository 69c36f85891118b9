import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';

const REQUEST_MADE = 'undici:request:create';
const asking = new AsyncLocalStorage<object>();

/** A provider package keeps its base URL to itself, so this watches where Node's `fetch` goes during one request. */
export function noticingOrigin<T>(work: () => Promise<T>, notice: (origin: string) => void): Promise<T> {
  const onRequest = (message: unknown) => {
    if (asking.getStore() === onRequest)
      notice(String((message as { request: { origin: string | URL } }).request.origin));
  };
  subscribe(REQUEST_MADE, onRequest);
  return asking.run(onRequest, work).finally(() => unsubscribe(REQUEST_MADE, onRequest));
}
