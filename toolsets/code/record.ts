import type { Nesting } from '../../src/core/call-options.js';
import { callOf } from '../../src/core/scope.js';
import type { Json, Tool, ToolContext, ToolResult } from '../../src/index.js';

/** Keeps values beside the calls of a script that pauses, and gives them back when it starts again. */
export class ScriptRecord {
  private readonly nesting?: Nesting;
  private readonly keeper?: Tool;

  constructor(ctx: ToolContext) {
    const call = callOf(ctx);
    this.nesting = call?.options.nesting;
    this.keeper = call && { ...call.tool, name: '(script)', readOnly: true };
  }

  /** One of its calls waits for a decision, so the script is being unwound. */
  get isPausing(): boolean {
    return this.nesting?.waitsFor !== undefined;
  }

  /** What was kept under `key` before a pause, or else `fresh`. It rejects if the script is pausing. */
  async keep<T extends Json>(key: string, fresh: T): Promise<{ value: T; isOld: boolean }> {
    const kept: ToolResult = { ok: true, value: fresh, data: fresh, text: '' };
    const attempt = this.keeper && { tool: this.keeper, args: {}, options: {}, start: () => Promise.resolve(kept) };
    const result = (attempt && (await this.nesting?.call(`script ${key}`, attempt))) ?? kept;
    return { value: result.ok ? (result.value as T) : fresh, isOld: result !== kept };
  }
}
