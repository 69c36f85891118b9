import { fingerprint } from '../schema/fingerprint.js';
import type { Binding } from '../schema/parameter-list.js';
import type { ParameterSignature, TypeSchema } from '../schema/signature.js';

const LITERAL_TOKEN = /^(["'].*|\d.*|true|false|null|[-+*/!.,:[\]{}()])$/s;

/** The value of an expression that names nothing, so that working it out runs no code. */
function literalValue(tokens: string[]): unknown {
  const isKey = (index: number) => tokens[index + 1] === ':' && /^[{,]$/.test(tokens[index - 1] ?? '');
  if (!tokens.every((token, index) => LITERAL_TOKEN.test(token) || isKey(index))) return undefined;
  const [first = ''] = tokens;
  if (tokens.length === 1 && /^\d+$/.test(first)) return Number(first);
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval
    return (new Function(`return ${tokens.join('')}`) as () => unknown)();
  } catch {
    return undefined;
  }
}

/**
 * Whether the defaults in a running parameter, and in what destructures it, differ from those that were generated.
 *
 * @param isWhole No minifier has had the chance to drop a default that is never used.
 */
export function hasOtherDefault(
  running: Binding,
  { schema, defaulted = [] }: ParameterSignature,
  isWhole: boolean,
): boolean {
  const differs = ({ initialiser, parts }: Binding, path: (string | number)[], node?: TypeSchema): boolean => {
    const had = defaulted.some((it) => it.join() === path.join());
    if (initialiser.length > 0 ? !had : had && isWhole) return true;
    const value = had && node?.default !== undefined ? literalValue(initialiser) : undefined;
    if (value !== undefined && fingerprint(value) !== fingerprint(node?.default)) return true;
    return parts.some(([key, part]) => differs(part, [...path, key], node?.properties?.[key]));
  };
  return schema !== undefined && differs(running, [], schema);
}
