import { messageOf } from '../../../src/core/errors.js';
import { isRecord } from '../../../src/core/json.js';
import { clip } from '../../../src/core/text.js';
import { ToolRegistry, ToolwrightError, type SdkToolOptions, type Tool } from '../../../src/index.js';
import { invalidOptions } from '../../limits.js';
import { ApiClient, urlUnder, type ApiKey, type ApiToolsOptions } from '../api-client.js';
import { answersOf } from './answer.js';
import { Description, invalidDescription, type Operation, type Server } from './description.js';
import { operationTool } from './operation-tool.js';
import type { OpenApiDocument } from './read.js';
import { claimName, requestOf } from './request.js';
import { Schemas } from './schemas.js';
import { Security, unknownName } from './security.js';

/** An operation, as it is offered for choosing. */
export interface OpenApiOperation {
  /** Its tool's name, before any `prefix`. */
  name: string;
  /** In capitals. */
  method: string;
  path: string;
  tags: readonly string[];
}

type Choice = boolean | undefined | SdkToolOptions;

/** The options of `openApiTools`. */
export interface OpenApiOptions extends Partial<ApiToolsOptions> {
  /** The description's first server by default, which must then be public. */
  baseUrl?: string;
  /** A key for each security scheme, by its name. `key` stands in for one that is not here. */
  keys?: Record<string, ApiKey>;
  /**
   * The operations that become tools; all by default. One is named by its tool's name, its `operationId`, or as
   * `'GET /pets'`. In place of `true`, give options for its tool.
   */
  operations?: readonly string[] | Record<string, Choice> | ((operation: OpenApiOperation) => Choice);
  /** Goes before each tool's name, with `_` between. */
  prefix?: string;
  /** The content of documents that a `$ref` names, by their address. None is ever fetched. */
  references?: Record<string, string | object>;
}

/** A registry of the tools, and the operations that could not become one. */
export type OpenApiTools = ToolRegistry & { skipped: { operation: string; reason: string }[] };

type Listed = OpenApiOperation & { operation: Operation };

const METHOD = /^(get|put|post|delete|options|head|patch|trace)$/;
const MAX_DESCRIPTION = 1023;
const MAX_NODES = 1_000_000;

function listOperations(description: Description, skipped: OpenApiTools['skipped']): Listed[] {
  const found = Object.entries(description.root.paths ?? {}).flatMap(([path, given]) => {
    try {
      const { parameters = [], servers, ...item } = path.startsWith('x-') ? {} : description.resolve(given);
      const methods = Object.keys(item).filter((key) => METHOD.test(key));
      return methods.map((method) => {
        const own = description.resolve(item[method] as Operation);
        const operation = { servers, ...own, parameters: [...parameters, ...(own.parameters ?? [])] };
        return { name: '', method: method.toUpperCase(), path, tags: own.tags ?? [], operation };
      });
    } catch (error) {
      skipped.push({ operation: path, reason: messageOf(error) });
      return [];
    }
  });
  // A legal operationId keeps its name, whatever another operation's is turned into.
  const isMadeUp = ({ operation }: Listed) => Number(!/^[\w-]{1,64}$/.test(String(operation.operationId ?? '')));
  const names = new Set<string>();
  for (const it of [...found].sort((a, b) => isMadeUp(a) - isMadeUp(b))) {
    const id = String(it.operation.operationId ?? '');
    it.name = claimName(/[a-z]/i.test(id) ? id : `${it.method.toLowerCase()} ${it.path}`, names);
  }
  return found;
}

function chooser(listed: Listed[], { operations = () => true }: OpenApiOptions): (operation: Listed) => Choice {
  if (typeof operations === 'function') return ({ operation, ...shown }) => operations(shown);
  const namesOf = (it: Listed) => [it.name, `${it.method} ${it.path}`, String(it.operation.operationId ?? it.name)];
  const entries = Array.isArray(operations)
    ? operations.map((name: string) => [name, true])
    : Object.entries(operations);
  const choices = new Map<Listed, Choice>();
  for (const [name, choice] of entries as [string, Choice][]) {
    const meant = listed.find((it) => it.name === name) ?? listed.find((it) => namesOf(it).includes(name));
    if (!meant) throw unknownName('operation', name, listed.flatMap(namesOf));
    choices.set(meant, choice);
  }
  return (operation) => choices.get(operation);
}

const addressOf = ({ url, variables }: Server) =>
  url.replace(/\{([^{}]+)\}/g, (whole, name: string) => variables?.[name]?.default ?? whole);

