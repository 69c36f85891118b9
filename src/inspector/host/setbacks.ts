import { subscribe } from 'node:diagnostics_channel';
import { STATUS_CODES } from 'node:http';
import { type Place, places } from './place.js';

interface Exchange {
  request: object;
  response: { statusCode: number };
}

/** Notes on a model's span each HTTP error that it meets. Its client may wait a minute to try again, and tells nobody. */
export function noteSetbacks(): void {
  const askers = new WeakMap<object, Place>();
  subscribe('undici:request:create', (message) => {
    const place = places.getStore();
    if (place?.span?.kind === 'model') askers.set((message as Exchange).request, place);
  });
  subscribe('undici:request:headers', (message) => {
    const { request, response } = message as Exchange;
    const { span, amend } = askers.get(request) ?? {};
    const status = response.statusCode;
    if (!span || status < 400) return;
    const setback = `The provider of ${span.name} answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
    amend?.({ setbacks: [...(span.setbacks ?? []), setback] });
  });
}
