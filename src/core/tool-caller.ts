import type { Tool } from './tool.js';

/** Marks a tool that calls others of its list, and survives `{ ...tool }`. */
export const CALLS = Symbol.for('toolwright.calls');

/** Lets a container, which turns each entry of a list into its own tools, have such a tool call those. */
export interface ToolCaller extends Tool {
  readonly [CALLS]: {
    /** As they were listed. */
    entries: readonly object[];
    /** The same tool, calling `resolved` in their place. */
    over(resolved: readonly object[]): Tool;
  };
}

export const isToolCaller = (entry: unknown): entry is ToolCaller => CALLS in Object(entry);
