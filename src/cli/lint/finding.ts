import type { Tool } from '../../index.js';

export interface Finding {
  /** A stable snake_case name. */
  rule: string;
  /** An error breaks a provider or a caller; a warning makes a model choose or call less well. */
  severity: 'error' | 'warning';
  /** The tool's name; absent when the finding is about the whole set. */
  tool?: string;
  /** `Class.method`. */
  origin?: string;
  message: string;
  fix: string;
}

export type Fault = Omit<Finding, 'tool' | 'origin'>;

export type Lintable = Pick<Tool, 'name' | 'description' | 'inputSchema' | 'origin' | 'strict' | 'source'>;

export const about = ({ name, origin }: Lintable, fault: Fault): Finding => ({ tool: name, origin, ...fault });

/** `a`, `b` and 3 more. */
export function quoteAll(names: readonly string[]): string {
  const shown = names.slice(0, 8).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
