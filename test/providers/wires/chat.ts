import { mediaAt, pieces, turn, type Wire } from './wire.js';

function mediaOf({ type, image_url, file, document_url }) {
  if (type === 'image_url') return mediaAt('image', image_url.url ?? image_url);
  return type === 'file' || type === 'document_url' ? mediaAt('file', file?.file_data ?? document_url) : [];
}

function turnOf(message) {
  const parts = typeof message.content === 'string' ? [{ text: message.content }] : (message.content ?? []);
  return turn(message.role, message, {
    id: message.tool_call_id,
    texts: parts.flatMap(({ text }) => text ?? []),
    media: parts.flatMap(mediaOf),
    calls: (message.tool_calls ?? []).map((call) => ({
      id: call.id,
      name: call.function.name,
      args: call.function.arguments,
      signature: call.extra_content?.google?.thought_signature,
      raw: call,
    })),
  });
}

function idOf(call, { dialect, newId }) {
  if (!('id' in call) || dialect.soundIds) return dialect.id?.(newId()) ?? `call_${newId()}`;
  return call.id?.length > 40 ? call.id + (dialect.longIdEnd ?? '') : call.id;
}

function callsOf({ calls }, exchange) {
  return calls.map(({ name, args, ...call }, index) => ({
    id: idOf(call, exchange),
    type: 'function',
    function: { name, arguments: args },
    ...exchange.dialect.call?.(index),
  }));
}

function finishOf({ end, calls }, { dialect }) {
  if (end === 'stop') return calls.length ? (dialect.callsEnd ?? 'tool_calls') : 'stop';
  return end === 'refusal' ? 'content_filter' : end;
}

const usageOf = ({ usage }) => ({ prompt_tokens: 20, completion_tokens: 10, total_tokens: 30, ...usage });

/** Chat Completions. A server's `dialect` says where its replies differ from OpenAI's. */
export const chat: Wire = {
  path: /\/chat\/completions/,
  prompt: (body) => body.messages,
  turns: (body) => body.messages.map(turnOf),
  tools: (body) => (body.tools ?? []).map((tool) => tool.function),

  plain(reply, exchange) {
    const { dialect, body } = exchange;
    const calls = callsOf(reply, exchange);
    const message = {
      role: 'assistant',
      content: reply.text || (dialect.noText ?? null),
      ...dialect.message,
      ...(reply.thought && dialect.thought?.(reply.thought, reply.text)),
      ...(calls.length && { tool_calls: calls }),
    };
    const choices = [{ index: 0, message, finish_reason: finishOf(reply, exchange) }];
    return { id: 'chatcmpl-1', object: 'chat.completion', model: body.model, choices, usage: usageOf(dialect) };
  },

  events(reply, exchange) {
    const { dialect, body } = exchange;
    const chunk = (rest) => ({ id: 'chatcmpl-1', object: 'chat.completion.chunk', model: body.model, ...rest });
    const callDeltas = callsOf(reply, exchange).flatMap((call, index) =>
      dialect.wholeCall
        ? [dialect.wholeCall(call, index)]
        : [
            { ...call, index, function: { name: call.function.name, arguments: '' } },
            ...pieces(call.function.arguments).map((text) => ({ index, function: { arguments: text } })),
          ],
    );
    const deltas = [
      { role: 'assistant', content: '', ...dialect.message },
      ...(reply.thought && dialect.thought ? [{ ...dialect.thought(reply.thought), ...dialect.thoughtDelta }] : []),
      ...pieces(reply.text).map((content) => ({ content })),
      ...callDeltas.map((call) => ({ tool_calls: [call] })),
    ];
    const usage = usageOf(dialect);
    const last = { index: 0, delta: {}, finish_reason: finishOf(reply, exchange) };
    return [
      ...(dialect.firstChunk ? [dialect.firstChunk] : []),
      ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
      chunk({ choices: [last], ...dialect.lastChunk?.(usage) }),
      ...(body.stream_options?.include_usage && !dialect.lastChunk ? [chunk({ choices: [], usage })] : []),
    ];
  },
};
