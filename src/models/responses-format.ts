import type { AssistantMessage } from '../core/message.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';
import { observedFinish } from './calls.js';
import { readItems } from './responses-items.js';
import { responsesBody } from './responses-request.js';
import { ResponsesStream, checkResponse, type WireResponse } from './responses-stream.js';
import type { StreamListener, WireFormat } from './wire-format.js';

function finishReasonOf(
  response: WireResponse,
  message: AssistantMessage,
  settings: ModelSettings,
): ModelResponse['finishReason'] {
  const { status, incomplete_details, usage } = response;
  const output = response.output ?? [];
  const refused = output.some((item) => item.type === 'message' && item.content?.some((part) => part.refusal));
  if (refused || incomplete_details?.reason === 'content_filter') return 'refusal';
  if (status === 'incomplete' || output.at(-1)?.status === 'incomplete') return 'length';
  return observedFinish(message.toolCalls, usage?.output_tokens ?? 0, settings);
}

const stream = (listener: StreamListener) => new ResponsesStream(listener);

/** The Responses API, with nothing stored at the server. */
export const responsesFormat: WireFormat = async (request, target, send) => {
  const body = responsesBody(request, target);
  const response = await send({ path: '/responses', body, check: checkResponse, stream }, request);
  const message = readItems(response.output ?? [], request.outputSchema !== undefined);
  const usage = {
    inputTokens: response.usage?.input_tokens ?? 0,
    outputTokens: response.usage?.output_tokens ?? 0,
    cachedTokens: response.usage?.input_tokens_details?.cached_tokens ?? 0,
    reasoningTokens: response.usage?.output_tokens_details?.reasoning_tokens ?? 0,
  };
  const finishReason = finishReasonOf(response, message, request.settings);
  return { message, finishReason, usage, id: response.id, model: response.model };
};
