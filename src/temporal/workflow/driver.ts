import { CancellationScope } from '@temporalio/workflow';
import { afterCall, beforeCall, errorResult, mayWrite, pendingCalls, runLoop, upgrade } from '../../agent/loop/loop.js';
import type { Decisions, Dispatch, NoReply, Outcome, Reply, RunEnd, RunState, Steps } from '../../agent/loop/loop.js';
import { OUTCOME_UNKNOWN, ToolwrightError } from '../../core/errors.js';
import { addUsage, noUsage, spentBetween } from '../../core/usage.js';
import { noted, withRepeats, type DurableStepEvent } from '../notes.js';
import type { AskResult, AskStep, CallResult, CallStep } from '../protocol.js';
import { isStepped, steppedState, withState } from '../stepped.js';
import { upgradeAskResult, upgradeCallResult } from '../upgrade.js';
import { Frame, type Entrance } from './frame.js';
import { applyChanges } from './plugin-state.js';
import { cancellation, revived, storedEnd, withTotalsOnly, type Session } from './session.js';

/** A pause that asks nothing: the call waits only for the next execution. */
const PUT_OFF: CallResult = { pause: { pending: [] } };
const SUSPENSION = new Error('The history is full.');
const INTERRUPTED = errorResult(`The call was interrupted. ${OUTCOME_UNKNOWN}`);

/** Much of a state is of no use to a tool call, and would be stored again with each. */
const bare = ({ turn: _turn, ...state }: RunState): RunState => ({ ...withTotalsOnly(state), messages: [] });

/** The steps of one agent's run, as activities. */
export class Driver implements Steps {
  private readonly frame: Frame;

  constructor(
    private readonly session: Session,
    private readonly start: RunState,
    entrance?: Entrance,
  ) {
    this.frame = new Frame(session, start, entrance);
  }

  get maxConcurrency(): number {
    return this.frame.plan?.maxConcurrency ?? 1;
  }

  async run(): Promise<RunEnd> {
    const end = await runLoop(this.start, this);
    return end.status === 'failed' && end.error === SUSPENSION ? { status: 'paused', state: end.state } : end;
  }

  decisions(state: RunState): Decisions {
    return this.session.approvals.decisionsOn(this.frame.prefix, pendingCalls(state));
  }

  ask(state: RunState): Promise<Reply | NoReply> {
    const { session, frame } = this;
    const asked = session.scheduler.withRoom(async (): Promise<Reply | NoReply> => {
      if (session.cancelled) throw cancellation();
      if (session.suspends()) throw SUSPENSION;
      const step: AskStep = { ...frame.step, state: session.abridge(state) };
      const { id, result } = await session.scheduler
        .perform<AskResult>({ activity: 'askModel', step, summary: state.agentName, messages: state.messages })
        .catch(() => Promise.reject(this.lostStep()));
      const { plan, plugins, history, notes = [], error, isUnanswered, ...reply } = upgradeAskResult(result, state);
      if (history) session.putFirst(history, state);
      frame.log(withRepeats(notes, reply.message), id);
      frame.charge(reply.usage);
      if (isUnanswered) return { failure: revived(error), usage: reply.usage };
      Object.assign(state.plugins, plugins);
      if (plan) session.ledger.plans[state.runId] = plan;
      return { ...reply, error: revived(error) };
    });
    return asked.catch((failure: unknown) => ({ failure, usage: noUsage }));
  }

  async call(state: RunState, { call, held, pause: last }: Dispatch): Promise<Outcome> {
    const { session, frame } = this;
    const pause = isStepped(last) || last?.pending.length ? last : undefined;
    const question = isStepped(pause) ? undefined : pause;
    const decisions = session.approvals.decisionsOn(frame.prefix, question?.pending ?? []);
    const tool = frame.toolOf(call.name);
    const hasNothingToAsk = held && (!!pause || !tool?.mayAsk);
    const isUndecided = !!question && Object.keys(decisions).length === 0;
    if (hasNothingToAsk || isUndecided) return { pause };

    const dispatch = { call, held, pause };
    const work = () => this.dispatch(state, dispatch, decisions);
    if (!session.record || frame.outer) return await work();
    const writes = !!tool?.writes && (isStepped(pause) || mayWrite(tool, dispatch, decisions));
    return await session.record.around(state, call, writes, work);
  }

