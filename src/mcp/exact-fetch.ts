import { type EventSourceParser, createParser } from 'eventsource-parser';
import { keepDataExact } from './exact-numbers.js';

function exactEvents(): TransformStream<string, string> {
  let parser: EventSourceParser;
  return new TransformStream({
    start(controller) {
      const field = (name: string, value?: string) => (value === undefined ? '' : `${name}: ${value}\n`);
      parser = createParser({
        onRetry: (delay) => controller.enqueue(field('retry', String(delay))),
        onEvent: ({ id, event, data }) => {
          const lines = keepDataExact(data).replaceAll('\n', '\ndata: ');
          controller.enqueue(`${field('id', id)}${field('event', event)}${field('data', lines)}\n`);
        },
      });
    },
    transform: (text) => parser.feed(text),
  });
}

/** A `fetch` for the SDK's HTTP transport, which would round the numbers of a reply as it parses them. */
export async function exactFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.status !== 200 || !response.body) return response;
  if (!/^text\/event-stream/i.test(response.headers.get('content-type') ?? '')) {
    return new Response(keepDataExact(await response.text()), response);
  }
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(exactEvents());
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
}
