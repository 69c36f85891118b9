import { dateIn } from './dates.js';
import { numberIn } from './numbers.js';
import type { Cell, Kind, Meaning } from './sheet.js';
import { timeIn } from './times.js';

const LONGEST_VALUE = 64;
const MISSING = /^(#?n\/a|n\.?a\.?|nan|null|none|nil|\\N|[-–—?.]{1,3}|\p{Sc} ?-|- ?\p{Sc})?$/iu;
const ERROR = /^#(DIV\/0!|NAME\?|(VALUE|REF|NUM|NULL|SPILL|CALC|UNCALCULATED)!|#{3,})$/;

const only = (kind: Kind): Meaning => ({ kind, values: [] });

/** All that one cell could mean. Its column decides. */
export function meaningOf(cell: Cell): Meaning {
  if (typeof cell === 'number' || /^-?(0|[1-9]\d{0,14})(\.\d\d?)?$/.test(cell)) {
    const value = Number(cell);
    return { kind: 'number', values: [value, typeof cell === 'string' && cell.includes('.') ? undefined : value] };
  }
  if (cell.length > LONGEST_VALUE) return only('text');
  if (MISSING.test(cell)) return only('missing');
  if (ERROR.test(cell)) return only('error');
  if (/^(true|false)$/i.test(cell)) return { kind: 'boolean', values: [Number(cell.length === 4)] };
  if (/^(0\d+|-?\d{16,}|\+\d{8,})$/.test(cell)) return only('code');
  return (/[\d０-９]/.test(cell) && (dateIn(cell) ?? numberIn(cell) ?? timeIn(cell))) || only('text');
}
