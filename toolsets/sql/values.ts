import { clip } from '../../src/core/text.js';
import type { Json } from '../../src/index.js';

/** Cuts text, never inside a character, and says so. `totalBytes` is for text that was fetched only in part. */
export function shorten(text: string, maxLength: number, totalBytes?: number): string {
  if (text.length <= maxLength) return text;
  return clip(text, maxLength, `… [cut: ${totalBytes ?? Buffer.byteLength(text)} bytes in all]`);
}

const significantDigits = (decimal: string) => /[1-9](\d*[1-9])?/.exec(decimal.replace(/\.|e.*/gi, ''))?.[0];

/** A JSON number when that has the same value, and otherwise the text, so that nothing is rounded. */
export function exactNumber(decimal: string): number | string {
  const number = Number(decimal);
  const isExact =
    Math.abs(number) <= Number.MAX_SAFE_INTEGER && significantDigits(String(number)) === significantDigits(decimal);
  return isExact ? number : decimal;
}

/** JSON has no infinities and no NaN. */
export const float = (number: number): number | string => (Number.isFinite(number) ? number : String(number));

/** Parses JSON text, keeping as text each number that would be rounded. */
export function exactJson(text: string): Json {
  const stringOrNumber = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
  const exact = (token: string) => (token.startsWith('"') ? token : JSON.stringify(exactNumber(token)));
  return JSON.parse(text.replace(stringOrNumber, exact)) as Json;
}
