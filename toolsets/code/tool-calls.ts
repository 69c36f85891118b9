import { dataOf } from '../../src/index.js';
import type { CallOptions, Json, Tool, ToolFailure, ToolRegistry, ToolResult } from '../../src/index.js';
import type { ScriptRecord } from './record.js';
import { CALL_DIRECTLY, type ScriptCall } from './report.js';

const CONCURRENT_CALLS = 8;
const REFUSALS = [
  'unknown_tool',
  'invalid_arguments',
  'forbidden',
  'approval_required',
  'approval_denied',
  'replay_diverged',
];

interface Queued {
  call: ScriptCall;
  concurrent: boolean;
  settle: (result: ToolResult | undefined) => void;
  reject: (error: unknown) => void;
}

const isPartial = (result: ToolResult): result is ToolFailure & { error: { partial?: Json } } =>
  !result.ok && (result.error as { code?: string }).code === 'partial_result';

/** What answers a script's call. Secrets go before it enters the sandbox, where they could be encoded. */
export function replyTo(name: string, result: ToolResult): { value?: Json; error?: string } {
  if (result.ok) return { value: dataOf(result) };
  const text = result.text.replace(/^Error: /, '');
  if (isPartial(result))
    return { value: result.error.partial, error: `${text} If a part is enough, catch this and use error.partial.` };
  if ((result.error as { code?: string }).code === 'unknown_tool') return { error: `${name}: ${text}${CALL_DIRECTLY}` };
  const advice = result.pending
    ? ' Nobody can be asked from this script: call the tool directly, or tell the user.'
    : '';
  return { error: `${name}: ${text}${advice}` };
}

/** One script's calls. As in an agent's turn, neighbouring reads run together, and nothing overtakes a write. */
export class ToolCalls {
  readonly made: ScriptCall[] = [];
  private readonly queue: Queued[] = [];
  private readonly running = new Map<Queued, Promise<void>>();
  private readonly stops = { reads: new AbortController(), writes: new AbortController() };

  constructor(
    private readonly registry: ToolRegistry,
    private readonly visible: ReadonlySet<string>,
    private readonly record: ScriptRecord,
    private readonly options: Pick<CallOptions, 'parent' | 'approve' | 'dataLimit'>,
  ) {}

  /** A tool that is hidden from this caller must not be told from one that does not exist. */
  toolNamed(name: string): Tool | undefined {
    return this.visible.has(name) ? this.registry.get(name) : undefined;
  }

  mayWrite(name: string): boolean {
    return this.toolNamed(name)?.readOnly !== true;
  }

  /** Gives `undefined` for a call that was dropped before it started. */
  call(name: string, args: string): Promise<ToolResult | undefined> {
    const [tool, readOnly] = [this.toolNamed(name), !this.mayWrite(name)];
    const call: ScriptCall = { name, arguments: args, readOnly, status: 'did not run' };
    this.made.push(call);
    return new Promise((settle, reject) => {
      this.queue.push({ call, concurrent: readOnly || tool?.concurrent === true, settle, reject });
      this.advance();
    });
  }

  /** Starts no more calls and cancels the reads. Writes under way may finish, so that their outcome is known. */
  async close(): Promise<void> {
    for (const { settle } of this.queue.splice(0)) settle(undefined);
    // A read that a pause cancelled would be on record as failed when the script starts again.
    if (this.running.size > 0 && !this.record.isPausing) this.stops.reads.abort();
    await Promise.all(this.running.values());
  }

  cancel(reason?: unknown): void {
    this.stops.reads.abort(reason);
    this.stops.writes.abort(reason);
  }

  private advance(): void {
    for (let next = this.queue[0]; next && this.mayStart(next); next = this.queue[0]) {
      this.queue.shift();
      this.running.set(next, this.run(next));
    }
  }

  private mayStart({ concurrent }: Queued): boolean {
    const [first] = this.running.keys();
    return !first || (concurrent && first.concurrent && this.running.size < CONCURRENT_CALLS);
  }

  private async run(queued: Queued): Promise<void> {
    const { call } = queued;
    const { signal } = this.stops[call.readOnly ? 'reads' : 'writes'];
    try {
      const onEdit = (edit: string) => (call.arguments = edit);
      const result = await this.registry.call(call.name, call.arguments, { ...this.options, signal, onEdit });
      Object.assign(call, outcomeOf(result));
      if (isPartial(result)) {
        // The record of a failure has only its text.
        const kept = await this.record.keep(`part ${this.made.indexOf(call)}`, result.error.partial ?? null);
        result.error.partial = kept.value;
      }
      queued.settle(result);
    } catch (error) {
      Object.assign(call, { status: 'failed, perhaps part-way', error });
      queued.reject(error);
      void this.close();
    }
    this.running.delete(queued);
    this.advance();
  }
}

function outcomeOf(result: ToolResult): Pick<ScriptCall, 'status' | 'error'> {
  if (result.ok || isPartial(result)) return { status: 'took effect' };
  const { error } = result;
  const { code = '' } = error as { code?: string };
  if (REFUSALS.includes(code) || result.text.endsWith('It did not run.')) return { status: 'did not run', error };
  return { status: code === 'cancelled' || code === 'timeout' ? 'outcome unknown' : 'failed, perhaps part-way', error };
}
