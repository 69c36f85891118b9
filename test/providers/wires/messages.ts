import { objectIn, pieces, sign, turn, type Wire } from './wire.js';

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));

function contentOf(blocks) {
  const attached = blocks.filter(({ source }) => source && source.type !== 'text');
  return {
    texts: blocks.flatMap(({ text }) => text ?? []),
    media: attached.map(({ type, source }) => ({
      kind: type === 'image' ? 'image' : 'file',
      type: source.media_type,
      base64: source.data,
      link: source.url,
    })),
  };
}

/** Results count as results only at the start of their message. */
function turnsOf(message) {
  const blocks = blocksOf(message.content);
  const firstOther = blocks.findIndex(({ type }) => type !== 'tool_result');
  const results = firstOther < 0 ? blocks : blocks.slice(0, firstOther);
  const calls = blocks
    .filter(({ type }) => type === 'tool_use')
    .map((raw) => ({ id: raw.id, name: raw.name, args: JSON.stringify(raw.input), raw }));
  return [
    ...results.map((block) => turn('tool', block, { id: block.tool_use_id, ...contentOf(blocksOf(block.content)) })),
    ...(results.length && firstOther < 0 ? [] : [turn(message.role, message, { ...contentOf(blocks), calls })]),
  ];
}

function plain({ text, thought, calls, end }, { issuer, newId, body }) {
  const thinks = thought && body.thinking;
  return {
    type: 'message',
    id: `msg_${newId()}`,
    role: 'assistant',
    model: body.model,
    content: [
      ...(thinks ? [{ type: 'thinking', thinking: thought, signature: sign(issuer, thought) }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ name, args }) => ({
        type: 'tool_use',
        id: `toolu_${newId()}`,
        name,
        input: objectIn(args) ?? {},
      })),
    ],
    stop_reason: { stop: calls.length ? 'tool_use' : 'end_turn', length: 'max_tokens', refusal: 'refusal' }[end],
    stop_sequence: null,
    usage: { input_tokens: 5, cache_read_input_tokens: 10, cache_creation_input_tokens: 5, output_tokens: 10 },
  };
}

function blockEvents(block, index, json) {
  const empty = { thinking: { thinking: '', signature: '' }, text: { text: '' }, tool_use: { input: {} } }[block.type];
  const deltas = [
    ...pieces(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
    ...(block.signature ? [{ type: 'signature_delta', signature: block.signature }] : []),
    ...pieces(block.text).map((text) => ({ type: 'text_delta', text })),
    ...pieces(json).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  ];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** Anthropic's Messages API. */
export const messages: Wire = {
  path: /\/v1\/messages/,
  prompt: (body) => [body.system, ...body.messages.flatMap(({ role, content }) => [role, ...blocksOf(content)])],
  turns: (body) => [
    ...(body.system ? [turn('system', body.system, contentOf(blocksOf(body.system)))] : []),
    ...body.messages.flatMap(turnsOf),
  ],
  tools: (body) => (body.tools ?? []).map(({ name, input_schema }) => ({ name, parameters: input_schema })),
  plain,
  events(reply, exchange) {
    const { content, stop_reason, ...message } = plain(reply, exchange);
    const firstCall = content.length - reply.calls.length;
    return [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      { type: 'ping' },
      ...content.flatMap((block, index) => blockEvents(block, index, reply.calls[index - firstCall]?.args)),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: message.usage },
      { type: 'message_stop' },
    ];
  },
};
