import { isRecord } from '../../src/core/json.js';

const CUT = /there (?:are|is|may be) more|continue with|more tables|only the start|names alone are too long/i;
const CUT_VALUE = /… \[cut: \d+ bytes in all\]$/;

function noteOf(value: unknown): unknown {
  if (typeof value === 'string') return /^\n\[(.*)\]$/.exec(value.slice(value.lastIndexOf('\n')))?.[1];
  return isRecord(value) ? value.note : undefined;
}

/** What a toolset says of a result that it has cut. A model would read that, but a script computes on regardless. */
export function cutNote(value: unknown): string | undefined {
  const note = noteOf(value);
  if (typeof note === 'string' && CUT.test(note)) return note;
  const cells: unknown[] = isRecord(value) && Array.isArray(value.rows) ? value.rows.flat() : [];
  const isCut = cells.some((cell) => typeof cell === 'string' && CUT_VALUE.test(cell.slice(-50)));
  return isCut ? 'A long value was cut. Read it in parts, with substr().' : undefined;
}
