import { ToolwrightError } from '../src/index.js';

/** What a timer can take; a larger limit, such as `Infinity`, means this. */
const CEILING = 2 ** 31 - 1;

export const invalidOptions = (toolset: string, problem: string) =>
  new ToolwrightError('invalid_toolset_options', `${toolset}: ${problem}.`);

interface LimitRules<Limits> {
  invalid?: (problem: string) => Error;
  ceilingOf?: (key: keyof Limits) => number;
}

/** Gives a toolset's limits with the defaults filled in. A misspelt option is refused, since it may be a protection. */
export function checkedLimits<Limits extends Record<keyof Limits, number>>(
  toolset: string,
  options: Partial<NoInfer<Limits>>,
  defaults: Limits,
  otherOptions: readonly string[],
  { invalid = (problem) => invalidOptions(toolset, problem), ceilingOf = () => CEILING }: LimitRules<Limits> = {},
): Limits {
  const known = [...otherOptions, ...Object.keys(defaults)];
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw invalid(`there is no option "${unknown}". The options are ${known.join(', ')}`);

  const limits = Object.entries<number>(defaults).map(([key, fallback]) => {
    const value = options[key as keyof Limits] ?? fallback;
    if (!(value >= 1)) throw invalid(`${key} must be a number from 1 up, not ${value}`);
    return [key, Math.min(Math.floor(value), ceilingOf(key as keyof Limits))];
  });
  return Object.fromEntries(limits) as Limits;
}
