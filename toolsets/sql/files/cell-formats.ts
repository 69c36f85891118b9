import { numberIn } from './numbers.js';
import { tidy, type Cell } from './sheet.js';
import { importXlsxPeer, type Workbook } from './workbook.js';

export type CellFormat = (value: number) => Cell;

/** The days from the start of the 1900 date system to that of 1904. */
const DAYS_TO_1904 = 1462;

/** The formats that a workbook names by number alone, as far as they change what a number means. */
function builtIn(id: number): string {
  if (id === 46) return '[h]:mm:ss';
  if ((id >= 18 && id <= 21) || [32, 33, 45, 47].includes(id)) return 'h:mm:ss';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'yyyy-mm-dd' : 'General';
}

/** Writes an amount with its unit, as a text file would, given how the format shows 1. */
function amountFormat(one: string, pattern: string): CellFormat | undefined {
  const [, before = '', after = ''] = /^(\D*)1(?:[.,]0*)?(\D*)$/.exec(one.replaceAll(' ', '')) ?? [];
  const isSign = /\p{Sc}/u.test(before + after);
  // Other words in front, as in `No. 1`, are no unit.
  const unit = isSign || /\[\$[^-]|^"?[A-Z]{3}/.test(pattern) ? before + after : after;
  // A fourth decimal keeps 1.234 from reading as thousands.
  const write = (value: number) => (isSign ? `${unit}${value}` : `${value} ${unit}`).replace(/\.\d{3}\b/, '$&0');
  return numberIn(write(1))?.unit ? write : undefined;
}

/** For each of a workbook's styles, what a number in that style stands for: a date, a time, a code, an amount, or itself. */
export async function readFormats(
  book: Workbook,
  part: string,
  from1904: boolean,
): Promise<(CellFormat | undefined)[]> {
  const { format, getFormatInfo } = await importXlsxPeer('numfmt', () => import('numfmt'));
  const formatOf = (pattern: string): CellFormat | undefined => {
    if (/^0[0\\ -]+0$|^00$/.test(pattern)) return (value) => (Number.isInteger(value) ? format(pattern, value) : value);
    const { type } = getFormatInfo(pattern);
    // Hours of three digits tell a duration from a time of day.
    if (/\[(h+|m+|s+)\]|^m+:ss/i.test(pattern)) return (value) => format('[hhh]:mm:ss', value);
    if (type === 'time') return (value) => format('[hh]:mm:ss', value);
    if (type !== 'date' && type !== 'datetime')
      return amountFormat(tidy(format(pattern, 1, { throws: false })), pattern);
    return (value) => format(value % 1 ? 'yyyy-mm-dd hh:mm:ss' : 'yyyy-mm-dd', from1904 ? value + DAYS_TO_1904 : value);
  };

  const patterns = new Map<string | undefined, string | undefined>();
  const formats: (CellFormat | undefined)[] = [];
  let section = '';
  await book.read(part, {
    open(name, { numFmtId, formatCode }) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) section = name;
      if (name === 'numFmt' && section === 'numFmts') patterns.set(numFmtId, formatCode);
      if (name === 'xf' && section === 'cellXfs')
        formats.push(formatOf(patterns.get(numFmtId) ?? builtIn(Number(numFmtId))));
    },
  });
  return formats;
}
