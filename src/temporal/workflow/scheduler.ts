import { CancellationScope, condition, scheduleActivity, workflowInfo } from '@temporalio/workflow';
import type { RunState } from '../../agent/loop/loop.js';
import type { Message } from '../../core/message.js';
import type { Activities, Parcel, Step } from '../protocol.js';
import type { Inbox } from './inbox.js';

/** With {@link MAX_INLINE_LENGTH}, this keeps what one workflow task sends within gRPC's 4 MB. */
const MAX_IN_FLIGHT = 64;
const MAX_INLINE_LENGTH = 16_000;
/** Temporal warns at 10,240 events, and allows 2,000 updates, which take at least five events each. */
const MAX_EVENTS = 9000;

/** Without end: the activities give up by themselves where another attempt would be wrong or useless. */
export const RETRY = { initialInterval: 1000, maximumInterval: 60_000 };

export interface Task {
  activity: keyof Activities;
  step: Pick<Step, 'settings'>;
  /** Shown in Temporal's UI. */
  summary: string;
  taskQueue?: string;
  /** The whole history of which the step has only the end. */
  messages?: readonly Message[];
  /** The whole state of the agent that makes a call. */
  state?: RunState;
}

/** Runs steps as activities, within Temporal's limits. */
export class Scheduler {
  /** By activity id, for the workers to read. */
  readonly inFlight = new Map<string, Task>();
  private scheduled = 0;
  private readonly startSize = workflowInfo().historySize;

  constructor(private readonly inbox: Inbox) {}

  /** It is time for a new history. One that began with a large state must grow in proportion first. */
  get isFull(): boolean {
    const { continueAsNewSuggested, historySize, historyLength } = workflowInfo();
    const hasGrown = this.scheduled > 0 && historySize >= 1.5 * this.startSize;
    return historyLength >= MAX_EVENTS || (continueAsNewSuggested && hasGrown);
  }

  /** Calls `work` at a moment when there is room for one more activity. */
  async withRoom<T>(work: () => Promise<T>): Promise<T> {
    const hasRoom = () => this.inFlight.size < MAX_IN_FLIGHT;
    while (!hasRoom()) await CancellationScope.nonCancellable(() => condition(hasRoom));
    return await work();
  }

  async perform<Result>(task: Task): Promise<{ id: string; result: Result }> {
    const { activity, step, summary, taskQueue } = task;
    const id = String((this.scheduled += 1));
    const parcel: Parcel<Task['step']> =
      JSON.stringify(step).length <= MAX_INLINE_LENGTH ? { value: step } : { key: id };
    this.inFlight.set(id, task);
    try {
      const result = await scheduleActivity<Parcel<Result>>(activity, [parcel], {
        activityId: id,
        summary: summary.slice(0, 100),
        taskQueue,
        retry: RETRY,
        // Tools and models have their own time limits, and heartbeats tell of a lost worker.
        startToCloseTimeout: '365 days',
        heartbeatTimeout: step.settings.heartbeatTimeoutMs,
        cancellationType: 'WAIT_CANCELLATION_COMPLETED',
      });
      return { id, result: await this.inbox.open(result) };
    } finally {
      this.inFlight.delete(id);
    }
  }
}
