import { dataOf } from '../../src/index.js';
import type { CallOptions, ToolContext, ToolRegistry, ToolResult } from '../../src/index.js';
import type { ScriptCall } from './report.js';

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

/** The JSON that answers a script's call. Secrets go before it enters the sandbox, where they could be encoded. */
export function replyTo(id: number, name: string, result: ToolResult): string {
  if (result.ok) {
    const value = dataOf(result);
    if (!result.incomplete) return JSON.stringify({ id, value });
    return JSON.stringify({ id, error: `${name} ran, but not all of its result could be read. Ask for less.` });
  }
  const advice = result.pending
    ? ' Nobody can be asked from this script: call the tool directly, or tell the user.'
    : '';
  return JSON.stringify({ id, error: `${name}: ${result.text.replace(/^Error: /, '')}${advice}` });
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
    private readonly ctx: ToolContext,
    private readonly approve: CallOptions['approve'],
  ) {}

  /** Gives `undefined` for a call that was dropped before it started. */
  call(name: string, args: string): Promise<ToolResult | undefined> {
    // A tool that is hidden from this caller must not be told from one that does not exist.
    const tool = this.visible.has(name) ? this.registry.get(name) : undefined;
    const readOnly = tool?.readOnly === true;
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
    if (this.running.size > 0) this.stops.reads.abort();
    await Promise.all(this.running.values());
  }

  cancelWrites(reason?: unknown): void {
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
    const options = { parent: this.ctx, signal, approve: this.approve };
    try {
      const result = await this.registry.call(call.name, call.arguments, options);
      Object.assign(call, outcomeOf(result));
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
  if (result.ok) return { status: 'took effect' };
  const { error } = result;
  const { code = '' } = error as { code?: string };
  if (REFUSALS.includes(code) || result.text.endsWith('It did not run.')) return { status: 'did not run', error };
  return { status: code === 'cancelled' || code === 'timeout' ? 'outcome unknown' : 'failed, perhaps part-way', error };
}
