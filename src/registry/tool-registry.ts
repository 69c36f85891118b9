import type { CallOptions } from '../core/call-options.js';
import { ToolContext } from '../core/context.js';
import { brand } from '../core/errors.js';
import { promiseOf } from '../core/json.js';
import { nearestTool } from '../core/nearest.js';
import { callOf, inherit } from '../core/scope.js';
import { clip } from '../core/text.js';
import type { Tool, ToolFailure, ToolGuard, ToolMiddleware, ToolResult } from '../core/tool.js';
import { list } from '../schema/validation/describe.js';
import { refusal } from './failure.js';
import { indexByName } from './index-by-name.js';
import { callTool, isEnabled } from './pipeline.js';
import type { Embed } from '../core/meaning-index.js';
import { rankTools } from './search/rank-tools.js';

/** The options of `registry.search`. Only tools that are enabled for the caller are found. */
export interface SearchOptions extends CallOptions {
  limit?: number;
  /** Adds meaning to the match of words. */
  embed?: Embed;
}

/**
 * A set of tools, and the one way to call them. `filter`, `prefix` and `merge` give a new registry; `use`, `guard` and
 * `replace` change this one, so that a protection holds whether or not you keep the return value.
 *
 * @example
 * const result = await extractTools(new Calculator()).call('add', { a: 2, b: 3 });
 * result.text; // '5'
 */
export class ToolRegistry implements Iterable<Tool> {
  // Private members stay out of the declarations, or the ESM and CommonJS types would not fit each other.
  /** @internal */
  private byName = new Map<string, Tool>();
  /** @internal */
  private all: readonly Tool[] = [];
  /** @internal */
  private dependsOnCaller = false;
  /** @internal */
  private readonly wrappers: ((tool: Tool) => Tool)[] = [];
  /** @internal */
  private listeners?: Set<() => void>;

  constructor(tools: Iterable<Tool> = []) {
    this.load(tools);
  }

  get size(): number {
    return this.all.length;
  }

  /** Every tool, in order. It is the same array until the registry changes. */
  get tools(): readonly Tool[] {
    return this.all;
  }

  [Symbol.iterator](): Iterator<Tool> {
    return this.all.values();
  }

  get(name: string): Tool | undefined {
    return this.byName.get(name);
  }

  /** The tools that are `enabled` for one caller. */
  async list(options: CallOptions = {}): Promise<readonly Tool[]> {
    if (!this.dependsOnCaller) return this.all;
    const { all } = this;
    const init = inherit(options);
    const verdicts = all.map(async (tool) => isEnabled(tool, new ToolContext({ ...init, toolName: tool.name })));
    const enabled = await Promise.all(verdicts);
    return all.filter((_tool, index) => enabled[index]);
  }

  /**
   * Takes one call through the pipeline. Inside a tool, pass `{ parent: ctx }`. A failure is a result: it rejects only
   * for a tool with `onError: 'throw'`, for a missing `parent`, and to unwind a method whose run pauses.
   *
   * @param args JSON text, or a value.
   */
  call(name: string, args?: unknown, options: CallOptions = {}): Promise<ToolResult> {
    return promiseOf(() => this.start(name, args, options));
  }

  /**
   * The enabled tools that best fit a query, best first: ten at most, unless `limit` says otherwise.
   *
   * @example
   * const [best] = await registry.search('money back for a late order', { limit: 1 });
   */
  async search(query: string, { limit = 10, embed, ...options }: SearchOptions = {}): Promise<Tool[]> {
    const [ranked, enabled] = await Promise.all([rankTools(this.all, query, embed), this.list(options)]);
    const allowed = enabled === this.all ? undefined : new Set(enabled);
    return (allowed ? ranked.filter((tool) => allowed.has(tool)) : ranked).slice(0, limit);
  }

  filter(keep: (tool: Tool) => unknown): ToolRegistry {
    return new ToolRegistry(this.all.filter(keep));
  }

  /** `prefix('orders')` and `prefix('orders_')` both turn `search` into `orders_search`. */
  prefix(prefix: string): ToolRegistry {
    const start = /(^|[_-])$/.test(prefix) ? prefix : `${prefix}_`;
    return new ToolRegistry(this.all.map((tool) => changed(tool, { name: start + tool.name })));
  }

