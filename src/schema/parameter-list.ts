import type { Issue } from '../core/tool.js';

type Path = Issue['path'];

/** A parameter, or a part of a destructured one. */
export interface Binding {
  /** Empty for a pattern. */
  name: string;
  /** The tokens of its default; none if it has none. */
  initialiser: string[];
  parts: [key: string | number, binding: Binding][];
}

export interface ParameterList {
  parameters: Binding[];
  /** The first few tokens after the list. */
  after: string[];
}

const TOKEN = /\/\*[^]*?\*\/|\/\/.*|(["'`])(?:\\[^]|(?!\1)[^\\])*\1|[\p{ID_Continue}$]+|\.\.\.|=>|\S/gu;
const UNREADABLE = new Error('Only a parser could read this.');
const CLOSERS: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}' };

class Reader {
  token = '';
  previous = '';
  readonly #matches: Iterator<RegExpExecArray, undefined>;

  constructor(code: string) {
    this.#matches = code.matchAll(TOKEN);
    this.take();
  }

  take(): string {
    this.previous = this.token;
    do this.token = this.#matches.next().value?.[0] ?? '';
    while (/^\/[/*]/.test(this.token));
    return this.previous;
  }

  /** Reads bindings up to the bracket that closes the one just taken. */
  list(): Binding['parts'] {
    const opener = this.previous;
    const parts: Binding['parts'] = [];
    for (let index = 0; this.token !== CLOSERS[opener]; index++) {
      const isRest = this.token === '...' && !!this.take();
      const part =
        this.token === ',' ? undefined : opener === '{' ? this.#field() : ([index, this.#binding()] as const);
      if (part && !(isRest && opener !== '(')) parts.push([...part]);
      if (this.token === ',') this.take();
    }
    this.take();
    return parts;
  }

  #field(): readonly [string, Binding] {
    if (this.token === '[') throw UNREADABLE;
    const key = this.take().replace(/^['"]|['"]$/g, '');
    if (this.token !== ':') return [key, { name: key, parts: [], initialiser: this.#skip() }];
    this.take();
    return [key, this.#binding()];
  }

  #binding(): Binding {
    const first = this.take();
    const parts = CLOSERS[first] ? this.list() : [];
    return { name: CLOSERS[first] ? '' : first, parts, initialiser: this.#skip() };
  }

  /** Passes over a type and a default, and gives the default's tokens. */
  #skip(): string[] {
    let initialiser: string[] | undefined;
    for (let depth = 0; depth > 0 || !/^[,)\]}]$/.test(this.token); this.take()) {
      // A regular expression may hold any bracket or quote.
      if (this.token === '' || (this.token === '/' && !/[\w)\]]$/.test(this.previous))) throw UNREADABLE;
      initialiser?.push(this.token);
      if (depth === 0 && this.token === '=') initialiser ??= [];
      if (CLOSERS[this.token]) depth++;
      else if (/^[)\]}]$/.test(this.token)) depth--;
    }
    return initialiser ?? [];
  }
}

function readParameters(code: string): ParameterList | undefined {
  const reader = new Reader(code);
  while (!['(', '=>', ''].includes(reader.token)) reader.take();
  try {
    const sole: Binding = { name: reader.previous, initialiser: [], parts: [] };
    const parameters = reader.token === '=>' ? [sole] : reader.take() ? reader.list().map(([, it]) => it) : [];
    return { parameters, after: Array.from({ length: 8 }, () => reader.take()) };
  } catch (error) {
    if (error === UNREADABLE) return undefined;
    throw error;
  }
}

let last: { code: string; list: ParameterList | undefined } | undefined;

/** Reads the parameters of a function from its text; nothing where that takes a parser. */
export function parameterListOf(code: string): ParameterList | undefined {
  // Defining a tool asks about its method several times in a row.
  if (last?.code !== code) last = { code, list: readParameters(code) };
  return last.list;
}

/** The places in a parameter that have a default. The empty path is the parameter itself. */
export function defaultsIn(binding: Binding | undefined): Path[] {
  const inside = binding?.parts.flatMap(([key, part]) => defaultsIn(part).map((path) => [key, ...path])) ?? [];
  return binding?.initialiser.length ? [[], ...inside] : inside;
}

function placesIn({ parts }: Binding): Path[] {
  return parts.flatMap(([key, part]) => [[key], ...placesIn(part).map((path) => [key, ...path])]);
}

/** What a function is sure to read of its first parameter: all that it destructures, or the field it starts with. */
export function certainReads(code: string): Path[] {
  const { parameters: [first] = [], after = [] } = parameterListOf(code) ?? {};
  if (!first?.name) return first ? placesIn(first) : [];
  const start = /^(?:=> (?:\{ return )?|\{ return )(?:! )*(\S+) \. (\S+) /.exec(`${after.join(' ')} `);
  return start?.[1] === first.name && start[2] && !(start[2] in {}) ? [[start[2]]] : [];
}
