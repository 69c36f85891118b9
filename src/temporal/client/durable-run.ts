import type { ApplicationFailure, Client, WorkflowHandle } from '@temporalio/client';
import { setTimeout as sleep } from 'node:timers/promises';
import { resultOf } from '../../agent/index.js';
import { upgrade } from '../../agent/loop/loop.js';
import { editOf, faultInDecision, type Decision } from '../../core/decision.js';
import { ToolwrightError, type CompletedRun, type Decisions, type PendingCall } from '../../index.js';
import type { DurableStepEvent } from '../notes.js';
import { DECIDE, type End } from '../protocol.js';
import { read, withoutSecrets } from '../transfer.js';
import { follow, isAtRest, isNotFound, markOf, type Mark } from './follow.js';

/** What a durable run reports to whoever follows it. */
export type DurableEvent<Output = string> =
  | DurableStepEvent
  /** These calls have begun to wait for a decision. The events go on once they are decided. */
  | { type: 'paused'; pending: PendingCall[] }
  | { type: 'done'; result: CompletedRun<Output> };

const MAX_DECISION_LENGTH = 200_000;

/** Only the workflow knows which kind of call a decision is for. */
function faultIn(decision: Decision): string | undefined {
  const fault = faultInDecision(decision, 'external') && faultInDecision(decision, 'approval');
  if (fault) return fault;
  if (JSON.stringify(decision).length > MAX_DECISION_LENGTH)
    return `may have ${MAX_DECISION_LENGTH} characters at most`;
  const edit = editOf(decision) ?? {};
  const isIntact = JSON.stringify(withoutSecrets(edit)) === JSON.stringify(edit);
  return isIntact ? undefined : 'has a registered secret in its arguments, which cannot be stored';
}

/** JSON would drop the result of a tool that returns nothing. */
const storable = (decision: Decision): Decision =>
  withoutSecrets(typeof decision === 'object' && 'result' in decision ? { result: decision.result ?? null } : decision);

/**
 * One run on Temporal. It holds no state, so any process may make one with `runs.get(id)`.
 *
 * @example
 * for (const call of await run.pending()) await run.approve(call.id);
 */
export class DurableRun<Output = string> {
  private readonly workflow: WorkflowHandle;

  constructor(
    private readonly client: Client,
    readonly id: string,
  ) {
    this.workflow = client.workflow.getHandle(id);
  }

  /** Waits for the end, through any approvals. A run that failed or was cancelled rejects with a `RunError`. */
  async result(): Promise<CompletedRun<Output>> {
    const stored = await this.found(async () => (await this.inlineEnd()) ?? read(this.workflow, { of: 'end' }));
    const error = stored.status === 'failed' && new ToolwrightError(stored.error.code, stored.error.message);
    return resultOf({ ...stored, state: upgrade(stored.state), ...(error && { error }) }) as CompletedRun<Output>;
  }

  /** The run's events from its start, and then as they happen. Leaving the loop does not cancel the run. */
  async *events({ signal }: { signal?: AbortSignal } = {}): AsyncGenerator<DurableEvent<Output>, void> {
    const executions = await this.found(() => this.settled('executions', signal));
    for await (const event of follow(this.client, this.id, executions, { signal })) {
      if (event.type !== 'paused') {
        yield event;
        continue;
      }
      // A follower that comes late must not be asked what has been decided.
      const open = new Map((await this.pending()).map((call) => [call.id, call]));
      const pending = event.pending.filter(({ id, problem }) => open.has(id) && open.get(id)?.problem === problem);
      if (pending.length > 0) yield { type: 'paused', pending };
    }
    yield { type: 'done', result: await this.result() };
  }

  /** @internal The events after a mark, until the run ends or waits for a decision. */
  async *eventsUntilRest(from: Mark | undefined, signal: AbortSignal): AsyncGenerator<DurableStepEvent, void> {
    const executions = await this.found(() => this.settled('executions', signal));
    for await (const event of follow(this.client, this.id, executions, { from, signal, untilRest: true })) {
      if (event.type !== 'paused') yield event;
    }
  }

