import { nearest } from '../../src/core/nearest.js';
import { importPeer } from '../../src/core/optional-peer.js';
import { ToolError } from '../../src/index.js';
import { failure, quoted } from './errors.js';
import type { Converter, Excerpt } from './excerpt.js';

const MAX_DEPTH = 500;
const MAX_SUGGESTIONS = 100;

/** A field that was asked for, and the part of its path that is still to be matched. */
interface Wanted {
  field: string;
  rest: string;
}

type Selection = 'all' | Wanted[];

/** An open object or array. */
interface Level {
  isArray: boolean;
  selection: Selection;
  path: string;
  /** Members so far, and those of them that were written. */
  count: number;
  written: number;
  key?: string;
}

const isSelected = (selection: Selection) => selection === 'all' || selection.length > 0;

/** Also reads the spellings of JSONPath and jq, such as `$.items[*].name` and `.items[0]`. */
const normalised = (field: string) =>
  field
    .replace(/\[(\d+)\]/g, '.$1')
    .replace(/\[\*?\]|^\$(?=[.[]|$)/g, '')
    .replace(/^\./, '');

/** Copies the fields that were asked for from a stream of tokens, in the shape and order that they have there. */
class FieldFilter {
  private readonly levels: Level[] = [];
  private readonly missing: Set<string>;
  private readonly passedOver = new Set<string>();
  private readonly root: Selection;

  constructor(
    private readonly out: Excerpt,
    fields: readonly string[],
  ) {
    const wanted = fields.map((field) => ({ field, rest: normalised(field) }));
    this.root = wanted.length > 0 && wanted.every(({ rest }) => rest) ? wanted : 'all';
    this.missing = new Set(this.root === 'all' ? [] : fields);
  }

  open(bracket: string): void {
    if (this.levels.length >= MAX_DEPTH) throw failure('http_unreadable', 'The JSON is nested too deeply to read.');
    const { selection, path } = this.member(bracket, true);
    this.levels.push({ isArray: bracket === '[', selection, path, count: 0, written: 0 });
  }

  close(bracket: string): void {
    if (isSelected(this.levels.pop()?.selection ?? [])) this.out.write(bracket);
  }

  string(value: string): void {
    const level = this.levels.at(-1);
    if (level && !level.isArray && level.key === undefined) level.key = value;
    else this.scalar(JSON.stringify(value));
  }

  scalar(text: string): void {
    this.member(text, text === 'null');
  }

  remark(): string | undefined {
    if (this.missing.size === 0) return undefined;
    const others = [...this.passedOver];
    const names = [...this.missing].map((field) => {
      const guess = nearest(normalised(field), others);
      return guess ? `${field} (did you mean ${guess}?)` : field;
    });
    const choice =
      others.length > 0 ? `Other fields: ${quoted(others.join(', '), 1000)}.` : 'Leave out fields to see all.';
    return `Not found: ${quoted(names.join(', '), 500)}. ${choice}`;
  }

  /** Writes the start of the next value if it is wanted. With `onTheWay`, it is enough to lie on a wanted path. */
  private member(text: string, onTheWay: boolean): Pick<Level, 'selection' | 'path'> {
    const level = this.levels.at(-1);
    if (!level) {
      this.out.write(text);
      return { selection: this.root, path: '' };
    }
    const { key, isArray } = level;
    const selection = this.narrow(level, key ?? String(level.count));
    const searched = level.selection !== 'all' && level.selection.length > 0;
    const path = searched && !isArray ? `${level.path}${level.path && '.'}${key ?? ''}` : level.path;
    level.count++;
    level.key = undefined;
    if (selection === 'all' || (onTheWay && selection.length > 0)) {
      this.out.write(`${level.written++ > 0 ? ',' : ''}${isArray ? '' : `${JSON.stringify(key)}:`}${text}`);
    } else if (searched && !isArray && this.passedOver.size < MAX_SUGGESTIONS) {
      this.passedOver.add(path);
    }
    return { selection, path };
  }

  private narrow({ selection, isArray }: Level, key: string): Selection {
    if (selection === 'all' || selection.length === 0) return selection;
    const inner: Wanted[] = [];
    for (const { field, rest } of selection) {
      const step = [key, '*'].find((name) => rest.startsWith(name) && (rest[name.length] ?? '.') === '.');
      if (step !== undefined) inner.push({ field, rest: rest.slice(step.length + 1) });
      // A path that names no index goes through every item.
      else if (isArray && !/^\d+(\.|$)/.test(rest)) inner.push({ field, rest });
    }
    const found = inner.filter(({ rest }) => rest === '');
    if (found.length === 0) return inner;
    // A field inside one that is taken whole is shown if it is there.
    for (const { field } of inner) this.missing.delete(field);
    return 'all';
  }
}

export async function jsonConverter(out: Excerpt, fields: readonly string[]): Promise<Converter> {
  const load = () => import('@streamparser/json');
  const { Tokenizer, TokenParser, TokenType } = await importPeer('@streamparser/json', 'HttpTools on JSON', load);
  const filter = new FieldFilter(out, fields);
  // It builds no values, and only checks the grammar.
  const grammar = new TokenParser({ paths: [], keepStack: false });

  // Numbers are copied as written, so a long id is never rounded.
  const reader = Object.assign(new Tokenizer(), { parseNumber: (text: string) => (filter.scalar(text), 0) });
  reader.onToken = ({ token, value }) => {
    grammar.write({ token, value });
    if (token === TokenType.STRING) filter.string(value as string);
    else if (value === '{' || value === '[') filter.open(value);
    else if (value === '}' || value === ']') filter.close(value);
    else if (value === null || typeof value === 'boolean') filter.scalar(String(value));
  };

  function strictly(step: () => void): void {
    try {
      step();
    } catch (error) {
      throw error instanceof ToolError ? error : failure('http_unreadable', 'The answer is not valid JSON.', error);
    }
  }
  return {
    write: (piece) => strictly(() => reader.write(piece)),
    end() {
      strictly(() => {
        if (!reader.isEnded) reader.end();
        if (!grammar.isEnded) grammar.end();
      });
      return filter.remark();
    },
  };
}
