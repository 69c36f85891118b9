/** JSON allows two line breaks in its strings, which would move the lines of a source that it is added to. */
const oneLineJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u2028\u2029]/g, (lineBreak) => `\\u${lineBreak.charCodeAt(0).toString(16)}`);

const quoted = (json: string): string => `'${json.replace(/['\\]/g, '\\$&')}'`;

/** A value's JSON as a string literal on one line. */
export const jsonLiteral = (value: unknown): string => quoted(oneLineJson(value));

/** A value as an expression, with each marker replaced by a reference to its class. */
export function asCode(value: unknown, refer: (index: number) => string, global = (name: string) => name): string {
  const json = oneLineJson(value);
  const literal = json.replace(/\{"\$class":(\d+|"Date")\}/g, (_, id: string) =>
    id === '"Date"' ? global('Date') : refer(+id),
  );
  // An engine reads a long JSON text several times faster than the same literal.
  const isLongData = typeof value === 'object' && literal === json && json.length > 120;
  return isLongData ? `${global('JSON')}.parse(${quoted(json)})` : literal;
}
