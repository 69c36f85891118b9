import type { Context } from '@temporalio/activity';
import type { WorkflowHandle } from '@temporalio/client';
import { followSignal, startTimer } from '../../core/abort.js';
import { deliveriesOf } from '../pages.js';
import type { Entry } from '../notes.js';
import { MAX_RUN_BYTES, RESULT_PAGE, type Heartbeat, type Parcel } from '../protocol.js';
import { fitsInline } from '../transfer.js';

const BEATS_PER_TIMEOUT = 5;
export const LIVE_INTERVAL_MS = 200;

/** One attempt at an activity: its heartbeats, its cancellation, and what it can know of the attempts before it. */
export class Attempt {
  readonly id: string;
  readonly number: number;
  readonly workflow: WorkflowHandle;
  readonly executionId: string;
  /** An earlier attempt may have had an effect, or may still be at work. */
  readonly isRepeat: boolean;
  private readonly stop: ReturnType<typeof followSignal>;
  private readonly timers: (NodeJS.Timeout | undefined)[];
  private details: Heartbeat = {};
  private showing?: NodeJS.Timeout;
  private started = false;

  constructor(private readonly context: Context) {
    const { activityId, attempt, heartbeatTimeoutMs = 0, workflowExecution } = context.info;
    const { workflowId = '', runId = '' } = workflowExecution ?? {};
    this.id = activityId;
    this.number = attempt;
    this.executionId = runId;
    this.workflow = context.client.workflow.getHandle(workflowId, runId);
    this.isRepeat = attempt - 1 !== ((context.info.heartbeatDetails as Heartbeat | undefined)?.unstarted ?? 0);
    this.stop = followSignal(context.cancellationSignal);
    this.timers = [setInterval(() => context.heartbeat(this.details), heartbeatTimeoutMs / BEATS_PER_TIMEOUT)];
  }

  get signal(): AbortSignal {
    return this.stop.signal;
  }

  /** It was stopped although the run goes on: the worker is shutting down, or the server has given up on it. */
  get isInterrupted(): boolean {
    const details = this.context.cancellationDetails;
    return !!details && !details.cancelRequested;
  }

  abort(reason: Error): void {
    this.stop.abort(reason);
  }

  abortAt(time: number, reason: Error): void {
    if (time <= Date.now()) this.stop.abort(reason);
    else this.timers.push(startTimer(() => this.stop.abort(reason), time - Date.now()));
  }

  /** Soon, and once for all that has happened by then: a model sends far more pieces than are worth a heartbeat. */
  show(live: () => Entry[]): void {
    this.showing ??= setTimeout(() => {
      this.showing = undefined;
      this.context.heartbeat((this.details = { live: live() }));
    }, LIVE_INTERVAL_MS);
  }

  /**
   * Comes before anything that must not happen twice. A worker that stalled while it held the task learns here, from
   * the server, that another attempt has taken its place.
   */
  async claim(): Promise<void> {
    try {
      await this.context.client.activity.heartbeat(this.context.info.taskToken, this.details);
    } catch (error) {
      if ((error as Error).name !== 'ActivityCancelledError') throw error;
      this.stop.abort(error);
    }
    this.begin();
  }

  /** From here on it may have an effect. */
  begin(): void {
    this.started = true;
  }

  /** Tells the next attempt if it is free to act. Should that word be lost, it assumes that it is not. */
  giveUp(): void {
    this.context.heartbeat(this.started || this.isRepeat ? {} : { unstarted: this.number });
  }

  /** Gives nothing if the history has no room for the value. */
  async pack<T>(value: T): Promise<Parcel<T> | undefined> {
    const json = JSON.stringify(value);
    if (fitsInline(json)) return { value };
    const key = `${this.id}.${this.number}`;
    const send = async () => {
      for (const page of deliveriesOf(key, json)) {
        if (page.bytes > MAX_RUN_BYTES) return undefined;
        await this.workflow.executeUpdate(RESULT_PAGE, { args: [page] });
      }
      return { key };
    };
    try {
      // The client's calls would otherwise end with a cancelled activity, whose result must still be kept.
      return await this.context.client.withAbortSignal(new AbortController().signal, send);
    } catch (error) {
      if ((error as Error).name === 'WorkflowUpdateFailedError') return undefined;
      throw error;
    }
  }

  end(): void {
    this.stop.release();
    for (const timer of [...this.timers, this.showing]) clearTimeout(timer);
  }
}
