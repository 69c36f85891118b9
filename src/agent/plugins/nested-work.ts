import type { Attempt, CallOptions, Nesting } from '../../core/call-options.js';
import type { PendingCall } from '../../core/decision.js';
import { ToolError, ToolwrightError } from '../../core/errors.js';
import { digestOf } from '../../core/ids.js';
import type { NestedResult } from '../../core/message.js';
import type { Tool, ToolResult } from '../../core/tool.js';
import { addUsage, spentBetween, type Usage } from '../../core/usage.js';
import { refusal } from '../../registry/failure.js';
import { errorResult, nestedDecisions, pendingCalls, upgrade, waitedIn } from '../loop/loop.js';
import type { Decisions, NestedCall, NestedRun, Pause, RunEnd } from '../loop/loop.js';
import { ledBy, type Next, type Plugin, type RunStep } from '../plugin.js';
import {
  recordedEnd,
  recordedResult,
  recordedThrow,
  replayedEnd,
  replayedResult,
  shownResult,
} from './nested-records.js';

export interface Resolved {
  result?: ToolResult;
  pause?: Pause;
  usage?: Usage;
  edits?: string[];
  nested?: NestedResult[];
}

export type Resolve = (
  attempt: Attempt,
  pause: Pause | undefined,
  decisions: Decisions,
  showsWaits: boolean,
) => Promise<Resolved>;

const NAME = 'nested-work';
/** Things are only ever taken from it, so every call that has not paused can share it. */
const NOTHING = { calls: new Map<string, NestedCall>(), runs: [] };

/**
 * The calls and runs inside one call. If one of them waits, the method is unwound, and when it starts again those that
 * had finished are answered from the record.
 */
export class NestedWork implements Nesting {
  waitsFor: readonly PendingCall[] | undefined;
  /** The method has come back to something that it did before the pause. */
  hasResumed = false;
  /** What approvers changed in the calls that have finished. */
  readonly edits: string[] = [];
  /** Running the method again repeats nothing, so it may be unwound. */
  private mayPause: boolean;
  private usage?: Usage;
  private readonly decisions: Decisions;
  /** From before the pause, until the method comes back to them. */
  private readonly earlier: { calls: Map<string, NestedCall>; runs: NestedRun[] };
  private readonly done: (() => Pick<Pause, 'calls' | 'runs'>)[] = [];
  private readonly underWay: Promise<unknown>[] = [];

  constructor(
    private readonly tool: Tool | undefined,
    pause: Pause | undefined,
    decisions: Decisions,
    private readonly resolve: Resolve,
    private readonly showsWaits: boolean,
  ) {
    this.mayPause = !!(tool?.resumable ?? (tool?.idempotent || tool?.readOnly));
    this.decisions = pause ? nestedDecisions(pause, decisions) : {};
    this.earlier = pause
      ? { calls: new Map(Object.entries(pause.calls ?? {})), runs: [...(pause.runs ?? [])] }
      : NOTHING;
  }

  get isBusy(): boolean {
    return this.underWay.length > 0;
  }

  /** The plugins for the agents that run inside the call. */
  plugins(inherited: CallOptions['plugins']): Plugin[] {
    return ledBy({ name: NAME, run: (step, next) => this.track(this.run(step, next)) }, inherited);
  }

  call(key: string, attempt: Attempt & { tool: Tool }): Promise<ToolResult> {
    return this.track(
      this.mayPause && !attempt.options.dryRun ? this.recordCall(key, attempt) : this.plainCall(attempt),
    );
  }

  async settled(): Promise<void> {
    while (this.isBusy) await Promise.allSettled(this.underWay.splice(0));
  }

  /** Gives what its agents have spent. Whatever they do from here on cannot pause the run. */
  close(): Usage | undefined {
    this.mayPause = false;
    return this.usage;
  }

  record(): Pick<Pause, 'calls' | 'runs'> {
    const parts = [
      ...this.done.map((part) => part()),
      { ...this.earlier, calls: Object.fromEntries(this.earlier.calls) },
    ];
    const calls = Object.fromEntries(parts.flatMap((part) => Object.entries(part.calls ?? {})));
    return { calls, runs: parts.flatMap((part) => part.runs ?? []) };
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.underWay.push(work);
    return work;
  }

