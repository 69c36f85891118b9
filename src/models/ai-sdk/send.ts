import { followSignal, startTimer, untilAborted } from '../../core/abort.js';
import { ToolwrightError, messageOf } from '../../core/errors.js';
import { isRecord } from '../../core/json.js';
import type { ModelRequest } from '../../core/model.js';
import type { TokenCounts } from '../../core/usage.js';
import { Failure, cutReply, invalidReply, reportedFailure, sendFailure, timedOut } from '../model-errors.js';
import type { StreamListener } from '../relay.js';
import type { CallOptions } from './call-options.js';
import type { Target } from './prompt.js';
import { checkWarnings } from './provider-tools.js';
import type { Generated, StreamPart, Warning } from './specification.js';
import { gather } from './stream.js';
import { countsOf, fullerOf, runningCounts } from './usage.js';

/** How long Node's `fetch` waits for a response to begin. */
export const FETCH_PATIENCE_MS = 300_000;

interface SdkError {
  name?: string;
  statusCode?: number;
  isRetryable?: boolean;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  cause?: { name?: string };
}

/** The SDK's own parsing keeps only a part of an error. */
function errorIn(body = ''): unknown {
  try {
    const [parsed] = [JSON.parse(body) as unknown].flat();
    return (isRecord(parsed) && parsed.error) || parsed;
  } catch {
    return undefined;
  }
}

/** Sorts the SDK's errors into the codes that every model uses. */
function failureOf(error: unknown, midReply: boolean): Error {
  if (error instanceof Failure || error instanceof ToolwrightError) return error;
  const fields = Object(error) as SdkError;
  const { name, statusCode: status, isRetryable, responseHeaders, responseBody } = fields;
  if (midReply) {
    const isServersOwn = name === undefined || (status ?? 0) >= 400;
    return isServersOwn
      ? reportedFailure(status ? { ...fields, message: messageOf(error), code: status } : error)
      : cutReply(error);
  }
  if (status && status >= 400)
    return sendFailure(
      Object.assign(fields, { status, headers: new Headers(responseHeaders), error: errorIn(responseBody) }),
    );
  if (status && responseBody === undefined) return cutReply(error);
  const reported = errorIn(responseBody);
  if (status)
    return isRecord(reported) && reported.message ? reportedFailure(reported) : invalidReply(responseBody ?? '', error);
  if (name === 'AI_LoadAPIKeyError')
    return new Failure('model_unauthorized', `has no key: ${messageOf(error)}`, { cause: error });
  return isRetryable
    ? sendFailure(error)
    : new Failure('model_request_refused', `failed: ${messageOf(error)}`, { cause: error });
}

export interface Sending {
  listener: StreamListener | undefined;
  signal: AbortSignal | undefined;
  timeoutMs: number;
  onCounts: ModelRequest['onCounts'];
}

/** A request that has ended, and what it cost. */
export interface Finished {
  generated: Generated;
  usage: TokenCounts | undefined;
}

/** One request, which settles on time even if the provider pays its signal no attention. */
export async function send({ model, vendor }: Target, options: CallOptions, sending: Sending): Promise<Finished> {
  const { listener, timeoutMs, onCounts } = sending;
  const own = followSignal(sending.signal);
  const timer = startTimer(() => own.abort(timedOut(timeoutMs)), timeoutMs);
  // Raw events hold the counts so far, and the pings that are all a model sends while it thinks.
  const call = { ...options, abortSignal: own.signal, includeRawChunks: true } as never;
  let midReply = false;
  let usage: TokenCounts | undefined;

  async function generate(): Promise<Generated> {
    const generated = (await model.doGenerate(call)) as Generated;
    const { finishReason: reason } = generated;
    const isOmitted = vendor.omitsFinish && typeof reason === 'object' && reason.unified === 'other' && !reason.raw;
    return isOmitted ? { ...generated, finishReason: 'stop' } : generated;
  }

  async function stream(): Promise<Generated> {
    const { stream: events } = (await model.doStream(call)) as { stream: AsyncIterable<StreamPart> };
    midReply = true;
    const countsIn = runningCounts();
    const onEvent = (event: StreamPart) => {
      own.signal.throwIfAborted();
      timer?.refresh();
      const counts = countsIn(event);
      if (!counts) return;
      usage = counts;
      onCounts?.(counts);
    };
    return gather(events, listener ?? {}, {
      onEvent,
      onWarnings: (all: Warning[] | undefined) => checkWarnings(all, model),
    });
  }

  try {
    // A stream begins at once, so it is the only way to wait longer than `fetch` does.
    const isStreamed = listener !== undefined || timeoutMs > FETCH_PATIENCE_MS;
    const generated = await untilAborted(isStreamed ? stream() : generate(), own.signal);
    return { generated, usage: fullerOf(countsOf(generated), usage) };
  } catch (error) {
    own.abort();
    const failure = failureOf(error, midReply);
    if (failure instanceof Failure) failure.details.usage ??= usage;
    throw failure;
  } finally {
    clearTimeout(timer);
    own.release();
  }
}
