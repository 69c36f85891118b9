import { clip } from '../core/text.js';
import type { Issue } from '../core/tool.js';

/** Past this many faults in one value, more would only cost time and tokens. */
export const MAX_ISSUES = 50;

export function formatPath(path: Issue['path']): string {
  const steps = path.map((key, index) => {
    if (typeof key === 'number') return `[${key}]`;
    if (/^[\p{L}_$][\p{L}\d_$]{0,60}$/u.test(key)) return index === 0 ? key : `.${key}`;
    return `[${JSON.stringify(clip(key))}]`;
  });
  return steps.join('');
}

/** One line per fault. `whole` names the value itself, for a fault with an empty path. */
export function formatIssues(issues: readonly Issue[], whole: string): string {
  const lines = issues.slice(0, MAX_ISSUES).map(({ path, message }) => `- ${formatPath(path) || whole}: ${message}`);
  if (issues.length >= MAX_ISSUES) lines.push(`Only the first ${MAX_ISSUES} faults are listed.`);
  return lines.join('\n');
}
