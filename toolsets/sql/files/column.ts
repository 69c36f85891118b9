import { quoteText } from '../names.js';
import {
  CODE_NAME,
  DATE_NAME,
  DURATION_NAME,
  HOURS_NAME,
  MINUTES_NAME,
  PERIOD_NAME,
  SURE_DATE_NAME,
} from './column-names.js';
import type { ColumnType } from './column-type.js';
import { DATE_ORDERS, MONTH, isCenturyGuessed, looksLikeDate, utcOf } from './dates.js';
import { meaningOf } from './meaning.js';
import { DECIMAL_MARKS } from './numbers.js';
import type { SheetReading } from './options.js';
import { UNCALCULATED, type Cell, type Kind, type Meaning, type Remark } from './sheet.js';
import { clockOf } from './times.js';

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

const [DAY_1970, DAY_2050] = [25_569, 54_789];
const MOST_SPELLINGS = 10_000;
const MOST_SAMPLES = 20;
const COMPACT_DATE = /^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
const IP_ADDRESS = /^((1?\d?\d|2[0-4]\d|25[0-5])(\.|$)){4}$/;
const MEND = 'Mend it, or set textColumns';

/** Sees every value of a column, and then decides its type. */
export class ColumnProfile {
  readonly #kinds: Partial<Record<Kind, Evidence>> = {};
  readonly #units = new Map<string | undefined, Place>();
  readonly #zones = new Map<string, Place>();
  readonly #spellings = new Map<number, string>();
  /** A number that is written in a second way, as `4.10` after `4.1`. */
  #respelt?: Place;
  /** `Jan-06` straight after `Jan-05`. */
  #dayOfMonth?: Place;
  /** For each reading, the first date whose century is a guess. */
  readonly #shortYears: (Place | undefined)[] = [];
  #lastMonth?: string[] | null;
  #timed = 0;
  #hasFractions = false;
  #least = Infinity;
  #most = -Infinity;
  /** Whether every number is like `20240131`, and whether like `192.168.100.101`. */
  #isCompact = true;
  #isAddresses = true;
  /** A number that would lose something as an identifier: `612 345 678`, or `4.00638E+12`, which has already. */
  #grouped?: Place;
  #rounded?: Place;
  #isDuration = false;
  readonly #texts: string[] = [];
  isEmpty = true;

  constructor(private readonly reading: SheetReading) {}

