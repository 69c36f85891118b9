import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Model, ModelRequest, ModelResponse } from '../../core/model.js';
import { redact } from '../../core/secrets.js';
import { Failure, cutReply, sendFailure } from '../model-errors.js';
import { Relay } from '../relay.js';
import { backOff, retryDelay } from '../retry.js';
import { type AiSdkModelOptions, callOptionsOf } from './call-options.js';
import { gather, responseOf } from './reply.js';
import { type AiSdkLanguageModel, type Generated, type StreamPart, providerKey } from './specification.js';

const VERSIONS = ['v2', 'v3', 'v4'];

interface ApiCallError {
  name?: string;
  statusCode?: number;
  isRetryable?: boolean;
  responseHeaders?: Record<string, string>;
}

/** Sorts the SDK's errors into the codes that every model uses. */
function failureOf(error: unknown, midReply: boolean): Failure {
  if (error instanceof Failure) return error;
  const { name, statusCode: status, isRetryable, responseHeaders } = Object(error) as ApiCallError;
  const message = messageOf(error);
  if (status && status >= 400) return sendFailure({ status, message, headers: new Headers(responseHeaders) });
  if (midReply) return cutReply(error);
  if (name === 'AI_LoadAPIKeyError') return new Failure('model_unauthorized', `has no key: ${message}`);
  if (status) return new Failure('model_reply_invalid', `sent an unusable reply: ${message}`);
  return isRetryable ? sendFailure(error) : new Failure('model_request_refused', `failed: ${message}`);
}

/**
 * Makes a `Model` of any AI SDK language model, which brings Anthropic, Gemini and Bedrock in their own APIs. It needs
 * the provider's package, but not `ai`.
 *
 * @example
 * const agent = new Agent({ name: 'Support', model: aiSdkModel(anthropic('claude-sonnet-4-5')), tools });
 */
export function aiSdkModel(model: AiSdkLanguageModel, options: AiSdkModelOptions = {}): Model {
  if (
    !VERSIONS.includes((Object(model) as Partial<AiSdkLanguageModel>).specificationVersion ?? '') ||
    !('doStream' in model)
  ) {
    const remedy =
      "Pass what a provider of AI SDK 5, 6 or 7 gives, such as anthropic('claude-sonnet-4-5'), not a name.";
    throw new ToolwrightError('invalid_model', `aiSdkModel: this is not a language model that it knows. ${remedy}`);
  }
  const { maxRetries = 2 } = options;

  async function respond(request: ModelRequest): Promise<ModelResponse> {
    const { signal } = request;
    const relay = new Relay(request);
    const { listener } = relay;
    const callOptions = callOptionsOf(request, model, options) as never;
    for (let attempts = 1; ; attempts++) {
      let opened = false;
      try {
        signal?.throwIfAborted();
        if (!listener)
          return responseOf((await model.doGenerate(callOptions)) as Generated, request, providerKey(model));
        const { stream } = (await model.doStream(callOptions)) as { stream: AsyncIterable<StreamPart> };
        opened = true;
        return responseOf(await gather(stream, listener), request, providerKey(model));
      } catch (cause) {
        signal?.throwIfAborted();
        const failure = failureOf(cause, opened);
        const delayMs = retryDelay(failure, attempts);
        if (delayMs === undefined || !relay.canRestart || attempts > maxRetries) {
          const message = `aiSdkModel(${model.modelId}): ${model.provider} ${failure.message}`;
          throw new ToolwrightError(failure.code, redact(message), { cause });
        }
        relay.restart();
        await backOff(delayMs, signal);
      }
    }
  }

  const maxTools = /^(openai|azure)\./.test(model.provider) ? undefined : Infinity;
  return { name: model.modelId, provider: model.provider, maxTools, respond };
}
