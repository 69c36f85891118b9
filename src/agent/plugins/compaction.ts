import type { Compaction, Message, ToolCall } from '../../core/message.js';
import type { ToolSpec } from '../../core/tool.js';
import { toModel } from '../../models/to-model.js';
import { memoise } from '../../schema/memoise.js';
import { historyReader } from '../compaction/read-history.js';
import { shrink } from '../compaction/shrink.js';
import { READ_HISTORY } from '../compaction/stand-ins.js';
import { summarise } from '../compaction/summary.js';
import { checkpointIn, uncompacted, viewOf, type Checkpoint } from '../compaction/view.js';
import { Window, isOverflow } from '../compaction/window.js';
import { placeOf } from '../conversations/entry.js';
import { wholeHistory } from '../conversations/stored-history.js';
import { isWorthCaching } from '../conversations/trim.js';
import { estimateMessages } from '../estimate.js';
import { isQuestion } from '../history.js';
import { withOwnTool, type ModelReply, type ModelStep, type Next, type Plugin, type ToolStep } from '../plugin.js';
import { FIND_TOOLS } from '../tool-search/finder.js';

type Own = Partial<{ scale: number }>;

/** A window of unknown size is found by halving, in effect, so these reach from millions of tokens to thousands. */
const MAX_ATTEMPTS = 10;

let reader: ToolSpec | undefined;

const withReader = memoise((tools: readonly ToolSpec[]): readonly ToolSpec[] =>
  tools.some(({ name }) => name === READ_HISTORY)
    ? tools
    : [...tools, (reader ??= historyReader(async function* () {}))],
);

/** Under `maxMessages` the oldest message would change with each question. So the prompt loses half, and grows again. */
function steppedBack(
  { run, state, request: { messages } }: ModelStep,
  last: Checkpoint | undefined,
): Checkpoint | undefined {
  const isSliding = state.iteration === 0 && placeOf(state)?.isTrimmed && (!last || last.compaction.kept > last.at);
  if (!isSliding || !isWorthCaching(messages)) return undefined;
  const at = messages.length;
  const start = messages.findIndex((message, index) => index >= state.inputStart / 2 && isQuestion(message));
  if (start < 0 || start >= state.inputStart) return undefined;
  const whole = last ? at - (last.at - last.compaction.whole) : at;
  const { maxMessages } = run.conversation ?? {};
  return { compaction: { ...last?.compaction, kept: at - start, whole: Math.min(whole, at - start), maxMessages }, at };
}

function showing(
  step: ModelStep,
  messages: readonly Message[],
  checkpoint: Checkpoint | undefined,
): ModelStep['request'] {
  const { request } = step;
  if (messages === request.messages) return request;
  const isOnlyTrimmed = checkpoint?.compaction.maxMessages && messages.every((it) => request.messages.includes(it));
  return { ...request, messages, tools: isOnlyTrimmed ? request.tools : withReader(request.tools) };
}

async function shrunk(step: ModelStep, last: Checkpoint, room: number): Promise<Checkpoint> {
  const { run, agent, request } = step;
  const { model } = { ...(run.root.config.compaction || undefined), ...(agent.config.compaction || undefined) };
  // A run's own model is where its data may go.
  const writer = model && !run.model ? toModel(model, `Agent "${agent.name}", compaction`) : step.model;
  const isWrite = ({ name }: ToolCall) =>
    ![READ_HISTORY, FIND_TOOLS].includes(name) && !agent.tools.get(name)?.readOnly;
  const means = { room, isWrite, summarise: summarise.bind(undefined, step, writer) };
  return { compaction: await shrink(request.messages, last, means), at: request.messages.length };
}

const carrying = (reply: ModelReply, compaction: Compaction): ModelReply =>
  reply.message ? { ...reply, message: { ...reply.message, compaction } } : reply;

async function askWithinWindow(step: ModelStep, next: Next<ModelStep, ModelReply>, own: Own): Promise<ModelReply> {
  const { run, agent, request, meter } = step;
  const { messages } = request;
  const options = agent.config.compaction ?? run.root.config.compaction;
  const stored = checkpointIn(messages, run.conversation?.maxMessages);
  let checkpoint = steppedBack(step, stored) ?? stored;
  let view = viewOf(messages, checkpoint);
  const window = new Window(
    options ? options.contextWindow : undefined,
    stored?.compaction.window,
    own.scale ?? stored?.compaction.scale,
  );

  for (let attempts = 1; ; attempts++) {
    try {
      const beforeSend = options === false ? undefined : window.check;
      const reply = await next({ ...step, request: showing(step, view, checkpoint), beforeSend });
      const scale = window.scaleFrom(meter.usage.steps.at(-1));
      if (scale) own.scale = scale;
      if (!checkpoint || checkpoint === stored) return reply;
      const { learnt } = window;
      return carrying(reply, { ...checkpoint.compaction, ...(learnt && { window: learnt }), ...(scale && { scale }) });
    } catch (error) {
      if (options === false || !isOverflow(error)) throw error;
      const isRefusal = window.learnFrom(error);
      // The provider may have made an approved call before its result overflowed.
      if (isRefusal && (request.approvedCalls || attempts >= MAX_ATTEMPTS)) throw error;
      const smaller = await shrunk(step, checkpoint ?? uncompacted(messages), window.room(view));
      const smallerView = viewOf(messages, smaller);
      if (estimateMessages(smallerView) < estimateMessages(view)) [checkpoint, view] = [smaller, smallerView];
      else if (isRefusal) throw error;
    }
  }
}

function readerFor({ run: { conversation }, state }: ToolStep) {
  return historyReader(async function* () {
    yield state.messages;
    if (conversation) yield await wholeHistory(conversation);
  });
}

/** Keeps the prompt within the model's window, and lets the model read what it leaves out. The history is not changed. */
export const compaction: Plugin<Own> = {
  name: 'compaction',
  model: askWithinWindow,
  tool: (step, next) =>
    next(
      step.call.name === READ_HISTORY && !step.agent.tools.get(READ_HISTORY)
        ? withOwnTool(step, readerFor(step))
        : step,
    ),
};
