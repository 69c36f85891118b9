import { CancellationScope } from '@temporalio/workflow';
import { afterCall, afterReply, beforeCall, beforeReply, nestedPause, ofCall, runLoop } from '../../agent/loop/loop.js';
import type { Dispatch, Outcome, Pause, Reply, RunEnd, RunState, Steps } from '../../agent/loop/loop.js';
import { OUTCOME_UNKNOWN, ToolwrightError } from '../../core/errors.js';
import { spentBetween } from '../../core/usage.js';
import type { AskResult, AskStep, CallResult, CallStep, Entry, Hop, Plan, Step } from '../protocol.js';
import { upgradeAskResult, upgradeCallResult } from '../upgrade.js';
import { cancellation, revived, storedEnd, type Session } from './session.js';

/** A pause that asks nothing: the call waits only for the next execution. */
const PUT_OFF: CallResult = { pause: { pending: [] } };
const SUSPENSION = new Error('The history is full.');

/** Much of a state is of no use to a tool call, and would be stored again with each. */
const bare = ({ turn: _turn, ...state }: RunState): RunState => ({ ...state, messages: [] });

/** The agent that the workflow itself steps through. Work that is nested in an activity is recorded with its input. */
const steppedRun = (pause: Pause | undefined): RunState | undefined =>
  pause?.runs?.find(({ input }) => input === undefined)?.state;

const inside = (callId: string, state: RunState): Pause => nestedPause(callId, { runs: [{ status: 'paused', state }] });

/** The steps of one agent's run, as activities. */
export class Driver implements Steps {
  private readonly base: Step;

  constructor(
    private readonly session: Session,
    private readonly start: RunState,
    parent?: { base: Step; hop: Omit<Hop, 'since'> },
  ) {
    const since = (session.ledger.clocks[start.runId] ??= Date.now());
    this.base = parent
      ? { ...parent.base, hops: [...parent.base.hops, { ...parent.hop, since }] }
      : { settings: session.settings, since, hops: [] };
  }

  get maxConcurrency(): number {
    return this.plan?.maxConcurrency ?? 1;
  }

  async run(): Promise<RunEnd> {
    const end = await runLoop(this.start, this);
    return end.status === 'failed' && end.error === SUSPENSION ? { status: 'paused', state: end.state } : end;
  }

  ask(state: RunState): Promise<Reply> {
    const { session } = this;
    return session.scheduler.withRoom(async () => {
      if (session.cancelled) throw cancellation();
      if (session.suspends()) throw SUSPENSION;
      const step: AskStep = { ...this.base, state: session.abridge(state) };
      this.log(beforeReply(state));
      const { id, result } = await session.scheduler
        .perform<AskResult>({ activity: 'askModel', step, summary: state.agentName, messages: state.messages })
        .catch(() => Promise.reject(this.lostStep()));
      const { plan, plugins, reasoning, error, ...rest } = upgradeAskResult(result);
      const reply = { ...rest, error: revived(error) };
      // A request that failed is no turn.
      if (reply.error && reply.usage.requests === 0) throw reply.error;
      Object.assign(state.plugins, plugins);
      if (plan) session.ledger.plans[state.runId] = plan;
      const isWithheld = reply.followUp !== undefined && reply.retry === undefined;
      if (reasoning) this.log([{ type: 'reasoning', text: reasoning }]);
      this.log([{ type: 'text', text: isWithheld ? '' : (reply.message?.content ?? '') }], { step: id });
      this.log(afterReply(state, reply));
      return reply;
    });
  }

