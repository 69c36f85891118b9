import { type Context, Script, createContext } from 'node:vm';

type Test = (text: string) => boolean;

/** Steps of backtracking that cost less than setting a timer does. */
const FEW_STEPS = 100_000;
/** For one text, to which a long text adds what reading it takes. */
const TEXT_LIMIT_MS = 10;
/** For all the texts of one value, beyond what reading each takes. */
const VALUE_LIMIT_MS = 100;
const readingMs = (text: string): number => 0.05 + text.length / 20_000;

/** Thrown in place of a verdict, so that no `not` or union can take it for one. */
export class SlowMatch extends Error {
  constructor(what: string) {
    super(`takes too long to check against ${what}; send a shorter text that matches it`);
  }
}

let timer: { script: Script; context: Context } | undefined;
let overrunMs = 0;

/** Gives the next value the whole time limit. Checking is synchronous, so values never share it. */
export function resetMatchTime(): void {
  overrunMs = 0;
}

function createTimer(): NonNullable<typeof timer> {
  try {
    return { script: new Script('run()'), context: createContext() };
  } catch (cause) {
    const message = 'A pattern that may be slow on this text needs node:vm, which this runtime lacks. Simplify it.';
    throw new Error(message, { cause });
  }
}

/** Only a script's timeout can stop a regular expression that has started. */
function testInTime(test: Test, text: string): boolean | undefined {
  const { script, context } = (timer ??= createTimer());
  let verdict: boolean | undefined;
  context.run = () => {
    const start = performance.now();
    verdict = test(text);
    overrunMs += Math.min(performance.now() - start - readingMs(text), TEXT_LIMIT_MS);
  };
  try {
    script.runInContext(context, { timeout: Math.ceil(TEXT_LIMIT_MS + readingMs(text)) });
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    // Backtracking may run out of stack before it runs out of time.
    if (code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && name !== 'RangeError') throw error;
  }
  context.run = undefined;
  return verdict;
}

/** Tests texts of up to `safeLength` characters directly, and longer ones under a time limit. */
export function timeLimited(test: Test, safeLength: number, what: string): Test {
  return (text) => {
    if (text.length <= safeLength) return test(text);
    // The first try may have gone on compiling the expression, or on waiting for a core.
    const verdict = overrunMs > VALUE_LIMIT_MS ? undefined : (testInTime(test, text) ?? testInTime(test, text));
    if (verdict === undefined) throw new SlowMatch(what);
    return verdict;
  };
}

const ATOM = String.raw`(\[(?:\\.|[^\\\]])*\]|\\[dw])(?:\+|\{[1-9]\d*(?:,\d*)?\})`;
const SEPARATOR = String.raw`([-_,;:/ ]|\\[./])`;
const LIST = new RegExp(
  String.raw`\\.|\[(?:\\.|[^\\\]])*\]|\((?:\?:)?(?:${SEPARATOR}${ATOM}|${ATOM}${SEPARATOR})\)`,
  'gs',
);

/** A group such as `(-[a-z]+)`, whose separator is not among its letters, splits a text in one way however it repeats. */
function withoutLists({ source, flags }: RegExp): string {
  return source.replace(LIST, (part, before?: string, letters?: string, otherLetters?: string, after?: string) => {
    const separator = (before ?? after)?.at(-1);
    if (separator === undefined || new RegExp(letters ?? otherLetters ?? '', flags).test(separator)) return part;
    return 'x*x';
  });
}

/**
 * The longest text on which an expression is sure to be quick. Each repetition multiplies the worst case by the text's
 * length, and each choice doubles it. A repeated group or a back-reference has no such bound.
 */
function safeLengthOf(expression: RegExp): number {
  const { flags } = expression;
  if (flags.includes('v')) return 0;
  const outline = withoutLists(expression)
    .replace(/\\[^1-9k]|\[(?:\\.|[^\\\]])*\]/gs, 'x')
    .replaceAll('(?', '(');
  if (/\\|\)[*+{]/.test(outline)) return 0;
  const count = (part: RegExp) => outline.match(part)?.length ?? 0;
  const isAnchored = outline.startsWith('^') && !outline.includes('|') && !flags.includes('m');
  const degree = count(/[*+]|\{\d+,\d*\}/g) + (isAnchored ? 0 : 1);
  const choices = 2 ** count(/[?|]/g);
  if (choices > FEW_STEPS) return 0;
  return degree <= 1 && choices <= 16 ? FEW_STEPS * 10 : (FEW_STEPS / choices) ** (1 / Math.max(degree, 1));
}

function toRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    // Patterns such as [\w-.] are common, and legal only outside Unicode mode.
    return new RegExp(pattern);
  }
}

/** Tests a schema's pattern, or an expression, and throws {@link SlowMatch} rather than hold the event loop. */
export function patternTest(pattern: string | RegExp): Test {
  const expression = typeof pattern === 'string' ? toRegExp(pattern) : pattern;
  // Unlike `test`, `search` keeps no position between texts.
  const test: Test = (text) => text.search(expression) >= 0;
  return timeLimited(test, safeLengthOf(expression), `the pattern ${String(pattern)}`);
}
