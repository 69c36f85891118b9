/** One path of a route, with nothing optional left in it. */
export interface Template {
  /** Text, and the names of the values between it. */
  pieces: (string | { name: string; isWildcard: boolean })[];
  names: string[];
}

/** `{/:id}` in Express, and `/:id?` in Fastify. */
const OPTIONAL = /\{([^{}]*)\}(?![^(]*\))|(\/:[\w$]+)\?/;
/** An escaped character, `:id` with any pattern after it, or a wildcard. */
const TOKEN = /\\(.)|:(:)|:([\w$]+)(?:\((?:[^()]|\([^()]*\))*\))?|\*([\w$]*)|([^\\:*]+)/g;

export function templatesOf(path: string): Template[] {
  const optional = OPTIONAL.exec(path);
  if (optional) {
    const parts = [optional[1] ?? optional[2] ?? '', ''];
    return parts.flatMap((part) => templatesOf(path.replace(OPTIONAL, () => part)));
  }
  const pieces = Array.from(path.matchAll(TOKEN), ([, escaped, colon, name, wildcard, text]) => {
    if (name !== undefined) return { name, isWildcard: false };
    return wildcard === undefined ? (escaped ?? colon ?? text ?? '') : { name: wildcard || 'path', isWildcard: true };
  });
  return [{ pieces, names: pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.name)) }];
}

const segmentsOf = (value: unknown, isWildcard: boolean): string[] =>
  isWildcard ? [value].flat().join('/').split('/') : [String(value)];

/** A client, a proxy or the router would read these as another path. */
const isUnsendable = (segment: string) => /^\.{0,2}$/.test(segment) || !segment.isWellFormed();

/** The path with its values, each encoded so that it stays one value; or the name of one that cannot be sent. */
export function fill({ pieces }: Template, valueOf: (name: string) => unknown): string | { unsendable: string } {
  // In `:from-:to`, a value with a dash would spill into its neighbour.
  const isSeparator = (piece: unknown, index: number): piece is string =>
    typeof piece === 'string' && !piece.includes('/') && index > 0 && index < pieces.length - 1;
  const separators = pieces.filter(isSeparator);
  const spills = (segment: string) => separators.some((separator) => segment.includes(separator));
  let path = '';
  for (const piece of pieces) {
    if (typeof piece === 'string') path += piece;
    else {
      const segments = segmentsOf(valueOf(piece.name) ?? '', piece.isWildcard);
      if (segments.some(isUnsendable) || segments.some(spills)) return { unsendable: piece.name };
      path += segments.map(encodeURIComponent).join('/');
    }
  }
  return path || '/';
}
