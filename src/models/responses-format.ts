import { ToolwrightError } from '../core/errors.js';
import type { AssistantMessage } from '../core/message.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';
import { observedFinish } from './calls.js';
import { answerApproval } from './hosted-approval.js';
import { messagesOf, readItems, type Item } from './responses-items.js';
import { responsesBody } from './responses-request.js';
import { ResponsesStream, checkResponse, type WireResponse } from './responses-stream.js';
import type { StreamListener, WireFormat } from './wire-format.js';

const MAX_APPROVAL_ROUNDS = 20;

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

/** The Responses API, with nothing stored at the server. A turn takes one request, and one more per round of approvals. */
export const responsesFormat: WireFormat = async (request, target, send) => {
  const items: Item[] = [];
  const usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, reasoningTokens: 0 };
  const stream = (listener: StreamListener) => new ResponsesStream(listener, messagesOf(items).length > 0);

  for (let round = 0; round <= MAX_APPROVAL_ROUNDS; round++) {
    const body = responsesBody(request, target, items);
    const response = await send({ path: '/responses', body, check: checkResponse, stream }, request);
    const output = response.output ?? [];
    items.push(...output);
    usage.inputTokens += response.usage?.input_tokens ?? 0;
    usage.outputTokens += response.usage?.output_tokens ?? 0;
    usage.cachedTokens += response.usage?.input_tokens_details?.cached_tokens ?? 0;
    usage.reasoningTokens += response.usage?.output_tokens_details?.reasoning_tokens ?? 0;

    const approvals = output.filter((item) => item.type === 'mcp_approval_request');
    for (const approval of approvals) items.push(await answerApproval(approval, request));
    // With calls to run, the answers to the approvals travel with their results.
    if (approvals.length > 0 && !output.some((item) => item.type === 'function_call')) continue;

    const message = readItems(items, request.outputSchema !== undefined);
    const finishReason = finishReasonOf(response, message, request.settings);
    return { message, finishReason, usage, id: response.id, model: response.model };
  }
  throw new ToolwrightError(
    'hosted_approval_limit',
    `${target.model} asked for hosted MCP approvals over ${MAX_APPROVAL_ROUNDS} times in one turn. ` +
      'Give a reason when onApproval refuses, or narrow allowedTools.',
  );
};
