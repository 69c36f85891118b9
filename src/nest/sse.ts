import { HttpException, HttpStatus, type MessageEvent } from '@nestjs/common';
import { Observable } from 'rxjs';
import type { MaybePromise } from '../core/json.js';
import { RunError, type PendingCall, type RunEvent, type RunResult } from '../index.js';
import type { StepEvent, ToolwrightError } from '../index.js';
import { logger } from './failure.js';
import { toHttpException } from './http-status.js';
import type { RequestEvents } from './nest-agent.js';

/** The part of a run's result that its HTTP caller may see. */
export interface Reply<Output = string> {
  status: RunResult['status'];
  output?: Output;
  pending: PendingCall[];
}

/** The options of `toSse`. */
export interface SseOptions<Output> {
  /** Makes the data of the `done` event; `toReply` by default. This is the place to store a paused run's state. */
  done?: (result: RunResult<Output>) => MaybePromise<object>;
}

/**
 * Leaves out a result's `messages` and `state`, which hold every tool's value.
 *
 * @example
 * return toReply(await this.agent.run(message, { request }));
 */
export function toReply<Output>({ status, output, pending }: RunResult<Output>): Reply<Output> {
  return { status, output, pending };
}

/** Fields are chosen one by one, so that nothing added to an event later reaches a browser unasked. */
function publicData(event: StepEvent): object | undefined {
  switch (event.type) {
    case 'text':
      return { text: event.text };
    case 'tool_call':
      return { callId: event.callId, name: event.name };
    case 'tool_progress':
      return { callId: event.callId, name: event.name, message: event.message };
    case 'tool_result':
      return { callId: event.callId, name: event.name, ok: event.ok };
    case 'handoff':
      return { from: event.from, to: event.to };
    case 'retry':
      return {};
    default:
      return undefined;
  }
}

function errorEvent(error: unknown): MessageEvent {
  const code = error instanceof RunError || toHttpException(error) ? (error as ToolwrightError).code : 'run_failed';
  if (error instanceof HttpException) return { type: 'error', data: { code, message: error.message } };
  if (code !== 'aborted') logger.error('A streamed run failed.', error instanceof Error ? error.stack : String(error));
  return { type: 'error', data: { code, message: 'The run ended without an answer.' } };
}

/**
 * A run's events as an `@Sse()` route returns them, without tool arguments, tool values or raw errors. A closed
 * connection cancels the run.
 *
 * @example
 * \@Sse('chat')
 * chat(\@Query('message') message: string, \@Req() request: Request) {
 *   return toSse(this.agent.stream(message, { request }));
 * }
 */
export function toSse<Output>(
  events: AsyncIterableIterator<RunEvent<Output>>,
  { done = toReply }: SseOptions<Output> = {},
): Observable<MessageEvent> {
  // An EventSource reconnects whenever a stream ends, which would repeat the run and its side effects. 204 stops it.
  if ((events as RequestEvents).request?.headers?.['last-event-id']) throw new HttpException('', HttpStatus.NO_CONTENT);

  return new Observable((subscriber) => {
    const relay = async () => {
      for await (const event of events) {
        const data = event.type === 'done' ? await done(event.result) : publicData(event);
        if (data) subscriber.next({ type: event.type, data });
      }
    };
    void relay()
      .catch((error: unknown) => subscriber.next(errorEvent(error)))
      .then(() => subscriber.complete());
    return () => void events.return?.();
  });
}
