import { digestOf } from '../schema/source-notes.js';
import { contains, membersOf, ts } from './compiler.js';

/** Compilers give up on comparing types that are a hundred levels deep. */
const MAX_DEPTH = 60;
/** Where types refer to each other, one that is met by a long way round is left for the short way. */
const MAX_DETOUR = 24;
/** Ends a generic type that makes new types at each level. */
const MAX_NEW_TYPES = 10_000;
const MAX_INLINE_LENGTH = 100;
/** Matches whatever the compiler finds there. */
const UNCHECKED = 'any';

interface Written {
  text: string;
  /** How many levels of objects it has. */
  height: number;
}

const declarationsIn = (type: ts.Type) => type.getProperties().flatMap(({ declarations }) => declarations ?? []);

/** Writes down what a `$Shape` came to, as a finite type that needs no import. */
export class ShapeWriter {
  /** The longer shapes, each named by its digest so that it keeps its name when others change. */
  readonly aliases = new Map<string, string>();
  readonly #written = new Map<ts.Type, Written | 'open'>();
  /** How near to the method each type that is new to it comes. */
  #nearest = new Map<ts.Type, number>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly maxDepth = MAX_DEPTH,
  ) {}

  write(shape: ts.Type): string {
    this.#nearest = new Map(membersOf(shape).map((member) => [member, 0]));
    for (const [type, depth] of this.#nearest) {
      if (depth >= this.maxDepth || this.#nearest.size > MAX_NEW_TYPES) break;
      if (this.#isOfPlatform(type)) continue;
      for (const inner of this.#entries(type).flatMap(([, value]) => membersOf(value))) {
        const isNew = inner.flags & ts.TypeFlags.Object && !this.#nearest.has(inner) && !this.#written.has(inner);
        if (isNew) this.#nearest.set(inner, depth + 1);
      }
    }
    return this.#union(shape, 0).text;
  }

  #union(type: ts.Type, depth: number, isOutline = false): Written {
    // The only `undefined` in a shape is the one that comes with a question mark.
    const members = membersOf(type)
      .filter(({ flags }) => !(flags & ts.TypeFlags.Undefined))
      .map((member) => {
        if (!(member.flags & ts.TypeFlags.Object)) return { text: this.#leaf(member), height: 0 };
        return isOutline ? { text: UNCHECKED, height: 0 } : this.#object(member, depth);
      });
    const texts = [...new Set(members.map(({ text }) => text))].sort();
    const height = members.reduce((most, it) => Math.max(most, it.height), 0);
    return { text: texts.includes(UNCHECKED) ? UNCHECKED : texts.join(' | ') || 'never', height };
  }

  #leaf(type: ts.Type): string {
    if (type.isStringLiteral()) return JSON.stringify(type.value);
    const node = this.checker.typeToTypeNode(type, undefined, ts.NodeBuilderFlags.NoTruncation);
    if (!node || contains(node, (it) => ts.isTypeReferenceNode(it) || ts.isIntersectionTypeNode(it))) return UNCHECKED;
    return this.checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
  }

  /** A type that holds itself, or lies too deep, is given in outline: its keys tell it from other types. */
  #object(type: ts.Type, depth: number): Written {
    const known = this.#written.get(type);
    if (known && known !== 'open' && depth + known.height <= this.maxDepth) return known;
    const deepest = Math.min(this.maxDepth, (this.#nearest.get(type) ?? -Infinity) + MAX_DETOUR);
    if (known || depth > deepest) return this.#members(type, depth, true);
    this.#written.set(type, 'open');
    const written = this.#members(type, depth, false);
    this.#written.set(type, written);
    return written;
  }

  #members(type: ts.Type, depth: number, isOutline: boolean): Written {
    if (this.#isOfPlatform(type)) return { text: `{ keys: ${UNCHECKED}; fields: ${UNCHECKED} }`, height: 1 };
    const members = this.#entries(type).map(([key, value]) => ({ key, ...this.#union(value, depth + 1, isOutline) }));
    const height = 1 + members.reduce((most, it) => Math.max(most, it.height), 0);
    const lines = members.map(({ key, text }) => `${key}: ${text}`);
    // Written as one type, an index signature would have to suit the named fields too.
    const [fields, ...indexes] = [
      lines.filter((it) => !it.startsWith('[')).join('; '),
      ...lines.filter((it) => it.startsWith('[')),
    ];
    const parts = indexes.length > 0 && !fields ? indexes : [fields, ...indexes];
    return { text: this.#share(parts.map((part) => `{ ${part} }`).join(' & ')), height };
  }

  #entries(type: ts.Type): [key: string, value: ts.Type][] {
    const named = type.getProperties().map((property): [string, ts.Type] => {
      const key = /^(\d|[a-z_$][\w$]*)$/i.test(property.name) ? property.name : JSON.stringify(property.name);
      return [property.flags & ts.SymbolFlags.Optional ? `${key}?` : key, this.checker.getTypeOfSymbol(property)];
    });
    const indexed = this.checker
      .getIndexInfosOfType(type)
      .map(({ keyType, type: value }): [string, ts.Type] => [`[key: ${this.#leaf(keyType)}]`, value]);
    return [...named, ...indexed].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** The fields of the platform's own types differ from one compiler to the next. */
  #isOfPlatform(type: ts.Type): boolean {
    const fields = type.getProperty('keys') && type.getProperty('fields');
    const files = fields ? declarationsIn(this.checker.getTypeOfSymbol(fields)).map((it) => it.getSourceFile()) : [];
    return files.some((file) => file.hasNoDefaultLib || /\/(@types\/node|undici-types)\//.test(file.fileName));
  }

  #share(text: string): string {
    if (text.length <= MAX_INLINE_LENGTH) return text;
    const name = `$${digestOf(text)}`;
    this.aliases.set(name, text);
    return name;
  }
}
