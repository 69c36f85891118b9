import { distance } from 'fastest-levenshtein';
import type { Json, JsonSchema } from '../../src/index.js';
import type { Read, Reads } from './check/list-reads.js';
import { ResultShapes } from './result-shapes.js';

const MOST_TOLD = 5;
/** A table's column names, and the keys of JSON in a text, are among its first words. */
const HEAD_LENGTH = 4000;
const BUILT_IN = new Set([
  ...[Object, Array, String, Map, Error, RegExp, Function].flatMap((it) => Object.getOwnPropertyNames(it.prototype)),
  ...[Object, Math, Number].flatMap((it) => Object.getOwnPropertyNames(it)),
  ...'value done status reason index input groups stack cause partial'.split(' '),
]);

/** The fields of what `Promise.allSettled` gives, each of which lacks one. */
const SETTLED = 'reason,status,value';
const ADVICE: Record<string, string> = {
  'a string': ' If that is JSON, parse it.',
  'an array': ' Its items are read by position.',
  'a promise': ' Await it first.',
};

interface Miss {
  read: Read;
  /** The fields of what it was read from, or what that is. */
  holder: string[] | string;
}

const letters = (name: string) => name.toLowerCase().replace(/[_-]/g, '');
const sorted = (text: string) => text.split('').sort().join('');
const wordsOf = (name: string) => name.split(/[_-]|(?<=[a-z])(?=[A-Z])/).map(letters);

/** Another spelling, a letter off, or two swapped. `line1` and `line2` are two names, as are `date` and `rate`. */
function isSlipFor(name: string, real: string): boolean {
  const [a, b] = [letters(name), letters(real)];
  const length = Math.max(a.length, b.length);
  if (a === b) return true;
  if (length < 4 || /\d/.test(a + b) || (length < 5 && a[0] !== b[0])) return false;
  return distance(a, b) <= (sorted(a) === sorted(b) ? 2 : 1);
}

/** As `isPaid` is for `paid`. */
const isVariantOf = (name: string, real: string) =>
  [wordsOf(name), wordsOf(real)].some(
    ([first = '', ...rest], index) => /^(is|has)$/.test(first) && rest.join('') === letters(index ? name : real),
  );

/**
 * Catches, as a script runs, the mistaken names that the type checker cannot follow. A read of a field that is not
 * there is a mistake, unless the field is known to be optional, or no type rules it out and the script allows for it.
 */
export class MissedFields {
  private readonly misses: Miss[] = [];
  private readonly shapes: ResultShapes;
  /** Names that are somewhere in a result, from which the script may have made fields. */
  private readonly mentioned = new Set<string>();
  private readonly awaited: string[];

  constructor(
    private readonly reads: Reads,
    schemaOf: (tool: string) => JsonSchema | undefined,
  ) {
    this.shapes = new ResultShapes(schemaOf);
    this.awaited = [...reads.sources];
    for (const tool of reads.sources) this.shapes.declare(tool);
  }

  learn(tool: string, value: Json | undefined, json: string): void {
    const index = this.awaited.indexOf(tool);
    if (index >= 0) this.awaited.splice(index, 1);
    if (this.reads.fields.length === 0) return;
    this.shapes.learn(tool, value);
    const head = json.slice(0, HEAD_LENGTH).replace(/\\[nrt]/g, ' ');
    for (const word of head.match(/\w+(?=\W)/g) ?? []) this.mentioned.add(word);
    for (const { name } of this.reads.fields) {
      if (this.isKnown(name) || BUILT_IN.has(name)) continue;
      if (new RegExp(String.raw`(\b|\\[nrt])${name.replace(/\W/g, '\\$&')}\b`).test(json)) this.mentioned.add(name);
    }
  }

  add(name: string, json: string): void {
    const read = this.reads.fields.find((field) => field.name === name);
    if (read) this.misses.push({ read, holder: JSON.parse(json) as Miss['holder'] });
  }

