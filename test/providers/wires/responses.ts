import { mediaAt, pieces, sign, turn, type Turn, type Wire } from './wire.js';

function contentOf(content) {
  const parts = typeof content === 'string' ? [{ text: content }] : content;
  const media = parts.flatMap(({ type, image_url, file_data, file_url }) => {
    if (type === 'input_image') return mediaAt('image', image_url);
    return type === 'input_file' ? mediaAt('file', file_data ?? file_url) : [];
  });
  return { texts: parts.flatMap(({ text, refusal }) => text ?? refusal ?? []), media };
}

function turnsOf({ input }) {
  const turns: Turn[] = [];
  for (const item of input) {
    if (item.type === 'function_call') {
      if (turns.at(-1)?.role !== 'assistant') turns.push(turn('assistant', item));
      turns.at(-1)!.calls.push({ id: item.call_id, name: item.name, args: item.arguments, raw: item });
    } else if (item.type === 'function_call_output') {
      turns.push(turn('tool', item, { id: item.call_id, ...contentOf(item.output) }));
    } else if (item.role) turns.push(turn(item.role, item, contentOf(item.content)));
  }
  return turns;
}

function plain({ text, thought, calls, end }, { issuer, newId, body }) {
  const cut = end === 'length';
  const status = cut ? 'incomplete' : 'completed';
  const output: any[] = [];
  if (thought) {
    const id = `rs_${newId()}`;
    const summary = [{ type: 'summary_text', text: thought }];
    output.push({ type: 'reasoning', id, summary, encrypted_content: sign(issuer, id) });
  }
  if (text || end === 'refusal') {
    const part =
      end === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] };
    const phase = calls.length ? 'commentary' : 'final_answer';
    output.push({ type: 'message', id: `msg_${newId()}`, role: 'assistant', status, phase, content: [part] });
  }
  for (const { id = `call_${newId()}`, name, args } of calls) {
    output.push({ type: 'function_call', id: `fc_${newId()}`, call_id: id, name, arguments: args, status });
  }
  return {
    id: `resp_${newId()}`,
    object: 'response',
    model: body.model,
    status,
    incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
    output,
    usage: { input_tokens: 20, output_tokens: 10, total_tokens: 30 },
  };
}

function itemEvents(item, output_index) {
  const deltas = (kind, text) =>
    pieces(text).map((delta) => ({ type: `response.${kind}.delta`, item_id: item.id, output_index, delta }));
  const empty = { reasoning: { summary: [] }, message: { content: [] }, function_call: { arguments: '' } }[item.type];
  return [
    { type: 'response.output_item.added', output_index, item: { ...item, ...empty } },
    ...deltas('reasoning_summary_text', item.summary?.[0].text),
    ...deltas('output_text', item.content?.[0].text),
    ...deltas('refusal', item.content?.[0].refusal),
    ...deltas('function_call_arguments', item.arguments),
    { type: 'response.output_item.done', output_index, item },
  ];
}

/** OpenAI's Responses API. */
export const responses: Wire = {
  path: /\/responses/,
  prompt: (body) => [body.instructions, ...body.input],
  turns: turnsOf,
  tools: (body) => body.tools ?? [],
  plain,
  events(reply, exchange) {
    const response = plain(reply, exchange);
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      ...response.output.flatMap(itemEvents),
      { type: `response.${response.status}`, response },
    ];
  },
};
