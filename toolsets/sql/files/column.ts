import { quoteText } from '../names.js';
import { DATE_ORDERS, MONTH, utcOf } from './dates.js';
import { meaningOf } from './meaning.js';
import { DECIMAL_MARKS } from './numbers.js';
import type { SheetReading } from './options.js';
import { UNCALCULATED, type Cell, type Kind, type Meaning, type Remark } from './sheet.js';

type Place = Pick<Remark, 'line' | 'value'>;

/** What the cells of one kind in a column have shown. */
interface Evidence {
  count: number;
  first: Place;
  /** For each reading, the first cell that it does not fit. */
  misfits: (Place | undefined)[];
  /** For each two readings, at the sum of their indexes, the first cell on which they differ. */
  splits: (Place | undefined)[];
}

export interface ColumnType {
  type: string;
  comment?: string;
  doubt?: Remark;
  /** Whether it holds numbers or dates that had to be left as text. */
  isUnread?: boolean;
  /** For a column of words, why it has no sum. */
  wordy?: Remark;
  /** A cell as an SQL literal. */
  literal: (cell: Cell) => string;
  /** For dates of which few have a time: the day alone. */
  dayLiteral?: (cell: Cell) => string;
}

const [DAY_1970, DAY_2050] = [25_569, 54_789];
const DATE_NAME = /(^|_)(date|datum|day|due|start|end)(_|$)|(_at|_on|ed|date)$/;
const CODE_NAME = /(^|_)(id|no|nr|sku|zip|plz|phone|account|version|section)$|(code|_number)$/;
const PERIOD_NAME = /^(year|quarter|month|week|day)$/;
const MOST_SPELLINGS = 10_000;

/** Sees every value of a column, and then decides its type. */
export class ColumnProfile {
  private readonly kinds: Partial<Record<Kind, Evidence>> = {};
  private readonly units = new Map<string | undefined, Place>();
  private readonly zones = new Map<string, Place>();
  private readonly spellings = new Map<number, string>();
  /** A number that is written in a second way, as `4.10` after `4.1`. */
  private respelt?: Place;
  /** `Jan-06` straight after `Jan-05`. */
  private dayOfMonth?: Place;
  private lastMonth?: string[] | null;
  private timed = 0;
  private hasFractions = false;
  private mayBeDays = true;
  isEmpty = true;

  constructor(private readonly reading: SheetReading) {}

  see(value: Cell, line: number, { kind, values, unit, zone }: Meaning): void {
    this.isEmpty &&= value === '';
    if (kind === 'missing' || this.reading.nulls?.includes(String(value))) return;
    const evidence = (this.kinds[kind] ??= { count: 0, first: { line, value }, misfits: [], splits: [] });
    evidence.count++;
    for (let index = 0; index < values.length; index++) {
      const read = values[index];
      if (read === undefined) evidence.misfits[index] ??= { line, value };
      for (let other = 0; other < index; other++)
        if (read !== values[other]) evidence.splits[index + other] ??= { line, value };
    }
    if (zone !== undefined && ++this.timed && !this.zones.has(zone)) this.zones.set(zone, { line, value });
    if (kind === 'date') {
      const [last, month] = [this.lastMonth, MONTH.exec(String(value))];
      if (month?.[2]?.length === 2 && month[1] === last?.[1] && month[2] !== last?.[2])
        this.dayOfMonth ??= { line, value };
      this.lastMonth = month;
    }
    if (kind !== 'number') return;
    if (this.units.size < 3 && !this.units.has(unit)) this.units.set(unit, { line, value });
    const number = (values[0] ?? values[1]) as number;
    this.hasFractions ||= !Number.isSafeInteger(number) || !Number.isSafeInteger(values[1] ?? 0);
    this.mayBeDays &&= number > DAY_1970 && number < DAY_2050;
    if (typeof value !== 'string' || Number.isInteger(number) || !/^\d+\.\d+$/.test(value)) return;
    if ((this.spellings.get(number) ?? value) !== value) this.respelt ??= { line, value };
    else if (this.spellings.size < MOST_SPELLINGS) this.spellings.set(number, value);
  }

