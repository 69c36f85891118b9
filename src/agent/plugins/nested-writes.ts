import type { Attempt, CallOptions, Nesting } from '../../core/call-options.js';
import { approves, editOf } from '../../core/decision.js';
import { messageOf } from '../../core/errors.js';
import { digestOf } from '../../core/ids.js';
import type { NestedWrite, ToolMessage } from '../../core/message.js';
import { removeSecrets } from '../../core/secrets.js';
import type { Tool, ToolResult } from '../../core/tool.js';
import { refusal } from '../../registry/failure.js';
import { parseArguments } from '../../registry/parse-arguments.js';
import { answeredIn, inOneLine, markOf, mayHaveRun } from '../compaction/writes.js';
import { neverStarted } from '../conversations/shown.js';
import { EDIT_NOTE } from '../edit-note.js';
import type { RunEnd, RunState } from '../loop/loop.js';
import {
  ledBy,
  type AgentView,
  type Next,
  type Plugin,
  type RunStep,
  type ToolOutcome,
  type ToolStep,
} from '../plugin.js';
import { teamOf } from '../team.js';

/** A call of an agent that runs inside another call. */
type InnerStep = ToolStep & { outerWrites?: NestedWrites };

const idOf = (name: string, idempotencyKey = ''): string => digestOf(name, idempotencyKey).slice(0, 12);

function outcomeIn(result: Pick<ToolMessage, 'content' | 'isError'>): NestedWrite['outcome'] {
  if (!result.isError) return 'done';
  if (neverStarted(result)) return 'not run';
  return mayHaveRun(result.content) ? 'unknown' : 'failed';
}

function outcomeOf(result: ToolResult, { nesting }: CallOptions): NestedWrite['outcome'] {
  if (nesting?.waitsFor) return 'unknown';
  if (!result.ok && result.pending) return result.pending.kind === 'external' ? 'unknown' : 'not run';
  return outcomeIn({ content: result.text, isError: !result.ok });
}

function described(name: string, args: unknown): Pick<NestedWrite, 'excerpt' | 'mark'> {
  const parsed = parseArguments(args);
  const text = parsed.issues ? '…' : removeSecrets(JSON.stringify(parsed.value));
  return { excerpt: inOneLine(text), mark: markOf(name, args) };
}

/** A call's nesting, with each call inside it started through the log. */
class Watched implements Nesting {
  constructor(
    private readonly log: NestedWrites,
    private readonly options: CallOptions,
  ) {}

  get waitsFor(): Nesting['waitsFor'] {
    return this.options.nesting?.waitsFor;
  }

  call(key: string, attempt: Attempt & { tool: Tool }): Promise<ToolResult> {
    const { nesting, dataLimit } = this.options;
    // Only a script asks for whole data of its own accord.
    const isScripted = attempt.options.dataLimit !== undefined && dataLimit === undefined;
    const start: Attempt['start'] = (args, options) => this.log.startNested({ ...attempt, args, options }, isScripted);
    return nesting?.call(key, { ...attempt, start }) ?? start(attempt.args, attempt.options);
  }
}

/**
 * The writes inside one call, at any depth and through all its pauses. Each is noted before it starts. It is a plugin of
 * the agents that run inside the call.
 */
export class NestedWrites implements Plugin {
  readonly name = 'pauses';
  #writes?: Map<string, NestedWrite>;
  #isClosed = false;

  constructor(private readonly step: InnerStep) {
    const earlier = step.pause?.writes;
    if (earlier) this.#writes = new Map(earlier);
  }

  /** Work that a finished call has left behind is its own affair. */
  close(): ReadonlyMap<string, NestedWrite> | undefined {
    this.#isClosed = true;
    return this.#writes;
  }

  /** Starts the call itself, which is a nested write of the call that its agent runs in, if any. */
  start(attempt: Attempt): Promise<ToolResult> {
    const { args, start } = attempt;
    const options = this.watching(attempt.options);
    return this.step.outerWrites?.around({ ...attempt, options }, true) ?? start(args, options);
  }

