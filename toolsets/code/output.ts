import type { ToolContext } from '../../src/index.js';
import { excerpt } from './report.js';

/** The most of a log, and of a result, that is kept for the model to page through. Both fit in what a history keeps. */
export const KEPT_LENGTH = 450_000;

interface Output {
  log: string;
  returned: string;
  notes: string[];
}

/** What the model reads. The log and the result are cut apart, so that a long log hides no result. */
export function showOutput({ log, returned, notes }: Output, maxLength: number, ctx: ToolContext): string {
  const parts = [log.replace(/\n$/, ''), returned].filter(Boolean);
  if (parts.every(({ length }) => length <= maxLength))
    return [...(parts.length > 0 ? parts : ['The script finished, but returned and logged nothing.']), ...notes].join(
      '\n',
    );

  const within = (length: number, mark: string) => parts.map((part) => excerpt(part, length, mark));
  const reason = `Cut off at ${maxLength} characters. Return or log less.`;
  const shown = [...notes, ...within(maxLength, '…'), `[${reason}]`].join('\n');
  const kept = Math.max(maxLength, KEPT_LENGTH);
  const whole = [...notes, ...within(kept, `\n[Only the first ${kept} characters were kept.]`)].join('\n');
  ctx.markPartial(reason, { shown, whole });
  return shown;
}
