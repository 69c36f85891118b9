import type { Compaction, Message } from '../../core/message.js';
import type { ToolSpec } from '../../core/tool.js';
import { toModel } from '../../models/to-model.js';
import { memoise } from '../../schema/memoise.js';
import { historyReader, type Permit } from '../compaction/read-history.js';
import { shrink } from '../compaction/shrink.js';
import { READ_HISTORY } from '../compaction/stand-ins.js';
import { summarise } from '../compaction/summary.js';
import { checkpointIn, isCut, uncompacted, viewOf, type Checkpoint } from '../compaction/view.js';
import { Window, isOverflow } from '../compaction/window.js';
import { placeOf } from '../conversations/entry.js';
import { wholeHistory } from '../conversations/stored-history.js';
import { isWorthCaching } from '../conversations/trim.js';
import { estimateMessages } from '../estimate.js';
import { isQuestion, userText } from '../history.js';
import { isWrite } from '../is-write.js';
import { withOwnTool, type ModelReply, type ModelStep, type Next, type Plugin, type ToolStep } from '../plugin.js';
import { teamOf } from '../team.js';
import { withRepeatsHeld } from './slips/repeated-write.js';

type Own = Partial<{ scale: number }>;

/** A window of unknown size is found by halving, in effect, so these reach from millions of tokens to thousands. */
const MAX_ATTEMPTS = 10;

let reader: ToolSpec | undefined;

const withReader = memoise((tools: readonly ToolSpec[]): readonly ToolSpec[] =>
  tools.some(({ name }) => name === READ_HISTORY)
    ? tools
    : [
        ...tools,
        (reader ??= historyReader(
          async function* () {},
          () => Promise.resolve(false),
        )),
      ],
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
  return {
    compaction: {
      ...last?.compaction,
      kept: at - start,
      whole: Math.min(whole, at - start),
      task: undefined,
      maxMessages,
    },
    at,
  };
}

const isOnlyTrimmed = ({ maxMessages, digest, maxLength, kept, whole }: Compaction): boolean =>
  !!maxMessages && !digest && !maxLength && whole >= kept;

function showing(
  step: ModelStep,
  messages: readonly Message[],
  checkpoint: Checkpoint | undefined,
): ModelStep['request'] {
  const { request } = step;
  if (messages === request.messages) return request;
  const lacksAny = request.messages.some(isCut) || (checkpoint && !isOnlyTrimmed(checkpoint.compaction));
  return { ...request, messages, tools: lacksAny ? withReader(request.tools) : request.tools };
}

async function shrunk(step: ModelStep, last: Checkpoint, room: number): Promise<Checkpoint> {
  const { run, agent, request, state } = step;
  const { model } = { ...(run.root.config.compaction || undefined), ...(agent.config.compaction || undefined) };
  // A run's own model is where its data may go.
  const writer = model && !run.model ? toModel(model, `Agent "${agent.name}", compaction`) : step.model;
  const means = {
    room,
    inputStart: state.inputStart,
    isWrite: isWrite.bind(undefined, agent),
    summarise: summarise.bind(undefined, step, writer),
  };
  return { compaction: await shrink(request.messages, last, means), at: request.messages.length };
}

const carrying = (reply: ModelReply, compaction: Compaction): ModelReply =>
  reply.message ? { ...reply, message: { ...reply.message, compaction } } : reply;

/** When the new input is most of a prompt that cannot shrink, advice about the history is of no use. */
function explained(error: Error, { state }: ModelStep, view: readonly Message[]): Error {
  const input = state.iteration === 0 ? state.messages.slice(state.inputStart).filter((it) => view.includes(it)) : [];
  if (estimateMessages(input) <= estimateMessages(view) / 2 || input.at(-1)?.role !== 'user') return error;
  const { length } = input.flatMap(userText).join('');
  const message =
    `The new input, of ${length} characters and any files, does not fit in the model's window beside its instructions and tools. ` +
    'Send less, give the text through a tool, whose result the model can read in pages, or use a model with a larger window.';
  return Object.assign(error, { message });
}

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
      const given = await next({ ...step, request: showing(step, view, checkpoint), beforeSend });
      const reply = checkpoint ? withRepeatsHeld(given, step, checkpoint) : given;
      const scale = window.scaleFrom(meter.usage.steps.at(-1));
      if (scale) own.scale = scale;
      if (!checkpoint || checkpoint === stored) return reply;
      const [{ learnt }, covers] = [window, placeOf(step.state)?.covers];
      return carrying(reply, {
        ...checkpoint.compaction,
        ...(covers && { covers }),
        ...(learnt && { window: learnt }),
        ...(scale && { scale }),
      });
    } catch (error) {
      if (options === false || !isOverflow(error)) throw error;
      const isRefusal = window.learnFrom(error);
      // The provider may have made an approved call before its result overflowed.
      if (isRefusal && (request.approvedCalls || attempts >= MAX_ATTEMPTS)) throw error;
      const smaller = await shrunk(step, checkpoint ?? uncompacted(messages), window.room(view));
      const smallerView = viewOf(messages, smaller);
      if (estimateMessages(smallerView) < estimateMessages(view)) [checkpoint, view] = [smaller, smallerView];
      else if (isRefusal) throw explained(error, step, view);
    }
  }
}

function readerFor({ run: { conversation, root }, state, agent }: ToolStep) {
  const permit: Permit = async ({ name, arguments: args }, parent) => {
    const owner = [agent, ...teamOf(root).values()].find(({ tools }) => tools.get(name));
    const result = await owner?.tools.call(name, args, { parent, dryRun: true });
    // Approval is asked only after the guards have allowed a call, and this one has had it.
    return !!result && (result.ok || !!result.pending);
  };
  async function* history() {
    yield state.messages;
    if (conversation) yield await wholeHistory(conversation);
  }
  return historyReader(history, permit);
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
