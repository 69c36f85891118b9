import { realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../../../src/core/errors.js';
import { isRecord, type JsonSchema } from '../../../src/core/json.js';
import { ToolwrightError } from '../../../src/index.js';
import { parse, readBytes, type OpenApiDocument } from './read.js';

export interface Style {
  style?: string;
  explode?: boolean;
}

export interface Media {
  schema?: JsonSchema;
  encoding?: Record<string, (Style & { contentType?: string }) | undefined>;
}

export interface Content {
  description?: string;
  required?: boolean;
  content?: Record<string, Media | null>;
}

export interface Parameter extends Style, Content {
  name: string;
  in: string;
  schema?: JsonSchema;
  example?: unknown;
}

export interface Server {
  url: string;
  variables?: Record<string, { default?: string } | undefined>;
}

export interface Operation {
  operationId?: string | number;
  summary?: string;
  description?: string;
  tags?: string[];
  deprecated?: boolean;
  parameters?: Parameter[];
  requestBody?: Content;
  responses?: Record<string, Content>;
  security?: Record<string, unknown>[];
  servers?: Server[];
}

export interface Scheme {
  type?: string;
  scheme?: string;
  in?: string;
  name?: string;
}

interface Root extends Pick<Operation, 'security' | 'servers'> {
  paths?: Record<string, Record<string, unknown> & Pick<Operation, 'parameters' | 'servers'>>;
  components?: { securitySchemes?: Record<string, Scheme> };
}

export const invalidDescription = (problem: string, cause?: unknown) =>
  new ToolwrightError('invalid_openapi', `openApiTools: ${problem}.`, { cause });

function fileOf(source: OpenApiDocument): string | undefined {
  const name = source instanceof URL ? source.href : source;
  if (typeof name !== 'string' || /[\n\r]|^\s*(\{|$)/.test(name)) return undefined;
  if (/^https?:/i.test(name)) throw new Error('a URL is not fetched. Fetch it, and pass the text');
  return realpathSync(name.startsWith('file:') ? fileURLToPath(name) : name);
}

/** An API's description, with the other documents that it refers to. */
export class Description {
  readonly root: Root;
  private readonly url: URL;
  private readonly folder: string | undefined;
  private readonly given: Map<string, unknown>;
  private readonly documents = new Map<string, unknown>();
  /** The document that holds each reference, where that is not the root. */
  private readonly homes = new WeakMap<object, URL>();

  constructor(source: OpenApiDocument, references: Record<string, unknown> = {}) {
    let file: string | undefined;
    try {
      file = fileOf(source);
      const root = parse(file ? readBytes(file) : source);
      const version = isRecord(root) ? (root.openapi ?? root.swagger) : undefined;
      if (typeof version !== 'string' && typeof version !== 'number') throw new Error('it has no "openapi" field');
      if (!/^3(\.[01]\b|$)/.test(String(version)))
        throw new Error(`it is version ${version}. Convert it to 3.0 or 3.1`);
      this.root = root as Root;
      const { servers } = this.root;
      if (servers && !(Array.isArray(servers) && servers.every((it) => isRecord(it) && typeof it.url === 'string'))) {
        throw new Error('"servers" must be a list, with a url in each entry');
      }
    } catch (cause) {
      throw invalidDescription(`${file ?? 'the description'} cannot be read: ${messageOf(cause)}`, cause);
    }
    this.folder = file && join(dirname(file), sep);
    this.url = file ? pathToFileURL(file) : new URL('given:/');
    this.documents.set(this.url.href, this.root);
    this.given = new Map(Object.entries(references).map(([name, it]) => [new URL(name, this.url).href, it]));
  }

  /** What a node's `$ref` points at. */
  target(node: { $ref?: unknown }): unknown {
    const ref = String(node.$ref);
    try {
      const [address = '', pointer = ''] = ref.split('#');
      const home = this.homes.get(node) ?? this.url;
      if (/^[^/]/.test(pointer)) throw new Error('only a JSON pointer is followed');
      let found = this.load(address ? new URL(address, home) : home);
      for (const step of pointer.split('/').slice(1)) {
        const key = decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~');
        found = found && Object.hasOwn(found, key) ? (found as Record<string, unknown>)[key] : undefined;
      }
      if (isRecord(found) || typeof found === 'boolean') return found;
      throw new Error('it points at nothing');
    } catch (cause) {
      throw new Error(`$ref ${ref}: ${messageOf(cause)}`, { cause });
    }
  }

  /** A parameter, body, response or the like, which may be given by reference. */
  resolve<T extends object>(node: T, hops = 0): T {
    if (!isRecord(node)) throw new Error(`${JSON.stringify(node)} stands where an object should`);
    const { $ref, ...own } = node as Record<string, unknown>;
    if ($ref === undefined) return node;
    if (hops > 20) throw new Error(`$ref ${$ref as string} leads to itself`);
    return { ...this.resolve(this.target(node) as T, hops + 1), ...own };
  }

  private load(url: URL): unknown {
    if (this.documents.has(url.href)) return this.documents.get(url.href);
    const document = parse(this.given.get(url.href) ?? readBytes(this.pathOf(url)));
    const nodes = new Set([document]);
    for (const node of nodes) {
      if (typeof node !== 'object' || !node) continue;
      if ('$ref' in node) this.homes.set(node, url);
      for (const child of Object.values(node)) nodes.add(child);
    }
    this.documents.set(url.href, document);
    return document;
  }

  private pathOf(url: URL): string {
    const { folder } = this;
    const named = url.protocol === 'file:' && fileURLToPath(url);
    // Judged before the disk is touched, and again once links are followed.
    const path = folder && named && named.startsWith(folder) && realpathSync(named);
    if (path && path.startsWith(folder)) return path;
    throw new Error("only files in the description's own folder are read. Give its content in the references option");
  }
}