  private async dispatch(state: RunState, dispatch: Dispatch, decisions: Decisions): Promise<Outcome> {
    const { session, frame } = this;
    const { held, pause } = dispatch;
    const log = (events: DurableStepEvent[]) => frame.log(events.map((event) => ({ event })));
    let reached = await session.scheduler.withRoom(async (): Promise<CallResult> => {
      if (session.cancelled) return { pause, error: cancellation() };
      if (session.suspends()) return pause ? { pause } : held ? {} : PUT_OFF;
      log(beforeCall(state, dispatch));
      const result = await this.perform(state, { ...dispatch, decisions });
      session.approvals.spend(frame.prefix, Object.keys(decisions), result.pause);
      // The activity was given no more than the outline of an agent's state.
      return isStepped(pause) && isStepped(result.pause) ? { ...result, pause } : result;
    });
    // Middleware may start the agent again when it has ended.
    while (reached.entered) reached = await this.delegate(state, dispatch, reached);

    const { result, transfer, usage, error } = reached;
    const outcome = { result, pause: reached.pause, transfer, usage, error: revived(error) };
    log(
      afterCall(state, dispatch, {
        ...outcome,
        result: result && noted(result, state.isShown),
        nested: result?.nested,
      }),
    );
    return outcome;
  }

  /** Runs the agent behind a call, and then hands its end to the call, which makes a result of it. */
  private async delegate(state: RunState, { call }: Dispatch, reached: CallResult): Promise<CallResult> {
    const { session, frame } = this;
    const { entered, pause, usage: earlier = noUsage } = reached;
    if (!entered || !isStepped(pause)) return { result: INTERRUPTED };
    const { agentName, inherited } = entered;
    const hop = { caller: state.agentName, callId: call.id, tool: call.name, agentName, inherited };
    const start = upgrade(steppedState(pause));
    const end = await new Driver(session, start, { outer: frame, hop, under: pause.under }).run();
    const usage = addUsage(earlier, spentBetween(start.usage, end.state.usage));
    if (end.status === 'paused') return { usage, pause: withState(pause, end.state) };

    const ended = { ...storedEnd(end), state: session.abridge(end.state) };
    session.forget(end.state);
    // Also in a cancelled run, whose history must say what the agent did.
    const last = await CancellationScope.nonCancellable(() =>
      session.scheduler.withRoom(() => this.perform(state, { call, held: false, pause, ended }, end.state)),
    );
    const isCutShort = !!last.error && !last.result;
    const outcome = isCutShort ? { result: INTERRUPTED, error: last.error } : last;
    return { ...outcome, usage: addUsage(usage, last.usage ?? noUsage) };
  }

  private async perform(
    state: RunState,
    part: Dispatch & Pick<CallStep, 'decisions' | 'ended'>,
    inner?: RunState,
  ): Promise<CallResult> {
    const { session, frame } = this;
    const { call, held, pause } = part;
    const outline = isStepped(pause) ? withState(pause, bare(steppedState(pause))) : pause;
    const step: CallStep = { ...frame.step, ...part, pause: outline, state: this.viewOf(state) };
    const { taskQueue, writes } = frame.toolOf(call.name) ?? {};
    const before = { ...state.plugins };
    try {
      const task = { step, summary: call.name, taskQueue, state, messages: inner?.messages };
      const { id, result: stored } = await session.scheduler.perform<CallResult>({ activity: 'callTool', ...task });
      const { notes = [], plugins, ...result } = upgradeCallResult(stored, step);
      frame.log(notes, id);
      frame.charge(result.usage);
      applyChanges(state.plugins, before, plugins);
      return result;
    } catch {
      // Temporal does not say whether an earlier attempt had started.
      return { error: this.lostStep(), ...(writes && !held ? { result: INTERRUPTED } : { pause }) };
    }
  }

  /** Of the turn, a call needs to know only which handoff comes first. */
  private viewOf(state: RunState): RunState {
    const { frame } = this;
    const handoff = frame.plan?.tools.some(({ transfers }) => transfers)
      ? state.turn?.message.toolCalls.find(({ name }) => frame.toolOf(name)?.transfers)
      : undefined;
    if (!handoff) return bare(state);
    const toolCalls = [{ id: handoff.id, name: handoff.name, arguments: '' }];
    return { ...bare(state), turn: { message: { role: 'assistant', content: '', toolCalls }, slots: [] } };
  }

  private lostStep(): ToolwrightError {
    if (this.session.cancelled) return cancellation();
    const message = 'An activity of this run failed for good. Its history in Temporal says why.';
    return new ToolwrightError('run_failed', message);
  }
}
