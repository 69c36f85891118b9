import { CancellationScope } from '@temporalio/workflow';
import { EARLIER_STEPS, TurnRecord, UNREPORTED, closeTurn, errorResult } from '../../agent/loop/loop.js';
import type { Outcome, RunState, Slot } from '../../agent/loop/loop.js';
import type { ToolCall } from '../../core/message.js';
import type { Ledger, RecordStep, Settings } from '../protocol.js';
import type { Scheduler } from './scheduler.js';

const NOT_YET = errorResult('This call has not run yet. It may still run, so do not make it again.');
const PART_WAY = errorResult(`This call waits part-way, and may still go on. ${EARLIER_STEPS}`);

/** Another run may read the record while this one goes on, and must not take a call that waits for one that is off. */
const asItStands = (slot: Slot): Slot => ({ ...slot, result: slot.result ?? (slot.pause?.under ? PART_WAY : NOT_YET) });

/** The one entry that stands for the run in its conversation. It holds only messages, so no process can resume it. */
export class ConversationRecord {
  private readonly turn = new TurnRecord();
  private queue = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly ledger: Ledger,
    private readonly scheduler: Scheduler,
  ) {}

  /** Puts a write on record before it starts and after it ends. A read is only noted, for the next record. */
  async around(state: RunState, call: ToolCall, writes: boolean, work: () => Promise<Outcome>): Promise<Outcome> {
    if (writes) {
      this.turn.note(state, call, UNREPORTED);
      await this.write(this.turn.applyTo(state));
    }
    const outcome = await work();
    this.turn.note(state, call, outcome);
    if (writes) await this.write(this.turn.applyTo(state));
    return outcome;
  }

  /** Writes take effect in the order of asking, and outlast a cancellation and an outage of the store. */
  write({ turn, ...state }: RunState): Promise<void> {
    const whole = closeTurn({ ...state, turn: turn && { ...turn, slots: turn.slots.map(asItStands) } });
    const messages = whole.messages.slice(state.inputStart);
    const send = async () => {
      const revision = (this.ledger.revision ?? 0) + 1;
      const step: RecordStep = { settings: this.settings, hops: [], runId: state.runId, revision };
      await this.scheduler.perform({ activity: 'record', step, summary: `Revision ${revision}`, messages });
      this.ledger.revision = revision;
    };
    return (this.queue = this.queue.then(() => CancellationScope.nonCancellable(send)));
  }
}
