import { newId } from '../core/ids.js';
import type { ChatEvent, Protocol, Recipient } from './protocol.js';
import { endAfter, type Feed } from './runner.js';

/** Proxies close a connection that is silent while a slow tool runs, and that would cancel the run. */
const KEEP_ALIVE_MS = 15_000;
const COMMENT = ':\n\n';

export interface Connection {
  /** Aborted when it drops. */
  dropper: AbortController;
  report: (error: unknown) => void;
}

/** The status has been sent by the time a feed fails, so the failure is its last event. */
async function* endingWell(feed: Feed, { dropper, report }: Connection): AsyncGenerator<readonly ChatEvent[], void> {
  let hasStarted = false;
  try {
    for await (const events of feed) {
      hasStarted = true;
      yield events;
    }
  } catch (error) {
    if (dropper.signal.aborted) return;
    report(error);
    if (!hasStarted) yield [{ type: 'start', replyId: newId('reply'), earlier: [] }];
    yield [endAfter(error)];
  }
}

export function respond(feed: Feed, protocol: Protocol, recipient: Recipient, connection: Connection): Response {
  const write = protocol.writer(recipient);
  const batches = endingWell(feed, connection);
  let timer: NodeJS.Timeout | undefined;
  let isCancelled = false;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      timer = setInterval(() => controller.enqueue(Buffer.from(COMMENT)), KEEP_ALIVE_MS).unref();
      try {
        for (let frames = ''; !frames;) {
          const { value, done } = await batches.next();
          if (done && !isCancelled) controller.close();
          if (done || isCancelled) return;
          for (const event of value) frames += write(event);
          if (frames) controller.enqueue(Buffer.from(frames));
        }
      } catch (error) {
        connection.report(error);
        connection.dropper.abort();
        throw error;
      } finally {
        clearInterval(timer);
      }
    },
    cancel() {
      isCancelled = true;
      clearInterval(timer);
      connection.dropper.abort();
    },
  });
  return new Response(body, { headers: protocol.headers });
}