  async call(state: RunState, { call, held, pause: last }: Dispatch): Promise<Outcome> {
    const { approvals, scheduler } = this.session;
    const inner = steppedRun(last);
    const pause = inner || last?.pending.length ? last : undefined;
    const dispatch = { call, held, pause };
    const path = this.base.hops.map(({ callId }) => `${callId}/`).join('');
    const decided = (inner ? [] : (pause?.pending ?? [])).filter(
      ({ id }) => approvals.decisionOn(path + id) !== undefined,
    );
    const hasNothingToAsk = held && (!!pause || !this.toolOf(call.name)?.mayAsk);
    const isUndecided = !!pause && !inner && decided.length === 0;
    if (hasNothingToAsk || isUndecided) return { pause };

    const decisions = Object.fromEntries(decided.map(({ id }) => [id, approvals.decisionOn(path + id)]));
    const step: CallStep = { ...this.base, state: this.viewOf(state), call, held, decisions };
    const first = await scheduler.withRoom(async (): Promise<CallResult> => {
      if (this.session.cancelled) return { pause, error: cancellation() };
      if (this.session.suspends()) return pause ? { pause } : held ? {} : PUT_OFF;
      this.log(beforeCall(state, dispatch));
      const result = await this.perform({ ...step, pause: inner ? inside(call.id, bare(inner)) : pause });
      for (const { id } of decided) approvals.close(path + id);
      return steppedRun(result.pause) ? { ...result, pause } : result;
    });

    const { entered, progress, plugins, error, ...outcome } = first;
    const ended = entered ? await this.delegate(step, entered, inner) : { ...outcome, error: revived(error) };
    const result = ended.result && { ok: !ended.result.isError, text: ended.result.content };
    this.log(afterCall(state, dispatch, { ...ended, result }));
    return ended;
  }

  /** Runs the agent behind a call, and then hands its end to the call, which makes a result of it. */
  private async delegate(
    step: CallStep,
    { state: fresh, agentName, inherited }: NonNullable<CallResult['entered']>,
    start = fresh,
  ): Promise<Outcome> {
    const { session } = this;
    const { call, state } = step;
    const hop = { caller: state.agentName, callId: call.id, tool: call.name, agentName, inherited };
    const end = await new Driver(session, start, { base: this.base, hop }).run();
    const usage = spentBetween(start.usage, end.state.usage);
    if (end.status === 'paused') return { usage, pause: inside(call.id, end.state) };

    const ended = { ...storedEnd(end), state: session.abridge(end.state) };
    session.forget(end.state);
    const last = { ...step, ended, pause: inside(call.id, bare(end.state)) };
    // Also in a cancelled run, whose history must say what the agent did.
    const { result, error } = await CancellationScope.nonCancellable(() =>
      session.scheduler.withRoom(() => this.perform(last, end.state)),
    );
    return { result, usage, error: revived(error) };
  }

  private async perform(step: CallStep, inner?: RunState): Promise<CallResult> {
    const { call, held, state } = step;
    const { taskQueue, writes } = this.toolOf(call.name) ?? {};
    try {
      const task = { activity: 'callTool', step, summary: call.name, taskQueue, messages: inner?.messages } as const;
      const { id, result } = await this.session.scheduler.perform<CallResult>(task);
      for (const { index, message } of result.progress ?? []) {
        this.log([{ type: 'tool_progress', ...ofCall(state, call), message }], { step: id, index });
      }
      Object.assign(state.plugins, result.plugins);
      return upgradeCallResult(result, call.id);
    } catch {
      // Temporal does not say whether an earlier attempt had started.
      const result = { content: `Error: The call was interrupted. ${OUTCOME_UNKNOWN}`, isError: true };
      return { error: this.lostStep(), ...(writes && !held ? { result } : { pause: step.pause }) };
    }
  }

  /** Of the turn, a call needs to know only which handoff comes first. */
  private viewOf(state: RunState): RunState {
    const handoff = this.plan?.tools.some(({ transfers }) => transfers)
      ? state.turn?.message.toolCalls.find(({ name }) => this.toolOf(name)?.transfers)
      : undefined;
    if (!handoff) return bare(state);
    const toolCalls = [{ id: handoff.id, name: handoff.name, arguments: '' }];
    return { ...bare(state), turn: { message: { role: 'assistant', content: '', toolCalls }, slots: [] } };
  }

  private get plan(): Plan | undefined {
    return this.session.ledger.plans[this.start.runId];
  }

  private toolOf(name: string): Plan['tools'][number] | undefined {
    return this.plan?.tools.find((tool) => tool.name === name);
  }

  private lostStep(): ToolwrightError {
    if (this.session.cancelled) return cancellation();
    return new ToolwrightError(
      'run_failed',
      'An activity of this run failed for good. Its history in Temporal says why.',
    );
  }

  private log(events: Entry['event'][], origin?: Pick<Entry, 'step' | 'index'>): void {
    const hops = this.base.hops.map(({ callId, agentName }) => ({ callId, agentName }));
    for (const event of events) this.session.entries.push({ event, hops, ...origin });
  }
}
