import { untilAborted } from '../core/abort.js';
import type { ModelRequest, ModelResponse } from '../core/model.js';
import { canWrite } from './fallback.js';
import { Failure } from './model-errors.js';
import { maskedFault, toPublicError, type Remedies } from './public-error.js';
import { Relay, type StreamListener } from './relay.js';

export interface RetryPolicy {
  /** Begins an error's message, such as `openaiModel("m"): http://localhost/v1`. */
  place: string;
  /** Only if the user chose it. */
  maxRetries?: number | undefined;
  /** Masked wherever a server quotes it back. */
  apiKey?: unknown;
  remedies?: Remedies;
}

export const DEFAULT_RETRIES = 2;
/** A server that asks for a longer wait gets no retry: the application decides what to do meanwhile. */
const MAX_RETRY_AFTER_MS = 60_000;

/** How long to wait before another attempt, if one is worth making. */
function retryDelay({ details: { retryable, retryAfterMs } }: Failure, attempts: number): number | undefined {
  const delayMs = retryAfterMs ?? Math.min(500 * 2 ** (attempts - 1), 8000) * (1 - Math.random() / 4);
  return retryable && delayMs <= MAX_RETRY_AFTER_MS ? Math.max(delayMs, 0) : undefined;
}

async function backOff(delayMs: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await untilAborted(new Promise((resolve) => (timer = setTimeout(resolve, delayMs))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** A hosted MCP server may have acted on a request whose reply was lost. */
const mayRepeat = ({ approvedCalls, hostedTools }: ModelRequest, { details }: Failure): boolean =>
  !approvedCalls && (details.unprocessed || !canWrite(hostedTools));

/** The run takes any passing failure but a refusal to the next model, which is quicker than waiting for this one. */
const defaultRetries = ({ hasFallback }: ModelRequest, { code }: Failure): number =>
  hasFallback && code !== 'model_request_refused' ? 0 : DEFAULT_RETRIES;

/** A side that the server did not count would be priced as free, whereas a reply with no counts has an unknown cost. */
function withoutHalfCounts(response: ModelResponse): ModelResponse {
  const { usage, message } = response;
  if (!usage || usage.cost !== undefined) return response;
  const hasOutput = Boolean(message.content || message.reasoning || message.toolCalls);
  const isHalf = usage.inputTokens === undefined || (usage.outputTokens === undefined && hasOutput);
  return isHalf ? { ...response, usage: undefined } : response;
}

/**
 * Makes attempts at a request until one gives a reply, or another would be useless or unsafe. An attempt streams to its
 * listener if it is given one, and throws a {@link Failure}; any other error is passed on as it is.
 */
export async function withRetries(
  request: ModelRequest,
  policy: RetryPolicy,
  attempt: (listener: StreamListener | undefined) => Promise<ModelResponse>,
): Promise<ModelResponse> {
  const { signal } = request;
  const relay = new Relay(request);
  for (let attempts = 1; ; attempts++) {
    signal?.throwIfAborted();
    try {
      return withoutHalfCounts(await attempt(relay.listener));
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof Failure)) throw error;
      const { accepted, usage, fault } = error.details;
      const repeatable = mayRepeat(request, error);
      if (fault !== undefined && repeatable) {
        const message = { role: 'assistant', content: '' } as const;
        return { message, finishReason: 'malformed_call', fault: maskedFault(fault, policy.apiKey), usage };
      }
      if (accepted) request.onDiscarded?.(usage);
      // The run asks again with a shorter prompt, so what was streamed of this reply does not stand.
      if (accepted && error.code === 'model_context_exceeded') request.onRestart?.('The reply filled the window.');
      const delayMs = retryDelay(error, attempts);
      const { maxRetries = defaultRetries(request, error) } = policy;
      if (delayMs === undefined || !repeatable || !relay.canRestart || attempts > maxRetries) {
        throw toPublicError(error, policy, attempts);
      }
      relay.restart();
      await backOff(delayMs, signal);
    }
  }
}
