import type { Meaning } from './sheet.js';

const TIME = /^(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])m)?$/i;

/** A time of day or a duration, in hours. Its unit tells `1:30` from `1:30:00`, since the first may be minutes. */
export function timeIn(text: string): Meaning | undefined {
  const [, minus, hour, minute, second, half] = TIME.exec(text) ?? [];
  if (!hour) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const value = ((hours * 3600 + Number(minute) * 60 + Number(second ?? 0)) / 3600) * (minus ? -1 : 1);
  return { kind: 'time', values: [value], unit: second ? 'h:mm:ss' : 'h:mm' };
}

/** On the 24-hour clock, and with hours of one width, so that it sorts as text. */
export const clockOf = (text: string, hours: number, width: number): string =>
  text.replace(/\d+/, String(Math.trunc(Math.abs(hours))).padStart(width, '0')).replace(/ ?[ap]m/i, '');