  merge(...others: (Iterable<Tool> | Tool)[]): ToolRegistry {
    return new ToolRegistry([...this.all, ...others.flatMap((other) => (isToolList(other) ? [...other] : other))]);
  }

  /** Wraps the execution of every call. The first middleware added is the outermost. */
  use(middleware: ToolMiddleware): this {
    return this.wrap((tool) => changed(tool, { middleware: including(tool.middleware, middleware) }));
  }

  /** Authorises every call, and those nested in it, before anyone is asked to approve. Only `true` lets one go on. */
  guard(guard: ToolGuard): this {
    return this.wrap((tool) => changed(tool, { guards: including(tool.guards, guard) }));
  }

  /** Swaps all tools for others, keeping middleware and guards. Agents see the change from their next turn. */
  replace(tools: Iterable<Tool>): this {
    this.load(Array.from(tools, (tool) => this.wrappers.reduce((wrapped, wrap) => wrap(wrapped), tool)));
    for (const listener of this.listeners ?? []) listener();
    return this;
  }

  /** Calls `listener` after each `replace`, and returns the way to stop. */
  onReplace(listener: () => void): () => void {
    const listeners = (this.listeners ??= new Set()).add(listener);
    return () => void listeners.delete(listener);
  }

  /** @internal */
  private start(name: string, args: unknown, given: CallOptions): Promise<ToolResult> {
    const tool = this.byName.get(name);
    const options = inherit(given);
    const unknownTool = () => this.unknownTool(name, given);
    if (!tool) return unknownTool();
    const parent = given.parent && callOf(given.parent);
    if (parent?.stage !== 'running') return callTool(tool, args, options, unknownTool);

    const key = parent.keyFor(name, args);
    const keyed = { ...options, idempotencyKey: options.idempotencyKey ?? `${parent.ctx.idempotencyKey}_${key}` };
    const start = (args: unknown, options: CallOptions) => callTool(tool, args, options, unknownTool);
    return parent.options.nesting?.call(key, { tool, args, options: keyed, start }) ?? start(args, keyed);
  }

  /** @internal */
  private wrap(wrapper: (tool: Tool) => Tool): this {
    this.wrappers.push(wrapper);
    return this.load(this.all.map(wrapper));
  }

  /** @internal */
  private load(tools: Iterable<Tool>): this {
    this.byName = indexByName(tools);
    this.all = [...this.byName.values()];
    this.dependsOnCaller = this.all.some(({ enabled }) => typeof enabled === 'function');
    return this;
  }

  /** @internal A tool that is disabled for this caller reads exactly like one that does not exist. */
  private async unknownTool(name: string, options: CallOptions): Promise<ToolFailure> {
    const names = (await this.list(options).catch(() => [])).map((tool) => tool.name);
    const guess = nearestTool(name, names);
    const hint = guess ? ` Did you mean "${guess}"?` : '';
    const choice = names.length > 0 ? `The tools are: ${list(names)}.` : 'No tools are available.';
    return refusal('unknown_tool', `There is no tool named "${clip(name)}".${hint} ${choice}`);
  }
}
brand(ToolRegistry, Symbol.for('toolwright.ToolRegistry'));

/** Keeps a getter, by which a tool such as an agent is `readOnly` only for as long as its own tools are. */
function changed(tool: Tool, fields: Partial<Tool>): Tool {
  const readOnly = Object.getOwnPropertyDescriptor(tool, 'readOnly');
  const copy = { ...tool, ...fields };
  return readOnly?.get ? Object.defineProperty(copy, 'readOnly', readOnly) : copy;
}

/** A tool that comes back through `replace` has its middleware and guards already, and must not run them twice. */
function including<T>(items: readonly T[] = [], item: T): readonly T[] {
  return items.includes(item) ? items : [...items, item];
}

function isToolList(value: Iterable<Tool> | Tool): value is Iterable<Tool> {
  return Symbol.iterator in Object(value);
}
