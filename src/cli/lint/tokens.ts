import { renderTool } from '../../index.js';
import type { Lintable } from './finding.js';

/** A word or a part of a long one, a few capitals, digits or marks, or a little text in another script. */
const TOKEN = /[A-Z]?[a-z]{1,10}|[A-Z]{1,4}|\d{1,3}|[!-/:-@[-^`{-~]{1,4}|[\u0080-\u07ff]{1,3}|[^\0-\u07ff]/g;

/** About how many tokens a tool's definition adds to every request. A real tokeniser would be a large dependency. */
export function estimateTokens(tool: Lintable): number {
  return JSON.stringify(renderTool(tool, 'anthropic')).match(TOKEN)?.length ?? 0;
}
