// The workflow. It runs in Temporal's sandbox, so nothing that it imports may use Node.
import {
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  allHandlersFinished,
  condition,
  continueAsNew,
  defineQuery,
  defineUpdate,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { closeTurn, decided, pendingCalls, type Decisions, type RunState } from '../../agent/loop/loop.js';
import { fitsOnePage, joinPages, pageOf, weightOf } from '../pages.js';
import { DECIDE, ENTRIES_PER_READ, MAX_RUN_BYTES, PROTOCOL_VERSION, READ } from '../protocol.js';
import type { Activities, Checkpoint, End, Page, Topic, WorkflowInput } from '../protocol.js';
import { upgradeState } from '../upgrade.js';
import { Driver } from './driver.js';
import { Inbox } from './inbox.js';
import { RETRY, Scheduler } from './scheduler.js';
import { Session, cancellation, storedEnd } from './session.js';

const { readCheckpoint } = proxyActivities<Activities>({ startToCloseTimeout: '2 minutes', retry: RETRY });

/** What queries and updates see. It fills as the execution goes on. */
interface Visible {
  session?: Session;
  checkpoint?: Checkpoint;
  end?: End;
}

function answer({ session, checkpoint, end }: Visible, topic: Topic): unknown {
  switch (topic.of) {
    case 'step':
      return session?.scheduler.inFlight.get(topic.id)?.step;
    case 'state':
      return session?.scheduler.inFlight.get(topic.id)?.state;
    case 'messages':
      return session?.scheduler.inFlight.get(topic.id)?.messages?.slice(topic.from, topic.to);
    case 'entries':
      return session?.entries.slice(topic.from, topic.from + ENTRIES_PER_READ) ?? [];
    case 'executions':
      return session && [...session.ledger.earlier, workflowInfo().runId];
    case 'pending':
      return session?.approvals.pending;
    case 'checkpoint':
      return checkpoint;
    case 'end':
      return end;
  }
}

function serve(visible: Visible): void {
  setHandler(defineQuery<Page, [Topic, number]>(READ), (topic, offset) =>
    pageOf(JSON.stringify(answer(visible, topic) ?? null), offset),
  );
  const decide = async (decisions: Decisions) => {
    await condition(() => !!visible.session);
    visible.session?.approvals.decide(decisions);
  };
  // What a validator refuses leaves no trace in the history.
  const validator = (decisions: Decisions) => visible.session?.approvals.check(decisions);
  setHandler(defineUpdate<unknown, [Decisions]>(DECIDE), decide, { validator });
}

/** Runs until the run ends, or gives the state from which a new execution must go on. */
async function advance(session: Session, start: RunState): Promise<End | RunState> {
  const { approvals, ledger, scheduler } = session;
  const answered = () => approvals.answered;
  for (let state = start; ;) {
    approvals.answered = false;
    const end = await new Driver(session, state).run();
    if (end.status !== 'paused') return storedEnd(end);
    state = end.state;
    // Before anyone is asked, so that whoever hears of the pause finds it in the conversation.
    if (session.record && pendingCalls(state).length > 0) await session.record.write(state);
    const asked = approvals.ask(pendingCalls(state));
    if (asked.length > 0) session.entries.push({ event: { type: 'paused', pending: asked }, hops: [] });
    if (!session.suspended && !scheduler.isFull) {
      await condition(answered).catch(() => undefined);
      // As in a resumed run, the time spent waiting for a person does not count.
      ledger.clocks = {};
    }
    if (session.cancelled) {
      const reached = decided(state, approvals.decisionsOn('', pendingCalls(state)));
      return storedEnd({ status: 'failed', error: cancellation(), state: closeTurn(reached) });
    }
    if (session.suspended || !answered()) return state;
  }
}

/** The rest of a cut result is not worth the run. */
const withoutUncut = (state: RunState): RunState => ({
  ...state,
  messages: state.messages.map((message) => (message.role === 'tool' ? { ...message, uncut: undefined } : message)),
});

/** Goes on in a new execution, or gives the run's end if it has outgrown a history. */
async function rollOver(visible: Visible, { settings, ledger }: Session, reached: RunState): Promise<End> {
  const state = weightOf(JSON.stringify(reached)) > MAX_RUN_BYTES / 2 ? withoutUncut(reached) : reached;
  const { runId } = workflowInfo();
  await CancellationScope.nonCancellable(() => condition(allHandlersFinished));
  const checkpoint = { settings, state, ledger: { ...ledger, earlier: [...ledger.earlier, runId] } };
  const json = JSON.stringify(checkpoint);
  if (weightOf(json) > MAX_RUN_BYTES) {
    const message = `The run holds more than ${MAX_RUN_BYTES / 1e6} MB of messages. Have tools return links to large files.`;
    return { status: 'failed', error: { code: 'run_too_large', message }, state: closeTurn(state) };
  }
  visible.checkpoint = checkpoint;
  const carried = fitsOnePage(json) ? { value: checkpoint } : { from: runId };
  return await continueAsNew<typeof toolwrightRun>({ version: PROTOCOL_VERSION, ...carried });
}

/** One run of an agent. Its end is the result, or a failure's detail, unless it is so large that it must be read. */
export async function toolwrightRun(input: WorkflowInput): Promise<End | undefined> {
  // A plain error fails only this task, so the run waits for a worker that can read it.
  if (input.version > PROTOCOL_VERSION) throw new Error(`This run has format ${input.version}. Upgrade toolwright.`);
  const visible: Visible = {};
  const inbox = new Inbox();
  serve(visible);
  const checkpoint = await CancellationScope.nonCancellable(() =>
    'from' in input ? joinPages<Checkpoint>((offset) => readCheckpoint(input.from, offset)) : inbox.open(input),
  );
  const session = new Session(checkpoint, new Scheduler(inbox));
  const state = upgradeState(checkpoint.state);
  session.approvals.ask(pendingCalls(state));
  visible.session = session;

  const reached = await advance(session, state);
  const end = 'status' in reached ? reached : await rollOver(visible, session, reached);
  session.approvals.ask([]);
  // Without a reply nothing has happened, and the input may not have passed its guardrails.
  if (session.record && end.state.iteration > 0) await session.record.write(end.state);
  visible.end = end;
  const inline = fitsOnePage(JSON.stringify(end)) ? end : undefined;
  if (end.status === 'completed') return inline;
  if (session.cancelled) throw new CancelledFailure(end.error.message);
  throw ApplicationFailure.nonRetryable(end.error.message.slice(0, 1000), end.error.code, inline);
}