/** An operation may have servers of its own, but requests and keys go to one origin only. */
function baseOf({ servers = [] }: Operation, usual: string | undefined, base: URL): URL {
  const addresses = servers.map(addressOf);
  if (addresses.length === 0 || addresses.includes(usual ?? '')) return base;
  const own = addresses.map((address) => new URL(address, base)).find(({ origin }) => origin === base.origin);
  if (own) return own;
  throw new Error(`it is served by ${addresses[0]}. Call openApiTools for it with that baseUrl`);
}

function describe({ method, path, operation: { summary, description, deprecated } }: Listed): string {
  const lines = new Set([summary, description].map((text) => text?.toString().trim()).filter(Boolean));
  return clip((deprecated ? 'Deprecated. ' : '') + ([...lines].join('\n') || `${method} ${path}`), MAX_DESCRIPTION);
}

/**
 * Makes a tool of each operation of an OpenAPI 3.0 or 3.1 description. A `GET` is `readOnly`, and any other method
 * needs approval. Keys go to the API's origin only, and the model neither sees nor sets them.
 *
 * @example
 * const tools = openApiTools('petstore.yaml', { key: { env: 'PETSTORE_KEY' }, operations: ['getPetById', 'addPet'] });
 */
export function openApiTools(document: OpenApiDocument, options: OpenApiOptions = {}): OpenApiTools {
  const description = new Description(document, options.references);
  const [usual] = description.root.servers?.map(addressOf) ?? [];
  // A baseUrl whose variable is unset must not fall back to the live API.
  const isNamed = 'baseUrl' in options;
  if (!isNamed && !/^https?:\/\/[^{]+$/i.test(usual ?? '')) {
    throw invalidOptions('openApiTools', 'the description names no full address for the API. Give baseUrl');
  }
  const ownOptions = ['keys', 'operations', 'prefix', 'references'];
  const client = new ApiClient('openApiTools', { baseUrl: usual ?? '', ...options }, ownOptions, isNamed);
  const security = new Security(description, options);
  const fixed = new Headers(options.headers);
  const names = new Set<string>();
  const prefix = options.prefix?.replace(/[^_-]$/, '$&_') ?? '';

  function toolFor(listed: Listed, settings: Exclude<Choice, boolean | undefined>, schemas: Schemas): Tool {
    const { name, method, path, operation } = listed;
    const base = baseOf(operation, usual, client.base);
    const keys = security.keysFor(operation);
    const { schema, build } = requestOf(listed, { description, security, schemas });
    const origin = `openApiTools(${method} ${path})`;
    const { accept, read, returnType } = answersOf(operation, description, settings, origin);
    const readOnly = settings.readOnly ?? method === 'GET';
    const own = {
      name: claimName(prefix + name, names),
      description: describe(listed),
      timeoutMs: Infinity,
      ...settings,
      readOnly,
      needsApproval: settings.needsApproval ?? !readOnly,
    };
    return operationTool({ origin, schema, returnType }, own, (args, { signal }) => {
      const { target, headers, body } = build(args, fixed.get('cookie'));
      if (!fixed.has('accept')) headers.accept = accept;
      return client.send({ url: urlUnder(base, target), method, headers, body, keys, signal }, read);
    });
  }

  const tools: Tool[] = [];
  const skipped: OpenApiTools['skipped'] = [];
  const all = listOperations(description, skipped);
  const choose = chooser(all, options);
  let size = 0;
  for (const listed of all) {
    const choice = choose(listed);
    if (!choice) continue;
    if (choice !== true && (!isRecord(choice) || 'then' in choice)) {
      throw invalidOptions('openApiTools', `choose ${listed.name} with true or tool options, not a promise`);
    }
    const [operation, schemas] = [`${listed.method} ${listed.path}`, new Schemas(description)];
    try {
      tools.push(toolFor(listed, choice === true ? {} : choice, schemas));
    } catch (error) {
      // Any other code is about the tool's options.
      if (error instanceof ToolwrightError && error.code !== 'invalid_schema') throw error;
      const reason = messageOf(error);
      if (typeof options.operations === 'object') throw invalidDescription(`${operation}: ${reason}`, error);
      skipped.push({ operation, reason });
    }
    size += schemas.size;
    if (size > MAX_NODES) throw invalidDescription(`the schemas have over ${MAX_NODES} parts. Choose fewer operations`);
  }
  if (tools.length === 0 && (skipped[0] ?? all.length === 0)) {
    throw invalidDescription(`no operation can be used: ${skipped[0]?.reason ?? 'there is none under "paths"'}`);
  }
  return Object.assign(new ToolRegistry(tools), { skipped });
}
