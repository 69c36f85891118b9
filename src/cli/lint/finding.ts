import type { Tool } from '../../index.js';
import type { Finding } from './finding-type.js';

export type { Finding };

export type Fault = Omit<Finding, 'tool' | 'origin'>;

export type Lintable = Pick<Tool, 'name' | 'description' | 'inputSchema' | 'origin'> & Partial<Tool>;

export const about = ({ name, origin }: Lintable, fault: Fault): Finding => ({ tool: name, origin, ...fault });

/** `a`, `b` and 3 more. */
export function quoteAll(names: readonly string[]): string {
  const shown = names.slice(0, 8).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
