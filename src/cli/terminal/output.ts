import type { Writable } from 'node:stream';
import { isatty } from 'node:tty';
import pc from 'picocolors';
import { printable } from '../../core/printable.js';
import { clip } from '../../core/text.js';
import { resultStream } from './own-stdout.js';

export const EXIT = { ok: 0, failed: 1, unusable: 2, unapproved: 3, interrupted: 130 };

/** Where a command's result goes. Whatever the module itself prints goes elsewhere, unless a person is reading. */
export const out: Writable = resultStream ?? process.stdout;
export const isTerminal = !resultStream && isatty(1);

function colorsFor(isSeen: boolean) {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return pc.createColors(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isSeen && TERM !== 'dumb'));
}
export const colors = colorsFor(isTerminal);
export const errorColors = colorsFor(isatty(2));

export function print(...lines: string[]): void {
  out.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  print(printable(JSON.stringify(value, null, indent)));
}

export function note(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** Foreign text as one harmless line, cut to a width. */
export function inline(text: string, width = Infinity): string {
  const line = printable(text.replace(/\s+/g, ' ').trim());
  return line.length > width ? clip(line, width - 1) : line;
}

/** Foreign text with a margin on every line, so that it cannot pass for the program's own. */
export function block(text: string, margin: string): string {
  return margin + printable(text.replaceAll('\r\n', '\n')).replaceAll('\n', `\n${margin}`);
}

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
