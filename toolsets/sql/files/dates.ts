import type { Cell, Meaning } from './sheet.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'];

const DATE =
  /^(?:\p{L}+, )?(\d{1,4}|\p{L}{3,})(?:st|nd|rd|th)?(?:[-/年]|\.? (?:de )?|\.)(\d\d?|\p{L}{3,})(?:st|nd|rd|th)?(?:[-/月]|[.,]? (?:de )?|\.)(\d{4}|\d\d?)日?(?:(?:T|,? )(\d\d?)[:.](\d\d)(?:[:.](\d\d)(\.\d+)?)? ?([ap]m)? ?(?:(Z|UTC|GMT|[-+]\d\d:?\d\d)|([a-z]{1,4}T))?)?$/iu;

/** `Jan-24` or `January 2024`. */
export const MONTH = /^(\p{L}{3,})\.?(?:-|[ /](?=\d{4}))(\d\d|\d{4})$/u;

let months: Map<string, number> | undefined;

function monthOf(word: string): number {
  if (/^\d\d?$/.test(word)) return Number(word);
  months ??= new Map(
    ['de', 'fr', 'es', 'it', 'pt', 'nl', 'en-GB', 'en'].flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
        const nameOf = (index: number) => names.format(Date.UTC(2000, index)).toLowerCase().replace('.', '');
        return Array.from({ length: 12 }, (_, index) => [nameOf(index), index + 1] as const);
      }),
    ),
  );
  return months.get(word.toLowerCase()) ?? NaN;
}

const padded = (value: number) => String(value).padStart(2, '0');

function dayOf(yearText: string, monthText: string, dayText: string): string | undefined {
  if (!/^(\d\d|[1-9]\d{3})$/.test(yearText) || dayText.length > 2) return undefined;
  const [written, month, day] = [Number(yearText), monthOf(monthText), Number(dayText)];
  // Excel's rule for a year of two digits.
  const year = written > 99 ? written : written + (written < 30 ? 2000 : 1900);
  const exists = month >= 1 && month <= 12 && new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day;
  return exists ? `${year}-${padded(month)}-${padded(day)}` : undefined;
}

/**
 * A date as people write it, in SQLite's form under each order that fits. Midnight is left off, and a month is its first day.
 * A zone's name, which may stand for several offsets, is its unit.
 */
export function dateIn(text: string): Meaning | undefined {
  const [, a, b = '', c = '', hour = '0', minute = '00', second = '00', fraction = '', half, zone = '', unit] =
    DATE.exec(text.replace(MONTH, '1 $1 $2')) ?? [];
  if (!a) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  if (hours > 23 || Number(minute) > 59) return undefined;
  const offset = zone.replace(/utc|gmt|z/i, 'Z').replace(/(\d\d)(\d\d)/, '$1:$2');
  const clock = ` ${padded(hours)}:${minute}:${second}${Number(fraction) ? fraction : ''}${offset}`;
  const time = clock === ' 00:00:00' ? '' : clock;
  // A year in front or a month's name leaves one reading, whatever the order of the column's other dates.
  const only = a.length === 4 && Number(a) ? dayOf(a, b, c) : Number(a) ? !Number(b) && dayOf(c, b, a) : dayOf(c, a, b);
  const days = only === false ? [dayOf(c, b, a), dayOf(c, a, b), dayOf(a, b, c)] : [only, only, only];
  return days.some(Boolean)
    ? { kind: 'date', values: days.map((day) => day && day + time), zone: time ? offset : undefined, unit }
    : undefined;
}

/** Whether a year of two digits was put in 1930 to 1969, when it may as well lie ahead, as a lease's end does. */
export const isCenturyGuessed = (cell: Cell, date?: Cell): boolean =>
  typeof date === 'string' && date > '1930' && date < '1970' && !String(cell).includes(date.slice(0, 4));

/** Whether text that is not read as a date starts like one, as `31/01/2024 at noon` and `Wed Mar 10` do. */
export function looksLikeDate(text: string): boolean {
  // These are months in Italian and Portuguese, but `Set 1` is likelier a name.
  const words = text.replace(/^(set|gen|out) /i, '').match(/\p{L}{3,}/gu) ?? [];
  const hasMonth = words.length < 4 && words.slice(0, 2).some(monthOf) && /^(\p{L}{3}\W+)?(\p{L}+\W*)?\d/u.test(text);
  return hasMonth || /^(\p{L}+,? )?(\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d{4})([ T,:]|$)/u.test(text);
}

/** A date from {@link dateIn} without its offset. */
export function utcOf(date: string): string {
  const instant = / .*[-+Z]/.test(date) && new Date(date.replace(' ', 'T')).toJSON();
  return instant ? instant.replace('T', ' ').replace(/(\.000)?Z/, '') : date;
}
