import type { ToolCall } from '../../../core/message.js';
import { READ_HISTORY } from '../../compaction/stand-ins.js';
import { startOf, type Checkpoint } from '../../compaction/view.js';
import { callsIn, markOf } from '../../compaction/writes.js';
import { errorResult } from '../../loop/loop.js';
import type { ModelReply, ModelStep } from '../../plugin.js';

const WARNING = errorResult(
  `This call did not run, since the very same one was made earlier in this conversation. See how that ended with ${READ_HISTORY}. ` +
    'If you mean to do it a second time, call it again and it will run.',
);

/** Holds back a write that the model can no longer see it has made. It then sees one, so a repeat that is meant runs. */
export function withRepeatsHeld(
  reply: ModelReply,
  { agent, request: { messages } }: ModelStep,
  checkpoint: Checkpoint,
): ModelReply {
  const made = checkpoint.compaction.digest?.made;
  function isForgotten({ name, arguments: args }: ToolCall): boolean {
    const tool = agent.tools.get(name);
    if (!made || !tool || tool.readOnly || tool.idempotent) return false;
    const mark = markOf(name, args);
    if (!made.includes(mark)) return false;
    const inView = callsIn(messages.slice(startOf(messages, checkpoint)));
    return !inView.some((it) => it.name === name && markOf(name, it.arguments) === mark);
  }
  const { message, answered } = reply;
  const held = message?.toolCalls?.map((call, index) => answered?.[index] ?? (isForgotten(call) ? WARNING : undefined));
  return held?.some(Boolean) ? { ...reply, answered: held } : reply;
}
