import { readFileSync, statSync } from 'node:fs';
import { ENCODING_BY_MARK, withLineFeeds } from '../../files/text.js';
import { loadYaml } from './yaml.cjs';

/** An OpenAPI description: an object, JSON or YAML as text or bytes, or a file's path or `file:` URL. */
export type OpenApiDocument = string | URL | Uint8Array | object;

const MAX_JSON = 50_000_000;
const MAX_YAML = 10_000_000;
const MAX_ALIASES = 10_000;
const MAX_REPEATED_VALUES = 500_000;

function checkSize(size: number, limit: number, what: string): void {
  if (size > limit) throw new Error(`it is larger than ${limit / 1e6} MB, the limit for ${what}`);
}

function parseYaml(text: string): unknown {
  checkSize(text.length, MAX_YAML, 'YAML. Convert it to JSON');
  const { parseDocument, isAlias, isCollection, isNode, isPair } = loadYaml();
  // The search for repeated keys is quadratic. As in JSON, the last one counts.
  const document = parseDocument(text, { merge: true, uniqueKeys: false, schema: 'core', logLevel: 'error' });
  if (document.errors[0]) throw new Error(document.errors[0].message.replace(/:?\n[^]*/, ''));

  // The parser's own limit refuses an ordinary anchor that is used a hundred times.
  const sizes = new Map<string, number>();
  let [aliases, repeated] = [0, 0];
  function sizeOf(node: unknown): number {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (isAlias(node)) {
      const size = sizes.get(node.source) ?? 1;
      if (++aliases <= MAX_ALIASES && (repeated += size) <= MAX_REPEATED_VALUES) return size;
      throw new Error(
        `it has over ${MAX_ALIASES} aliases, or they repeat over ${MAX_REPEATED_VALUES} values. Use $ref`,
      );
    }
    const anchor = isNode(node) && node.anchor;
    // An alias inside its own anchor has no end.
    if (anchor) sizes.set(anchor, Infinity);
    const size = isCollection(node)
      ? (node.items as unknown[]).reduce<number>((sum, item) => sum + sizeOf(item), 1)
      : 1;
    if (anchor) sizes.set(anchor, size);
    return size;
  }
  sizeOf(document.contents);
  return document.toJS({ maxAliasCount: -1 });
}

export function readBytes(path: string): Buffer {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error('it is not a file');
  checkSize(stats.size, MAX_JSON, 'a description');
  return readFileSync(path);
}

/** The value of JSON or YAML. An object is that value already. */
export function parse(content: unknown): unknown {
  if (ArrayBuffer.isView(content)) {
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
    return parse(new TextDecoder(ENCODING_BY_MARK[bytes.toString('hex', 0, 2)], { fatal: true }).decode(bytes));
  }
  if (typeof content !== 'string') return content;
  checkSize(content.length, MAX_JSON, 'a description');
  try {
    return JSON.parse(content.trim());
  } catch {
    // YAML takes in JSON, and its errors give the line.
    return parseYaml(withLineFeeds(content));
  }
}