  private charge(usage: Usage | undefined): void {
    if (usage) this.usage = this.usage ? addUsage(this.usage, usage) : usage;
  }

  /** The pause itself does not travel in the error, which the method or its middleware may well catch. */
  private unwind(pending: PendingCall[] = []): never {
    this.waitsFor ??= pending;
    throw new ToolError('This call waits for a decision, and starts again once there is one.', { code: 'paused' });
  }

  private async plainCall({ args, options, start }: Attempt): Promise<ToolResult> {
    const result = await start(args, options);
    if (result.ok || !result.pending) return result;
    const remedy = `To let it pause the run, mark ${this.tool?.origin ?? ''} resumable or idempotent: it then starts again.`;
    return { ...result, error: new ToolError(`${result.error.message} ${remedy}`, result.error) };
  }

  private async recordCall(key: string, attempt: Attempt & { tool: Tool }): Promise<ToolResult> {
    const { name, readOnly } = attempt.tool;
    const known = this.earlier.calls.get(key);
    if (this.earlier.calls.delete(key)) this.hasResumed = true;
    if (!known && this.waitsFor) this.unwind();
    if (known?.result) {
      this.done.push(() => ({ calls: { [key]: known } }));
      this.edits.push(...(known.edits ?? []));
      if (known.edit) attempt.options.onEdit?.(known.edit);
      return replayedResult(known.result);
    }
    if (!known && !readOnly && [...this.earlier.calls.values()].some((call) => call.name === name && call.result)) {
      const message = `${name} ran before the pause with other arguments, so this call might repeat it, and did not run.`;
      return refusal('replay_diverged', message);
    }

    const call: NestedCall = { name };
    const { onEdit } = attempt.options;
    if (onEdit) attempt = { ...attempt, options: { ...attempt.options, onEdit: (edit) => onEdit((call.edit = edit)) } };
    const {
      result,
      pause,
      usage,
      nested,
      edits = [],
    } = await this.resolve(attempt, known?.pause, this.decisions, this.showsWaits).catch((error: unknown) => {
      const failed = known?.waited && { waited: known.waited, shown: errorResult('The tool failed.') };
      this.done.push(() => ({ calls: { [key]: { ...call, ...failed, result: recordedThrow(error) } } }));
      throw error;
    });
    this.charge(usage);
    this.edits.push(...edits);
    const waited = this.showsWaits ? (waitedIn(pause) ?? known?.waited) : undefined;
    if (waited) call.waited = waited;
    if (edits.length > 0) call.edits = edits;
    if (result && (waited ?? nested)) call.shown = shownResult({ result, nested, edits }, attempt.options.maskErrors);
    this.done.push(() => ({
      calls: { [key]: result ? { ...call, result: recordedResult(result) } : { ...call, pause } },
    }));
    return result ?? this.unwind(pause?.pending);
  }

  private async run({ run, state }: RunStep, next: Next<RunStep, RunEnd>): Promise<RunEnd> {
    const input = this.mayPause ? digestOf(run.root.name, JSON.stringify(state.messages)) : undefined;
    const { runs } = this.earlier;
    const index = runs.findIndex((known) => (known.input ?? input) === input);
    const known = index < 0 ? undefined : runs.splice(index, 1)[0];
    this.hasResumed ||= !!known;
    if (!known && this.waitsFor) this.unwind();
    if (!known && runs.length > 0) {
      const message = `An agent ran before the pause on other input, so "${run.root.name}" might repeat its work, and did not run.`;
      throw new ToolwrightError('replay_diverged', message);
    }
    if (known && known.status !== 'paused') {
      this.done.push(() => ({ runs: [known] }));
      return await replayedEnd(known, run.root);
    }

    if (this.showsWaits) state = { ...state, showsWaits: true };
    const start = known ? { run: { ...run, decisions: this.decisions }, state: upgrade(known.state) } : { run, state };
    const end = await next(start);
    this.charge(spentBetween(start.state.usage, end.state.usage));
    if (!this.mayPause) return end;
    this.done.push(() => ({ runs: [{ ...recordedEnd(end), input }] }));
    return end.status === 'paused' ? this.unwind(pendingCalls(end.state)) : end;
  }
}
