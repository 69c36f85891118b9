import type { JsonObject } from '../core/json.js';
import type { ModelResponse } from '../core/model.js';
import { tokensOf } from '../core/usage.js';
import { piecesOf, wordsOf } from './script.js';
import { errorBody, gatewayUsage, now, resultText, type HistoryEntry, type ServerWire } from './server-wire.js';

interface SentMessage {
  role: string;
  content?: unknown;
  tool_call_id?: string;
  tool_calls?: { id: string }[] | null;
}

const head = (object: string, { id }: ModelResponse, { model }: JsonObject) => ({ id, object, created: now(), model });

function usageOf(response: ModelResponse) {
  const counts = tokensOf(response.usage);
  return {
    prompt_tokens: counts.inputTokens,
    completion_tokens: counts.outputTokens,
    total_tokens: counts.totalTokens,
    prompt_tokens_details: { cached_tokens: counts.cachedTokens, cache_write_tokens: counts.cacheWriteTokens },
    completion_tokens_details: { reasoning_tokens: counts.reasoningTokens },
    ...gatewayUsage(response),
  };
}

const annotationsOf = ({ message }: ModelResponse) =>
  message.citations?.flatMap(({ url, title = '', start = 0, end = 0 }) =>
    url ? [{ type: 'url_citation', url_citation: { url, title, start_index: start, end_index: end } }] : [],
  );

const FINISH_REASONS: Partial<Record<ModelResponse['finishReason'], string>> = {
  refusal: 'stop',
  malformed_call: 'function_call_filter: MALFORMED_FUNCTION_CALL',
};

const finishOf = ({ finishReason }: ModelResponse) => FINISH_REASONS[finishReason] ?? finishReason;
const textField = ({ finishReason }: ModelResponse) => (finishReason === 'refusal' ? 'refusal' : 'content');

export const chatWire: ServerWire = {
  history: ({ messages }) =>
    (messages as unknown as SentMessage[]).flatMap(
      ({ role, content, tool_call_id = '', tool_calls }): HistoryEntry[] =>
        role === 'tool'
          ? [{ kind: 'result', id: tool_call_id, text: resultText(content) }]
          : [{ kind: 'message' }, ...(tool_calls ?? []).map(({ id }) => ({ kind: 'call', id }) as const)],
    ),

  reply(response, body) {
    const { reasoning, content, toolCalls } = response.message;
    const message = {
      role: 'assistant',
      content: null,
      refusal: null,
      reasoning_content: reasoning,
      [textField(response)]: toolCalls ? content || null : content,
      tool_calls: toolCalls?.map(({ id, ...called }) => ({ id, type: 'function', function: called })),
      annotations: annotationsOf(response),
    };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: finishOf(response) }];
    return { ...head('chat.completion', response, body), choices, usage: usageOf(response) };
  },

  events(response, body) {
    const start = head('chat.completion.chunk', response, body);
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...start,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const { reasoning = '', content, toolCalls = [], citations } = response.message;
    return [
      chunk({ role: 'assistant', content: '' }),
      ...wordsOf(reasoning).map((word) => chunk({ reasoning_content: word })),
      ...wordsOf(content).map((word) => chunk({ [textField(response)]: word })),
      ...(citations ? [chunk({ annotations: annotationsOf(response) })] : []),
      ...toolCalls.flatMap(({ id, name, arguments: args }, index) => [
        chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
        ...piecesOf(args).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({}, finishOf(response)),
    ];
  },

  trailer(response, body) {
    const usage = { ...head('chat.completion.chunk', response, body), choices: [], usage: usageOf(response) };
    return (body.stream_options as JsonObject | undefined)?.include_usage ? [usage, '[DONE]'] : ['[DONE]'];
  },

  errorEvent: (message) => errorBody(message, 'server_error'),
};
