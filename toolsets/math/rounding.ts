import type { Decimal } from 'decimal.js';
import { PRECISION, SOUND_DIGITS } from './operations.js';

/** Within this many digits and powers of ten, no step comes near the limit of precision. */
const ORDINARY = 20;
const NUDGE_DIGITS = SOUND_DIGITS - 2;

/** Sees each value of an evaluation, and gives the one to go on with. */
export type Observer = (value: Decimal, inputs: Decimal[], isSeries?: boolean) => Decimal;

export const isExtreme = (value: Decimal, inputs: Decimal[]): boolean =>
  Math.abs(value.e) > ORDINARY || (inputs.length === 0 && value.sd() > ORDINARY);

/** A short value can be rounded too: exp(1e-200) comes out as 1. */
function mayBeRounded(value: Decimal, inputs: Decimal[], isSeries = false): boolean {
  if (isSeries && inputs.some((input) => input.e < -ORDINARY)) return true;
  const isWhole = (each: Decimal) => each.isInt() && each.e < SOUND_DIGITS;
  return [value, ...inputs].some((each) => each.sd() > PRECISION / 2 && !isWhole(each)) && !isWhole(value);
}

/** Exaggerates each rounding error, by uneven amounts so that two do not cancel. */
export function nudger(direction: 1 | -1): Observer {
  let step = 0;
  return (value, inputs, isSeries) => {
    if (!mayBeRounded(value, inputs, isSeries)) return value;
    const size = 1 + ((++step * Math.SQRT2) % 1);
    return value.plus(value.times(`${direction * size}e-${NUDGE_DIGITS}`));
  };
}

/** Whether a nudged result has the digits that are shown. */
export const agrees = (value: Decimal, nudged: Decimal, digits: number): boolean =>
  nudged
    .minus(value)
    .abs()
    .lte(value.abs().times(`1e-${Math.min(digits, NUDGE_DIGITS - 8)}`));
