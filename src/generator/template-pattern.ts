import { ts } from './compiler.js';

/** A regular expression for a template literal type such as `` `v${number}` ``, if one can say it. */
export function templatePattern(type: ts.Type): string | undefined {
  const body = bodyOf(type);
  return body === undefined ? undefined : `^${body}$`;
}

const ANY_TEXT = '[\\s\\S]*';

const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function bodyOf(type: ts.Type): string | undefined {
  if (type.flags & (ts.TypeFlags.String | ts.TypeFlags.Any)) return ANY_TEXT;
  if (type.flags & ts.TypeFlags.Number) return '-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?';
  if (type.flags & ts.TypeFlags.BigInt) return '-?\\d+';
  if (type.isIntersection()) return type.types.map(bodyOf).find((body) => body !== undefined);
  if (type.flags & ts.TypeFlags.StringMapping) {
    const { symbol, type: inner } = type as ts.StringMappingType;
    if (!(inner.flags & ts.TypeFlags.String)) return undefined;
    return { Lowercase: '[^\\p{Lu}\\p{Lt}]*', Uppercase: '[^\\p{Ll}\\p{Lt}]*' }[symbol.name];
  }
  if (!(type.flags & ts.TypeFlags.TemplateLiteral)) return undefined;
  const { texts, types } = type as ts.TemplateLiteralType;
  const holes = types.map(bodyOf);
  if (holes.includes(undefined)) return undefined;
  // Between two holes for any text, the first separator serves as well as a later one, and trying each is slow.
  const bounded = holes.map((hole, index) => {
    const separator = texts[index + 1] ?? '';
    if (hole !== ANY_TEXT || holes[index + 1] !== ANY_TEXT || separator.length > 1) return hole;
    return separator && `[^${escape(separator)}]*`;
  });
  return texts.map((text, index) => escape(text) + (bounded[index] ?? '')).join('');
}