  /** @internal */
  mark(): Promise<Mark> {
    return markOf(this.workflow);
  }

  /** @internal A run that Temporal has forgotten, or never got, is over. */
  async phase(): Promise<{ is: 'working' | 'over' } | { is: 'waiting'; pending: PendingCall[] }> {
    const description = await this.workflow.describe().catch((error: unknown) => {
      if (!isNotFound(error)) throw error;
    });
    if (description?.status.name !== 'RUNNING') return { is: 'over' };
    const pending = isAtRest(description) ? await this.pending() : [];
    return pending.length > 0 ? { is: 'waiting', pending } : { is: 'working' };
  }

  /** The calls that wait for a decision now. */
  pending(): Promise<PendingCall[]> {
    return this.found(() => this.settled('pending'));
  }

  approve(id: string): Promise<void> {
    return this.decide({ [id]: true });
  }

  /** The model is told the reason. */
  refuse(id: string, reason?: string): Promise<void> {
    return this.decide({ [id]: { approved: false, reason } });
  }

  /** Resolves once the decisions are stored. If one of the calls is not pending, none is, and this rejects. */
  async decide(decisions: Decisions): Promise<void> {
    const given = Object.entries(decisions).flatMap(([id, decision]) => {
      if (decision === undefined) return [];
      const fault = faultIn(decision);
      if (fault) throw new ToolwrightError('invalid_decision', `The decision on "${id}" ${fault}.`);
      return [[id, storable(decision)] as const];
    });
    if (given.length === 0) return;
    try {
      await this.workflow.executeUpdate(DECIDE, { args: [Object.fromEntries(given)] });
    } catch (error) {
      const refusal = (error as Error).cause as Partial<ApplicationFailure> | undefined;
      if (refusal?.type === 'not_pending' || refusal?.type === 'invalid_decision')
        throw new ToolwrightError(refusal.type, `Run "${this.id}": ${refusal.message ?? ''}`);
      if (!isNotFound(error)) throw error;
      await this.found(() => this.workflow.describe());
      throw new ToolwrightError('not_pending', `Run "${this.id}" has ended, so no call is pending.`);
    }
  }

  /** Asks the run to stop, and `result` tells when it has. A run that has ended is left as it is. */
  async cancel(): Promise<void> {
    await this.found(() => this.workflow.cancel());
  }

  /** An execution has no answer while its state is still arriving. */
  private async settled<Of extends 'executions' | 'pending'>(of: Of, signal?: AbortSignal) {
    for (;;) {
      const answer = await read(this.workflow, { of });
      if (answer as unknown) return answer;
      if ((await this.workflow.describe()).status.name !== 'RUNNING') await this.result();
      await sleep(100, undefined, { signal });
    }
  }

  private async inlineEnd(): Promise<End | undefined> {
    try {
      return (await this.workflow.result()) as End | undefined;
    } catch (error) {
      const { name, cause } = error as Error & { cause?: ApplicationFailure };
      if (name !== 'WorkflowFailedError') throw error;
      if (cause?.name === 'CancelledFailure') return undefined;
      if (cause?.details?.length) return cause.details[0] as End | undefined;
      const code = cause?.type === 'input_incomplete' ? cause.type : 'run_terminated';
      throw new ToolwrightError(code, `Run "${this.id}" was ended from outside: ${cause?.message ?? ''}`, { cause });
    }
  }

  private async found<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (cause) {
      if (!isNotFound(cause)) throw cause;
      const remedy =
        "Check the id and the namespace. Temporal forgets a run when the namespace's retention has passed.";
      throw new ToolwrightError('unknown_run', `There is no run "${this.id}". ${remedy}`, { cause });
    }
  }
}
