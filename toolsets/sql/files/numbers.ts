import type { Meaning } from './sheet.js';

export const DECIMAL_MARKS = ['.', ','];

const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|(?:${Intl.supportedValuesOf('currency').join('|')})(?=[ -])`;
const AMOUNT = new RegExp(
  String.raw`^([-+(]?) ?(${CURRENCY})? ?([-(]?)([.,]?\d(?:[\d.,' ]*\d)?(?:(?<=[.,]\d+)e\d+|e[-+]\d+)?)([-)]?)( ?[%\p{Sc}]| [\p{L}°][\p{L}/.23]{0,7})?(\)?)$`,
  'u',
);

/** Groups are of three digits, or of two before the last as in India. */
const spelling = (mark: string, group: string) =>
  new RegExp(String.raw`^(\d*|[1-9]\d{0,2}([${group}' ])((\d{3}\2)*|(\d\d\2)*)\d{3})([${mark}]\d+)?(e.+)?$`);
const WITH_POINT = spelling('.', ',');
const WITH_COMMA = spelling(',', '.');

/** A number as people write it, with its value under each decimal mark that fits. */
export function numberIn(text: string): Meaning | undefined {
  const plain = text
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    .replace(/(?<=\d)E(?=[-+\d])/, 'e');
  const [, before, currency, inner, digits, after, suffix, last] = AMOUNT.exec(plain) ?? [];
  const sign = `${before}${inner}${after}${last}`;
  if (!digits || !['', '+', '-', '()'].includes(sign) || (currency && suffix)) return undefined;
  const unit = (currency ?? suffix)?.trim();
  const valueOf = (decimal: string) => {
    const size = Number(decimal.replace(/[' ]/g, ''));
    const value = unit === '%' ? Number((size / 100).toPrecision(15)) : size;
    return Number.isFinite(value) ? (sign === '-' || sign === '()' ? -value : value) : undefined;
  };
  const values = [
    WITH_POINT.test(digits) ? valueOf(digits.replaceAll(',', '')) : undefined,
    WITH_COMMA.test(digits) ? valueOf(digits.replaceAll('.', '').replace(',', '.')) : undefined,
  ];
  return values.some((value) => value !== undefined) ? { kind: 'number', values, unit } : undefined;
}