  /** Starts a call that the tool makes. */
  startNested(attempt: Attempt, isScripted: boolean): Promise<ToolResult> {
    return this.around({ ...attempt, options: this.watching(attempt.options) }, isScripted);
  }

  tool(step: ToolStep, next: Next<ToolStep, ToolOutcome>): Promise<ToolOutcome> {
    return next({ ...step, outerWrites: this } as InnerStep);
  }

  async run(step: RunStep, next: Next<RunStep, RunEnd>): Promise<RunEnd> {
    const end = await next(step);
    if (end.status !== 'paused') await this.catchUp(step.run.root, end.state).catch(() => undefined);
    return end;
  }

  private watching(options: CallOptions): CallOptions {
    return { ...options, nesting: new Watched(this, options), plugins: ledBy(this, options.plugins) };
  }

  /** @param isModels The arguments are a model's work. Those that the application's code gives are not for one to read. */
  private async around({ tool, args, options, start }: Attempt, isModels: boolean): Promise<ToolResult> {
    if (!tool || tool.readOnly || options.dryRun) return await start(args, options);
    const { name } = tool;
    const id = idOf(name, options.idempotencyKey);
    let write = this.#writes?.get(id) ?? { name, ...(isModels && described(name, args)) };
    const note = (outcome: NestedWrite['outcome']) => this.note([[id, { ...write, outcome }]]);
    // If this fails, the record still tells the truth.
    const end = (outcome: NestedWrite['outcome']) => note(outcome).catch(() => undefined);
    const approve: CallOptions['approve'] = async (pending) => {
      const decision = await options.approve?.(pending);
      // An edit that was refused may be on record, so a plain yes counts too.
      const approved = isModels && approves(decision) && described(name, editOf(decision) ?? args);
      if (approved && approved.mark !== write.mark) {
        write = { ...write, ...approved };
        await note('unknown');
      }
      return decision;
    };
    const hasStarted = this.#writes?.get(id)?.outcome === 'unknown';
    try {
      await note('unknown');
    } catch (cause) {
      if (!hasStarted) await end('not run');
      return refusal(
        'store_failed',
        `${name} did not run, since it could not be put on record first: ${messageOf(cause)}`,
      );
    }
    const result = await start(args, options.approve ? { ...options, approve } : options).catch(
      async (error: unknown) => {
        await end(outcomeIn({ content: messageOf(error), isError: true }));
        throw error;
      },
    );
    const outcome = outcomeOf(result, options);
    await end(hasStarted && outcome === 'not run' ? 'unknown' : outcome);
    return result;
  }

  /** An agent whose steps were taken in other processes is known only by its history. */
  private async catchUp(root: AgentView, { messages, inputStart, runId }: RunState): Promise<void> {
    const missed: [string, NestedWrite][] = [];
    for (const [{ id: callId, name, arguments: args }, result] of answeredIn(messages.slice(inputStart))) {
      const id = idOf(name, `${runId}:${callId}`);
      const tool = [...teamOf(root).values()].map(({ tools }) => tools.get(name)).find(Boolean);
      if (!tool || tool.readOnly || this.#writes?.has(id)) continue;
      const edit = tool.needsApproval && EDIT_NOTE.exec(result.content);
      const given = edit && edit[1] === name ? edit[2] : args;
      missed.push([id, { name, ...described(name, given), outcome: outcomeIn(result) }]);
      for (const [index, write] of (result.writes ?? []).entries()) missed.push([`${id}.${index}`, write]);
    }
    if (missed.length > 0) await this.note(missed);
  }

  private async note(changes: [string, NestedWrite][]): Promise<void> {
    if (this.#isClosed) return;
    const writes = (this.#writes ??= new Map<string, NestedWrite>());
    for (const [id, write] of changes) writes.set(id, write);
    await Promise.all([this.step.onWrites?.([...writes.values()]), this.step.outerWrites?.note(changes)]);
  }
}
