import { setImmediate } from 'node:timers/promises';
import { MODEL, answerOf, order, toolName } from './workloads.js';

const DELTAS_PER_READ = 20;
const head = { id: 'chatcmpl-1', created: 1, model: MODEL };
const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

let completions = 0;

function completion(message, finish_reason) {
  const choices = [{ index: 0, message: { role: 'assistant', content: null, ...message }, finish_reason }];
  return Buffer.from(
    JSON.stringify({ ...head, id: `chatcmpl-${++completions}`, object: 'chat.completion', choices, usage }),
  );
}

function callTurn(turn, { tools, calls }) {
  const tool_calls = Array.from({ length: calls }, (_, index) => ({
    id: `call_turn${turn}_${index}`,
    type: 'function',
    function: { name: toolName((turn * calls + index) % tools), arguments: JSON.stringify(order) },
  }));
  return completion({ tool_calls }, 'tool_calls');
}

function streamedAnswer({ deltas }) {
  const event = (delta, finish_reason = null) =>
    `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const words = Array(deltas / DELTAS_PER_READ).fill(event({ content: 'word ' }).repeat(DELTAS_PER_READ));
  return [event({ role: 'assistant', content: '' }), ...words, `${event({}, 'stop')}data: [DONE]\n\n`].map((text) =>
    Buffer.from(text),
  );
}

/** So that all runs really are in flight together, each turn is answered once every run has asked. The first run is alone. */
function gathering({ turns, atOnce }) {
  let [waiting, everyone] = [-(turns + 1), Promise.withResolvers()];
  return async () => {
    const { promise, resolve } = everyone;
    if (++waiting <= 0) return;
    if (waiting === atOnce) {
      [waiting, everyone] = [0, Promise.withResolvers()];
      setImmediate().then(resolve);
    }
    await promise;
  };
}

/** Answers in process, and reads from each request's last call id which turn it is. */
export function cannedFetch(workload) {
  const { turns, deltas, atOnce } = workload;
  const gather = gathering(workload);
  if (deltas) {
    const reads = streamedAnswer(workload);
    return async () => {
      if (atOnce) await gather();
      return new Response(ReadableStream.from(reads), { headers: { 'content-type': 'text/event-stream' } });
    };
  }
  const replies = Array.from({ length: turns }, (_, turn) => callTurn(turn, workload));
  replies.push(completion({ content: answerOf(workload) }, 'stop'));

  return async (_url, { body }) => {
    const at = body.lastIndexOf('call_turn');
    const turn = at < 0 ? 0 : parseInt(body.slice(at + 9, at + 13)) + 1;
    if (atOnce) await gather();
    return new Response(replies[turn], { headers: { 'content-type': 'application/json' } });
  };
}