  see(value: Cell, line: number, { kind, values, unit, zone }: Meaning): void {
    this.isEmpty &&= value === '';
    if (kind === 'missing' || this.reading.nulls?.includes(String(value))) return;
    const evidence = (this.#kinds[kind] ??= { count: 0, first: { line, value }, misfits: [], splits: [] });
    evidence.count++;
    for (let index = 0; index < values.length; index++) {
      const read = values[index];
      if (read === undefined) evidence.misfits[index] ??= { line, value };
      if (kind === 'date' && isCenturyGuessed(value, read)) this.#shortYears[index] ??= { line, value };
      for (let other = 0; other < index; other++)
        if (read !== values[other]) evidence.splits[index + other] ??= { line, value };
    }
    if (zone !== undefined && ++this.#timed && !this.#zones.has(zone)) this.#zones.set(zone, { line, value });
    if (kind === 'date') {
      const [last, month] = [this.#lastMonth, MONTH.exec(String(value))];
      if (month?.[2]?.length === 2 && month[1] === last?.[1] && month[2] !== last?.[2])
        this.#dayOfMonth ??= { line, value };
      this.#lastMonth = month;
    }
    if (kind === 'text' && evidence.count <= MOST_SAMPLES) this.#texts.push(value as string);
    if (values.length > 0 && this.#units.size < 4 && !this.#units.has(unit)) this.#units.set(unit, { line, value });
    if (kind !== 'number' && kind !== 'time') return;
    const number = (values[0] ?? values[1]) as number;
    this.#least = Math.min(this.#least, number);
    this.#most = Math.max(this.#most, number);
    if (kind === 'time') {
      this.#isDuration ||= number >= 24 || /^(-|\d{3})/.test(value as string);
      return;
    }
    this.#hasFractions ||= !Number.isSafeInteger(number) || !Number.isSafeInteger(values[1] ?? 0);
    this.#isCompact &&= COMPACT_DATE.test(String(value));
    this.#isAddresses &&= IP_ADDRESS.test(String(value));
    if (number >= 1e6 && typeof value === 'string') {
      if (/^\+?\d+([. ]\d+){2,}$/.test(value)) this.#grouped ??= { line, value };
      if (/e\+/i.test(value)) this.#rounded ??= { line, value };
    }
    if (typeof value !== 'string' || Number.isInteger(number) || !/^\d+\.\d+$/.test(value)) return;
    if ((this.#spellings.get(number) ?? value) !== value) this.#respelt ??= { line, value };
    else if (this.#spellings.size < MOST_SPELLINGS) this.#spellings.set(number, value);
  }

  decide(name: string): ColumnType {
    const [kinds, reading] = [this.#kinds, this.reading];
    const isNull = (cell: Cell) => cell === '' || reading.nulls?.includes(String(cell));
    const isAsWritten = reading.textColumns?.includes(name);
    const isFailed = (cell: Cell) => kinds.error && !isAsWritten && meaningOf(cell).kind === 'error';
    const text: ColumnType = {
      type: 'TEXT',
      literal: (cell) =>
        isNull(cell) || isFailed(cell) || /^#?n\/a$/i.test(String(cell)) ? 'NULL' : quoteText(String(cell)),
    };
    if (isAsWritten) return text;
    const unread = (place: Place, why: string, remedy = MEND): ColumnType => ({
      ...text,
      isUnread: true,
      doubt: { ...place, text: `was left as text: ${why}`, remedy },
    });
    const failed = kinds.error && { ...kinds.error.first, ...failureOf(kinds.error) };
    const countOf = (kind: Kind) => kinds[kind]?.count ?? 0;
    const kind = (['number', 'date', 'time', 'boolean'] as const).reduce((a, b) => (countOf(b) > countOf(a) ? b : a));
    const evidence = kinds[kind];
    const isNamedCode = CODE_NAME.test(name);
    if (this.#rounded && isNamedCode) return unread(this.#rounded, 'its codes have lost digits');
    const isCodes = (kinds.code && !this.#hasFractions) || ((this.#respelt ?? this.#grouped) && isNamedCode);
    const wordy = kinds.text && { ...kinds.text.first, text: 'holds text, which has no sum' };
    const isRatios = kind === 'time' && /^\d+:\d+$/.test(String(wordy?.value));
    if (!evidence || isCodes || isRatios || countOf('text') > evidence.count * 4) {
      // Text that starts as `2024-01` or `2024-W05` does is in the order of time.
      const isDate = (it: string) => looksLikeDate(it) || (SURE_DATE_NAME.test(name) && /^(?!\d{4}-).*\d/.test(it));
      const isDates = this.#texts.filter(isDate).length * 2 > this.#texts.length;
      if (wordy && isDates) return unread(wordy, 'its dates are in an unknown form');
      return { ...text, wordy, doubt: failed };
    }
    if (kind === 'number' && this.#isAddresses && reading.decimal !== ',')
      return wordy
        ? { ...text, wordy }
        : unread(evidence.first, 'it may hold IP addresses', "Set textColumns, or decimal to ','");

    const [, stray] = Object.entries(kinds).find(([other]) => other !== kind && other !== 'error') ?? [];
    if (stray)
      return unread(stray.first, `not every value is a ${kind}`, 'Mend it, or set nulls, skipRows or textColumns');
    if (this.#dayOfMonth) return unread(this.#dayOfMonth, 'it may hold days or years');
    const units = [...this.#units.keys()].filter((it) => it !== undefined);
    // PST and PDT are the clock of one place.
    const [unit, place] = [units[0], (it = '') => (kind === 'date' ? it.replace(/[SD]T$/, 'T') : it)];
    const secondUnit = units.find((it) => place(it) !== place(unit));
    // A bare number among amounts of one currency is one too. Among percentages or weights it could be anything.
    const isMixed = secondUnit ?? (unit && this.#units.has(undefined) && !/\p{Sc}|^[A-Z]{3}$/u.test(unit));
    const odd = isMixed && this.#units.get(secondUnit ?? unit);
    if (odd) return unread(odd, `its ${kind === 'date' ? 'zones' : 'units'} differ`);

    const typed = (
      type: string,
      write: (cell: Cell, value: Cell) => Cell,
      comment?: string,
      index = 0,
    ): ColumnType => ({
      type,
      comment,
      doubt: failed,
      literal(cell) {
        const read = isNull(cell) ? undefined : meaningOf(cell).values[index];
        const value = read === undefined ? read : write(cell, read);
        return typeof value === 'string' ? quoteText(value) : String(value ?? 'NULL');
      },
    });
    if (kind === 'time') {
      if (HOURS_NAME.test(name) || (unit === 'h:mm:ss' && (this.#isDuration || DURATION_NAME.test(name))))
        return typed('REAL', (_, hours) => hours, 'in hours');
      if (unit === 'h:mm' && MINUTES_NAME.test(name)) return typed('REAL', (_, minutes) => minutes, 'in minutes');
      const width = this.#most < 100 ? 2 : String(Math.trunc(this.#most)).length;
      const remedy = "If they are durations, put 'hours' in its name, or 'minutes' for minutes and seconds";
      return {
        ...typed('TEXT', (cell, hours) => clockOf(cell as string, hours as number, width)),
        wordy: { ...evidence.first, text: 'holds times, which have no sum', remedy },
      };
    }
    const isCompact = kind === 'number' && this.#isCompact;
    if (isCompact && DATE_NAME.test(name))
      return typed('DATE', (cell) => String(cell).replace(COMPACT_DATE, '$1-$2-$3'));

    const [option, choices] =
      kind === 'date' ? (['dateOrder', DATE_ORDERS] as const) : (['decimal', DECIMAL_MARKS] as const);
    const fitting = [...choices.keys()].filter((index) => !evidence.misfits[index]);
    const chosen = fitting.find((index) => choices[index] === reading[option]);
    const index = chosen ?? fitting[0];
    if (index === undefined) {
      const [one = evidence.first, other = one] = evidence.misfits;
      const last = other.line > one.line ? other : one;
      return unread(last, `its ${kind}s are written in conflicting ways`);
    }
    const split = fitting.map((other) => other > index && evidence.splits[index + other]).find(Boolean);
    if (split && chosen === undefined) {
      const settings = fitting.map((it) => `'${choices[it]}'`).join(' or ');
      return unread(split, `its ${kind}s can be read in more than one way`, `Set ${option} to ${settings}`);
    }

    const isDays = kind === 'number' && this.#least > DAY_1970 && this.#most < DAY_2050 && DATE_NAME.test(name);
    const isStamps = kind === 'number' && !unit && (isCompact || (this.#least > 1e7 && SURE_DATE_NAME.test(name)));
    const days = (isDays || (isStamps && !isNamedCode)) && {
      ...evidence.first,
      text: `may hold ${isDays ? "Excel's days since 1899-12-30" : 'dates as numbers'}`,
      remedy: 'Format it as dates, or set textColumns',
    };
    const respelt = this.#respelt && {
      ...this.#respelt,
      text: 'has different spellings that were read as one number',
      remedy: 'If they are codes, set textColumns',
    };
    const shortYear = this.#shortYears[index];
    const century = shortYear && {
      ...shortYear,
      text: 'has years of two digits, which from 30 up were taken for the 1900s',
      remedy: 'Write them in full',
    };
    const inUtc = this.#zones.size > 1;
    const local = inUtc && this.#zones.get('');
    const zoneless = local && { ...local, text: 'has times with no zone, which were taken for UTC', remedy: 'Mend it' };
    // SQLite divides integers without a remainder, and writes a real as 7.0, so only what names a thing is an integer.
    const isInteger = !this.#hasFractions && !unit && (isNamedCode || PERIOD_NAME.test(name));
    const isTimed = kind === 'date' && this.#timed > 0;
    const type = isTimed ? 'DATETIME' : kind !== 'number' ? kind.toUpperCase() : isInteger ? 'INTEGER' : 'REAL';
    const comment = inUtc ? 'in UTC' : unit === '%' ? '0.25 is 25%' : unit && `in ${units.join(' or ')}`;
    const dated = (write: (date: string) => string) =>
      typed(
        type,
        (_, value) => (typeof value === 'string' ? write(inUtc ? utcOf(value) : value) : value),
        comment,
        index,
      );
    return {
      ...dated((date) => (isTimed && !date.includes(' ') ? `${date} 00:00:00` : date)),
      doubt: failed ?? respelt ?? century ?? (zoneless || days || undefined),
      dayLiteral: isTimed && this.#timed * 2 <= evidence.count ? dated((date) => date.slice(0, 10)).literal : undefined,
    };
  }
}

const failureOf = ({ count, first }: Evidence) => ({
  text: `lacks the results of formulas (${count} in all)`,
  remedy: first.value === UNCALCULATED ? 'Open and save the file in a spreadsheet program' : 'Mend it, or set nulls',
});
