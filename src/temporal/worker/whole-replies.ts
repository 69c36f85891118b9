// Without `stream`, a model is asked for whole replies. Each is then streamed in one piece from inside all other plugins,
// so that those still decide what followers are shown.
import { handedDown } from '../../agent/index.js';
import type { Plugin, Run } from '../../index.js';

const inOnePiece: Plugin = {
  name: 'temporal',
  async model(step, next) {
    const { onText, onReasoning, onArguments, onRestart: _restart, onToolCall: _call, ...request } = step.request;
    const reply = await next({ ...step, request });
    const { reasoning, content, toolCalls = [] } = reply.message ?? {};
    if (reasoning) onReasoning?.(reasoning);
    if (content) onText?.(content);
    for (const { id, name, arguments: text } of toolCalls) onArguments?.({ callId: id, name, text });
    return reply;
  },
};

const forNestedAgents: Plugin = {
  name: 'temporal',
  run: ({ run, state }, next) => next({ run: run.streaming ? run : withWholeReplies(run), state }),
};

const handingDown: Plugin = { name: 'temporal', tool: (step, next) => next(handedDown(step, forNestedAgents)) };

export function withWholeReplies(run: Run): Run {
  return { ...run, streaming: true, plugins: [handingDown, ...run.plugins, inOnePiece] };
}