  decide(name: string): ColumnType {
    const { kinds, reading } = this;
    const isNull = (cell: Cell) => cell === '' || reading.nulls?.includes(String(cell));
    const text: ColumnType = {
      type: 'TEXT',
      literal: (cell) => (isNull(cell) || /^#?n\/a$/i.test(String(cell)) ? 'NULL' : quoteText(String(cell))),
    };
    if (reading.textColumns?.includes(name)) return text;
    const unread = (place: Place, why: string, remedy: string): ColumnType => ({
      ...text,
      isUnread: true,
      doubt: { ...place, text: `was left as text: ${why}`, remedy },
    });
    const failed = kinds.error && { ...kinds.error.first, ...failureOf(kinds.error) };
    const countOf = (kind: Kind) => kinds[kind]?.count ?? 0;
    const kind = (['number', 'date', 'boolean'] as const).reduce((a, b) => (countOf(b) > countOf(a) ? b : a));
    const evidence = kinds[kind];
    const isCodes = (kinds.code && !this.hasFractions) || (this.respelt && CODE_NAME.test(name));
    const wordy = kinds.text && { ...kinds.text.first, text: 'holds text, which has no sum' };
    if (!evidence || isCodes || countOf('text') > evidence.count * 4) return { ...text, wordy, doubt: failed };

    const [, stray] = Object.entries(kinds).find(([other]) => other !== kind && other !== 'error') ?? [];
    if (stray)
      return unread(stray.first, `not every value is a ${kind}`, 'Mend it, or set nulls, skipRows or textColumns');
    if (this.dayOfMonth) return unread(this.dayOfMonth, 'it may hold days or years', 'Mend it, or set textColumns');
    const [unit, secondUnit] = [...this.units.keys()].filter((it) => it !== undefined);
    // A bare number among amounts of one currency is one too. Among percentages or weights it could be anything.
    const isMixed = secondUnit ?? (unit && this.units.has(undefined) && !/\p{Sc}|^[A-Z]{3}$/u.test(unit));
    const odd = isMixed && this.units.get(secondUnit ?? unit);
    if (odd) return unread(odd, 'its units differ', 'Mend it, or set textColumns');

    const [option, choices] =
      kind === 'date' ? (['dateOrder', DATE_ORDERS] as const) : (['decimal', DECIMAL_MARKS] as const);
    const fitting = [...choices.keys()].filter((index) => !evidence.misfits[index]);
    const chosen = fitting.find((index) => choices[index] === reading[option]);
    const index = chosen ?? fitting[0];
    if (index === undefined) {
      const [one = evidence.first, other = one] = evidence.misfits;
      const last = other.line > one.line ? other : one;
      return unread(last, `its ${kind}s are written in conflicting ways`, 'Mend it, or set textColumns');
    }
    const split = fitting.map((other) => other > index && evidence.splits[index + other]).find(Boolean);
    if (split && chosen === undefined) {
      const settings = fitting.map((it) => `'${choices[it]}'`).join(' or ');
      return unread(split, `its ${kind}s can be read in more than one way`, `Set ${option} to ${settings}`);
    }

    const isDays = kind === 'number' && this.mayBeDays && DATE_NAME.test(name);
    const days = {
      ...evidence.first,
      text: "may hold Excel's days since 1899-12-30",
      remedy: 'If so, format it as dates',
    };
    const respelt = this.respelt && {
      ...this.respelt,
      text: 'has different spellings that were read as one number',
      remedy: 'If they are codes, set textColumns',
    };
    const inUtc = this.zones.size > 1;
    const local = inUtc && this.zones.get('');
    const zoneless = local && { ...local, text: 'has times with no zone, which were taken for UTC', remedy: 'Mend it' };
    // SQLite divides integers without a remainder, and writes a real as 7.0, so only what names a thing is an integer.
    const isInteger = !this.hasFractions && !unit && (CODE_NAME.test(name) || PERIOD_NAME.test(name));
    const isTimed = kind === 'date' && this.timed > 0;
    const literalOf = (write: (date: string) => string) => (cell: Cell) => {
      const value = isNull(cell) ? undefined : meaningOf(cell).values[index];
      return typeof value === 'string' ? quoteText(write(inUtc ? utcOf(value) : value)) : String(value ?? 'NULL');
    };
    return {
      type: { number: isInteger ? 'INTEGER' : 'REAL', date: isTimed ? 'DATETIME' : 'DATE', boolean: 'BOOLEAN' }[kind],
      comment: inUtc ? 'in UTC' : unit === '%' ? '0.25 is 25%' : unit && `in ${unit}`,
      doubt: failed ?? respelt ?? (zoneless || (isDays ? days : undefined)),
      literal: literalOf((date) => (isTimed && !date.includes(' ') ? `${date} 00:00:00` : date)),
      dayLiteral: isTimed && this.timed * 2 <= evidence.count ? literalOf((date) => date.slice(0, 10)) : undefined,
    };
  }
}

const failureOf = ({ count, first }: Evidence) => ({
  text: `lacks the results of formulas (${count} in all)`,
  remedy: first.value === UNCALCULATED ? 'Open and save the file in a spreadsheet program' : 'Mend it, or set nulls',
});
