import { isRecord } from '../../core/json.js';
import { differences, fold } from './match.js';

/** What a run must end with. */
export interface ExpectedAnswer {
  /** A value that the answer states, or a list of them. For an agent with an `outputSchema`, the output. */
  answer: unknown;
  /** Values that it must not state. */
  without: unknown[];
}

const SMALL_NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
/** Dates, times and versions are read whole, so that their parts are not taken for figures. */
const FIGURE = /(?<![\p{L}\d_])(?:\d+(?:[-:./]\d+){2,}|\d+:\d+|-?\d+(?:,\d{3})*(?:\.\d+)?)/gu;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
/** A date in words is one figure too: its year. */
const DAY_OF_DATE = new RegExp(
  `\\b(?:${MONTH} \\d\\d?(?:st|nd|rd|th)?|\\d\\d?(?:st|nd|rd|th)? ${MONTH}),? (?=\\d{4}\\b)`,
  'g',
);
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** Code is a way to an answer, and the numbers of a list are not figures. */
const proseOf = (text: string) => fold(text.replace(/```[^]*?(```|(?![^]))|^ *\d+[.)] (?=\S)/gm, ' '));

const figuresIn = (prose: string) => (prose.match(FIGURE) ?? []).map((figure) => figure.replaceAll(',', ''));

/** A fraction may be rounded, to no fewer than three digits in all. */
function isFigure(expected: number, figure: string): boolean {
  const places = figure.split('.')[1]?.length ?? 0;
  const error = Math.abs(Number(figure) - expected);
  const isRounded = figure.replace(/^[-0.]+|\./g, '').length >= 3 && error <= 0.5 * 10 ** -places + 1e-9;
  return isRounded || error <= Math.abs(expected) * 1e-13;
}

const wordsPattern = (text: string) =>
  new RegExp(`(?<![\\p{L}\\d])${fold(text).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{L}\\d]|\\.\\d)`, 'gu');

/** Gives the prose less its mentions of a value, or nothing if it has none. */
function taking(expected: unknown, prose: string): string | undefined {
  if (isRecord(expected)) {
    const choices = Array.isArray(expected.$oneOf) ? expected.$oneOf : [];
    return choices.map((choice) => taking(choice, prose)).find((rest) => rest !== undefined);
  }
  const [text, number] = [String(expected), Number(expected)];
  const rest = NUMBER.test(text)
    ? prose.replace(FIGURE, (figure) => (isFigure(number, figure.replaceAll(',', '')) ? ' ' : figure))
    : prose.replace(wordsPattern(text), '');
  if (rest !== prose) return rest;
  // "One of the orders" is no count, so a word stands only where there is no other figure.
  const word = NUMBER.test(text) && figuresIn(prose).length === 0 && SMALL_NUMBERS[number];
  return word ? taking(word, prose) : undefined;
}

/**
 * Says how an answer falls short. Each expected value may come with one other figure, such as the count behind a
 * name. More than that, besides the question's own, is a list to choose from and not an answer.
 */
export function faultsOfAnswer(
  { answer, without, question }: ExpectedAnswer & { question: unknown },
  output: unknown,
): string[] {
  if (typeof output !== 'string') return differences(answer, output, undefined, 'output');
  const prose = proseOf(output);
  const values = [answer].flat();
  const faults: string[] = [];
  let rest = prose;
  for (const value of values) {
    if (taking(value, prose) === undefined) faults.push(`The answer lacks ${JSON.stringify(value)}.`);
    rest = taking(value, rest) ?? rest;
  }
  for (const value of without) {
    if (taking(value, rest) !== undefined) faults.push(`The answer holds ${JSON.stringify(value)}.`);
  }
  const asked = new Set(figuresIn(JSON.stringify(question)));
  const others = new Set(figuresIn(rest.replace(DAY_OF_DATE, '')).filter((figure) => !asked.has(figure)));
  const isCrowded = faults.length === 0 && others.size > values.length;
  return isCrowded ? [`The answer holds ${others.size} other figures: ${[...others].join(', ')}.`] : faults;
}
