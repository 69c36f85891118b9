import { CancellationScope } from '@temporalio/workflow';
import type { RunEnd, RunState } from '../../agent/loop/loop.js';
import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import type { Entry } from '../notes.js';
import type { Abridged, Checkpoint, End, Ledger, Settings, StoredError } from '../protocol.js';
import { Approvals } from './approvals.js';
import { ConversationRecord } from './conversation-record.js';
import type { Scheduler } from './scheduler.js';

export const cancellation = (): ToolwrightError => new ToolwrightError('aborted', 'The run was cancelled.');

export const revived = (error: StoredError | undefined): Error | undefined =>
  error && new ToolwrightError(error.code, error.message);

/** The history would store every step's usage again with each activity. */
export const withTotalsOnly = (state: RunState): RunState => ({ ...state, usage: { ...state.usage, steps: [] } });

export function storedEnd(end: Exclude<RunEnd, { status: 'paused' }>): End {
  if (end.status === 'completed') return end;
  const code = end.error instanceof ToolwrightError ? end.error.code : 'run_failed';
  return { ...end, error: { code, message: messageOf(end.error) } };
}

/** What all the agents of one run share while one execution lasts. */
export class Session {
  readonly settings: Settings;
  readonly ledger: Ledger;
  readonly approvals: Approvals;
  readonly record: ConversationRecord | undefined;
  readonly entries: Entry[] = [];
  /** A step was put off until the next execution. */
  suspended = false;
  private readonly scope = CancellationScope.current();
  private readonly messagesSent = new Map<string, number>();

  constructor(
    { settings, ledger = { plans: {}, clocks: {}, questions: [], earlier: [] } }: Checkpoint,
    readonly scheduler: Scheduler,
  ) {
    this.settings = settings;
    this.ledger = ledger;
    this.approvals = new Approvals(ledger.questions);
    this.record = settings.conversation && new ConversationRecord(settings, ledger, scheduler);
  }

  get cancelled(): boolean {
    return this.scope.consideredCancelled;
  }

  /** Asked before each step. Once true it stays so, and every agent comes to rest. */
  suspends(): boolean {
    return (this.suspended ||= this.scheduler.isFull);
  }

  /** Each message goes to an activity once, which keeps the history linear. */
  abridge(state: RunState): Abridged {
    const omitted = this.messagesSent.get(state.runId) ?? 0;
    this.messagesSent.set(state.runId, state.messages.length);
    return { ...withTotalsOnly(state), messages: state.messages.slice(omitted), omitted };
  }

  /** Changes the state in place, since the loop already holds it when the first reply brings the history. */
  putFirst(history: Message[], state: RunState): void {
    state.messages = [...history, ...state.messages];
    state.inputStart = history.length;
    this.messagesSent.set(state.runId, state.messages.length);
  }

  /** An agent's run is over. */
  forget({ runId }: RunState): void {
    for (const table of [this.ledger.plans, this.ledger.clocks]) Reflect.deleteProperty(table, runId);
    this.messagesSent.delete(runId);
  }
}
