import { createHash } from 'node:crypto';
import type { MaybePromise } from '../../src/core/json.js';
import type { AnyContext } from '../../src/core/tool.js';
import { ToolError, ToolRegistry, instructionsFor } from '../../src/index.js';
import type { Decision, InstructionsContext, PendingCall, ToolContext } from '../../src/index.js';
import { checkedLimits, invalidOptions } from '../limits.js';
import { compile } from './check/compile.js';
import { declareTools } from './declarations.js';
import { ScriptRecord } from './record.js';
import { Sandbox } from './sandbox.js';
import { ScriptRun, type CodeLimits } from './script-run.js';
import { ToolCalls } from './tool-calls.js';

/** What scripts may call, and their limits. */
export interface CodeToolsOptions extends Partial<CodeLimits> {
  /** What a script may call, as `await tools.name(args)`. */
  tools?: ToolRegistry;
  /** Asked when a script calls a tool that needs approval. Without it, the agent's run pauses. */
  approve?: (pending: PendingCall, ctx: AnyContext) => MaybePromise<Decision | undefined>;
}

const DEFAULTS: CodeLimits = { timeoutMs: 30_000, maxMemoryBytes: 64 * 2 ** 20, maxLength: 10_000, maxCalls: 100 };
const MIN_MEMORY_BYTES = 16 * 2 ** 20;
const MAX_CODE_LENGTH = 2 ** 20;

/** The options of the tool that runs scripts. */
export const SCRIPT_POLICY = {
  name: 'run_javascript',
  resumable: true,
  // The interpreter applies its own limits, and says which calls took effect when one is reached.
  timeoutMs: Infinity,
  maxResultLength: Infinity,
};

/** The same whenever this very call runs, so that its writes are too. */
function seedOf({ idempotencyKey }: ToolContext): number[] {
  const digest = createHash('sha256').update(idempotencyKey).digest();
  return [0, 4, 8, 12].map((offset) => digest.readInt32LE(offset));
}

export class Interpreter {
  private readonly limits: CodeLimits;
  private readonly current: () => ToolRegistry;
  private readonly approve: CodeToolsOptions['approve'];

  constructor(options: CodeToolsOptions, current?: () => ToolRegistry) {
    this.limits = checkedLimits('CodeTools', options, DEFAULTS, ['tools', 'approve']);
    const tools = options.tools ?? new ToolRegistry();
    this.current = current ?? (() => tools);
    this.approve = options.approve;
    if (!((tools as unknown) instanceof ToolRegistry)) {
      throw invalidOptions(
        'CodeTools',
        'tools must be a registry. Use extractTools(instance) or new ToolRegistry(list)',
      );
    }
    if (this.limits.maxMemoryBytes < MIN_MEMORY_BYTES) {
      throw invalidOptions(
        'CodeTools',
        `maxMemoryBytes must be at least ${MIN_MEMORY_BYTES}, which QuickJS starts with`,
      );
    }
  }

  /** Every caller reads this, so it leaves out the tools that only some of them have. */
  describeTools(): string {
    const { tools } = this.current();
    if (tools.length === 0) return '';
    const common = tools.filter(({ enabled }) => typeof enabled !== 'function');
    return [
      'Do a job of many calls in one script, and return only what you need. A call that fails throws.',
      declareTools(common),
      ...(common.length < tools.length ? ['There may be more tools: run help() to see them all.'] : []),
    ].join('\n');
  }

  /** Of the tools that a script may call, except those of `owner`, whose guidance this is. */
  async guidance(owner: object, ctx: InstructionsContext): Promise<string> {
    if (!this.current().tools.some((tool) => tool.guidance)) return '';
    const visible = await this.current().list({ context: ctx.context, parent: null });
    const others = visible.filter(({ source }) => source?.instance !== owner);
    const text = await instructionsFor(others, ctx, ctx.reader);
    return text && `A script calls the tools below as tools.name(args).\n${text}`;
  }

  async run(code: string, ctx: ToolContext): Promise<string> {
    const { signal } = ctx;
    if (code.length > MAX_CODE_LENGTH) throw new ToolError(`A script has at most ${MAX_CODE_LENGTH} characters.`);
    const [registry, record] = [this.current(), new ScriptRecord(ctx)];
    const visible = await registry.list({ parent: ctx });
    const { value: time, isOld: isResumed } = await record.keep('start', Date.now());
    // One that has paused was checked before its first write, and is not to be told that nothing ran.
    const compiled = await compile(code, isResumed ? undefined : visible, signal);
    const names = visible.map(({ name }) => name);
    const help = (/\bhelp\(/.test(code) ? visible : []).map((tool): [string, string] => [
      tool.name,
      declareTools([tool]),
    ]);
    const calls = new ToolCalls(registry, new Set(names), record, {
      parent: ctx,
      approve: (pending) => this.approve?.(pending, ctx),
      // As objects, data takes several times the room of its text.
      dataLimit: Math.floor(this.limits.maxMemoryBytes / 8),
    });
    signal.throwIfAborted();
    const script = { ...compiled, names, help, seed: seedOf(ctx), time, isResumed };
    return new ScriptRun(script, await Sandbox.acquire(), calls, record, this.limits).run(ctx);
  }
}
