import type { Decimal } from 'decimal.js';
import { noValue, outOfRange } from './errors.js';

/** Significant digits of each step. */
export const PRECISION = 100;
/** The digits beyond these may hold rounding errors. */
export const SOUND_DIGITS = 90;
const MAX_FACTORIAL = 1000;

export interface Operation {
  /** The fewest and the most arguments. */
  arity: readonly [number, number];
  apply: (x: Decimal, ...others: Decimal[]) => Decimal;
  /** For a tiny argument, the terms after the first are rounded away. */
  isSeries?: boolean;
}

/** Drops the rounding error of a fraction, so that floor(1 / 3 * 3) is 1. */
const settled = (x: Decimal) => (x.isInt() ? x : x.toSD(SOUND_DIGITS));

function plus(x: Decimal, y: Decimal): Decimal {
  const sum = x.plus(y);
  const [large, small] = x.e > y.e ? [x, y] : [y, x];
  // A term too small to register leaves a mark in the last digit, which shows later steps that the sum is rounded.
  if (!small.isZero() && sum.eq(large)) return sum.plus(`${small.s}e${sum.e - PRECISION + 1}`);
  const inexact = Math.max(x.sd(), y.sd()) > SOUND_DIGITS;
  if (!inexact || sum.e > x.e - SOUND_DIGITS) return sum;
  // Nothing but the doubtful digits is left, as in sqrt(2)^2 - 2.
  if (x.e < SOUND_DIGITS) return sum.times(0);
  throw outOfRange(`A difference of numbers with over ${SOUND_DIGITS} digits was lost. Simplify the expression first.`);
}

/** The largest terms go first, so that those which cancel do not swallow a small one. */
const total = (values: Decimal[]) => values.toSorted((x, y) => y.e - x.e).reduce(plus);

function divide(x: Decimal, y: Decimal): Decimal {
  if (y.isZero()) throw noValue('Division by zero');
  return x.div(y);
}

/** A remainder or a sine rests on the last digits before the point, which a huge number has lost. */
function known(x: Decimal, purpose: string): Decimal {
  if (x.e < SOUND_DIGITS) return x;
  throw outOfRange(`${purpose} needs a number below 1e${SOUND_DIGITS}. Reduce it in smaller steps.`);
}

function remainder(x: Decimal, y: Decimal): Decimal {
  const quotient = known(divide(known(x, 'A remainder'), y), 'A remainder');
  return x.isInt() && y.isInt() ? x.mod(y) : plus(x, settled(quotient).floor().times(y).neg());
}

/** Makes sin(pi) zero, although pi is rounded. */
function wave(name: 'sin' | 'cos', x: Decimal): Decimal {
  if (x.e > 20) throw outOfRange(`${name} needs an angle below 1e21. Reduce it by whole turns.`);
  const value = x[name]();
  return value.e <= x.e - SOUND_DIGITS ? value.times(0) : value;
}

function factorial(x: Decimal): Decimal {
  if (!x.isInt() || x.lt(0)) throw noValue('factorial needs a whole number from 0 up');
  if (x.gt(MAX_FACTORIAL)) throw outOfRange(`factorial takes at most ${MAX_FACTORIAL}. Cancel common factors first.`);
  let product = 1n;
  for (let factor = BigInt(x.toNumber()); factor > 1n; factor--) product *= factor;
  return x.times(0).plus(String(product));
}

function round(x: Decimal, places?: Decimal): Decimal {
  if (places && !places.isInt()) throw noValue('round needs a whole number of places');
  return settled(x).toNearest(`1e${-(places?.clamp(-PRECISION, PRECISION).toNumber() ?? 0)}`);
}

function power(x: Decimal, y: Decimal): Decimal {
  const value = x.pow(settled(y));
  if (value.isZero() && !x.isZero()) throw outOfRange('A power is too small to hold. Work with its logarithm.');
  return value;
}

const one = (apply: (x: Decimal) => Decimal): Operation => ({ arity: [1, 1], apply });
const two = (apply: (x: Decimal, y: Decimal) => Decimal): Operation => ({ arity: [2, 2], apply });
const series = (operation: Operation): Operation => ({ ...operation, isSeries: true });
const many = (apply: (values: Decimal[]) => Decimal): Operation => ({
  arity: [1, Infinity],
  apply: (...values) => apply(values),
});

export const OPERATORS = new Map<string, Operation>([
  ['+', two(plus)],
  ['-', two((x, y) => plus(x, y.neg()))],
  ['*', two((x, y) => x.times(y))],
  ['/', two(divide)],
  ['%', two(remainder)],
  ['**', series(two(power))],
]);

export const FUNCTIONS = new Map<string, Operation>([
  ...(['abs', 'sqrt', 'cbrt', 'ln'] as const).map((name) => [name, one((x) => x[name]())] as const),
  ...(['floor', 'ceil', 'trunc', 'acos'] as const).map((name) => [name, one((x) => settled(x)[name]())] as const),
  ['round', { arity: [1, 2], apply: round }],
  ['exp', series(one((x) => power(x.times(0).plus(1).exp(), x)))],
  ['log', two((x, base) => x.log(base))],
  ['log10', one((x) => x.log(10))],
  ['log2', one((x) => x.log(2))],
  ['pow', series(two(power))],
  ['mod', two(remainder)],
  ['factorial', one((x) => factorial(settled(x)))],
  ['sin', series(one((x) => wave('sin', x)))],
  ['cos', series(one((x) => wave('cos', x)))],
  ['tan', series(one((x) => divide(wave('sin', x), wave('cos', x))))],
  ['asin', series(one((x) => settled(x).asin()))],
  ['atan', series(one((x) => x.atan()))],
  ['min', many((values) => values.reduce((x, y) => (y.lt(x) ? y : x)))],
  ['max', many((values) => values.reduce((x, y) => (y.gt(x) ? y : x)))],
  ['sum', many(total)],
  ['mean', many((values) => total(values).div(values.length))],
]);