  /** Why a write must not start. With a hole, its arguments hold `undefined` or `NaN`. */
  objection(hasHole: boolean): string | undefined {
    const miss = this.unexplained().findLast((it) => !this.isAllowedFor(it, hasHole));
    const cause = miss ? this.describe(miss) : this.slipAhead();
    return cause && `${cause} Correct the name, or test for it with "in".`;
  }

  notes(): string[] {
    const misses = this.unexplained().filter((miss) => miss.read.care !== 'set' || !this.isAllowedFor(miss, false));
    const byName = new Map(misses.toReversed().map((miss) => [miss.read, miss]));
    return [...byName.values()]
      .reverse()
      .slice(0, MOST_TOLD)
      .map((miss) => this.describe(miss));
  }

  private isKnown(name: string): boolean {
    const { all, choices } = this.shapes;
    return this.mentioned.has(name) || choices.has(name) || all.some(({ names }) => names.has(name));
  }

  /** The misses of fields that are not known to be optional. */
  private unexplained(): Miss[] {
    const { literalKeys, hasComputedKeys } = this.reads;
    return this.misses.filter(({ read: { name }, holder }) => {
      if (typeof holder === 'string') return true;
      if ([...holder, name].sort().join() === SETTLED) return false;
      const shapes = this.shapes.fitting(holder);
      const isLiteral = holder.every((key) => literalKeys.includes(key));
      if (isLiteral && (holder.length === 0 || shapes.length === 0) && literalKeys.includes(name)) return false;
      if (shapes.length > 0 && holder.length > 0) return !shapes.some(({ names }) => names.has(name));
      return (isLiteral && !hasComputedKeys && holder.length > 0) || !this.isKnown(name);
    });
  }

  private isAllowedFor({ read: { name, care, tries }, holder }: Miss, hasHole: boolean): boolean {
    if (care === 'none') return false;
    if (name === 'length' && care === 'tested') return true;
    if (typeof holder === 'string') {
      // A value may be of either kind, as in `it.name ?? it`, but a row has no named fields.
      const isOtherKind = holder !== 'an array' && holder !== 'a promise' && this.isKnown(name);
      return isOtherKind || care === 'set' || tries.includes('') || tries.some((other) => BUILT_IN.has(other));
    }
    if (holder.some((real) => !tries.includes(real) && (isSlipFor(name, real) || isVariantOf(name, real))))
      return false;
    if (care === 'set' || tries.some((other) => other === '' || holder.includes(other))) return true;
    // One list may hold results of this type and of a wider one.
    const isInWider = this.shapes.all.some(({ names }) => [...holder, name].every((it) => names.has(it)));
    if (!isInWider && this.shapes.fitting(holder).some(({ isClosed }) => isClosed)) return false;
    return care === 'defaulted' || !hasHole;
  }

  /** A slip that the script has yet to reach, once no result that is still to come could have the name. */
  private slipAhead(): string | undefined {
    const { fields, literalKeys, ownWords, parses } = this.reads;
    if (this.awaited.some((tool) => parses || this.shapes.declare(tool).isOpen)) return undefined;
    for (const { name, tries } of fields) {
      if (BUILT_IN.has(name) || literalKeys.includes(name) || ownWords.includes(name) || this.isKnown(name)) continue;
      const known = [...this.shapes.all.flatMap(({ names }) => [...names]), ...this.mentioned];
      const real = known.find((it) => !tries.includes(it) && isSlipFor(name, it));
      if (real) return `The script reads "${name}", which no result has. Did you mean "${real}"?`;
    }
    return undefined;
  }

  private describe({ read: { name }, holder }: Miss): string {
    if (typeof holder === 'string') return `The script read "${name}" from ${holder}.${ADVICE[holder] ?? ''}`;
    const [shape] = this.shapes.fitting(holder);
    const lack = shape ? `, which no result of ${shape.tool} has` : ' from an object that lacks it';
    return `The script read "${name}"${lack}. The fields there are: ${holder.slice(0, 50).join(', ')}.`;
  }
}
