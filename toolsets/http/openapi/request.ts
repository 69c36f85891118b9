import type { Json, JsonObject, JsonSchema } from '../../../src/core/json.js';
import { namesIn } from '../../../src/schema/branches.js';
import { failure } from '../errors.js';
import { jsonOf } from '../request-body.js';
import { JSON_TYPE, bodyOf } from './bodies.js';
import type { Description, Operation, Parameter } from './description.js';
import { forRequest, type Schemas } from './schemas.js';
import type { Security } from './security.js';
import { STYLES, beside, inHeader, inPath, pairsOf, written } from './styles.js';

const PLACEHOLDER = /\{([^{}]+)\}/g;

/** Makes a name that every provider takes, and that is not yet in `taken`. */
export function claimName(wanted: string, taken: Set<string>): string {
  const plain = wanted.normalize('NFD').replace(/\p{M}/gu, '');
  const legal = /^[\w-]+$/.test(plain) ? plain : (plain.match(/[A-Za-z\d-]+/g)?.join('_') ?? 'value');
  let name = legal.slice(0, 64);
  for (let count = 2; taken.has(name); count++) name = `${legal.slice(0, 58)}_${count}`;
  taken.add(name);
  return name;
}

/** The parameters that are the model's to give. Of two alike the later counts, which is the operation's own. */
function parametersOf(path: string, declared: Parameter[], security: Security): Parameter[] {
  const inTemplate = [...path.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
  const byPlace = new Map<string, Parameter>();
  for (const it of [...inTemplate.map((name): Parameter => ({ name, in: 'path' })), ...declared]) {
    const styles = STYLES[it.in];
    if (!styles || typeof it.name !== 'string')
      throw new Error(`the parameter ${it.name} needs a name and a valid "in"`);
    if (it.style && !styles.includes(it.style)) throw new Error(`${it.name} cannot be ${it.style} in a ${it.in}`);
    if (it.in === 'path' ? !inTemplate.includes(it.name) : security.reserves(it.in, it.name)) continue;
    byPlace.set(`${it.in} ${it.in === 'header' ? it.name.toLowerCase() : it.name}`, it);
  }
  return [...byPlace.values()];
}

function filled(path: string, values: Map<string, string>, isRead: boolean): string {
  return path.replace(/[^/?]+/g, (segment) => {
    const text = segment.replace(PLACEHOLDER, (_, name: string) => values.get(name) ?? '');
    // Whoever may read any path may list the root.
    if (isRead && !text && segment === '{path}' && path.endsWith(segment)) return text;
    // Even when encoded, these would name another resource.
    if (!/^\.{0,2}$/.test(text)) return text;
    throw failure('http_bad_url', `${segment} cannot be "${text}". Give its real value.`);
  });
}

/** An operation's arguments as one schema, and the way from those arguments to a request. */
export function requestOf(
  { method, path, operation }: { method: string; path: string; operation: Operation },
  { description, security, schemas }: { description: Description; security: Security; schemas: Schemas },
) {
  const isRead = method === 'GET';
  const declared = (operation.parameters ?? []).map((it) => description.resolve(it));
  const parameters = parametersOf(path, declared, security);
  const requestBody = description.resolve(operation.requestBody ?? {});
  const body = bodyOf(requestBody, schemas);
  const keys = new Set(['__proto__', ...(body ? ['body'] : [])]);
  const properties: Record<string, JsonSchema> = {};
  const required: string[] = [];
  const add = (key: string, schema: JsonSchema, notes: Partial<Parameter>) => {
    const { readOnly, ...own } = schema;
    const { description: text, example } = notes;
    properties[key] = { ...own, ...(text && { description: text }), ...(example !== undefined && { example }) };
    if (notes.required === true || notes.in === 'path') required.push(key);
  };

  const inputs = parameters.map((parameter) => {
    const { name, content = {} } = parameter;
    const clashes = keys.has(name) || parameters.some((other) => other !== parameter && other.name === name);
    const key = claimName(clashes ? `${parameter.in}_${name}` : name, keys);
    const [type = '', media] = Object.entries(content)[0] ?? [];
    add(key, schemas.expand(parameter.schema ?? media?.schema ?? (type ? {} : { type: 'string' })), parameter);
    const isSpread = !type && (parameter.style ?? 'form') === 'form' && parameter.explode !== false;
    const names = [name, ...(isSpread ? namesIn(properties[key] ?? {}) : [])];
    return { key, parameter, names, isJson: JSON_TYPE.test(type) };
  });
  if (body) add('body', body.schema, requestBody);

  function ownPairs(parameter: Parameter, value: Json): string[] {
    const { name, in: place } = parameter;
    const others = inputs.flatMap((it) => (it.parameter !== parameter && it.parameter.in === place ? it.names : []));
    return written(beside([...others, ...security.namesIn(place)], name, pairsOf(name, value, parameter)));
  }

  function build(args: JsonObject, fixedCookies: string | null) {
    const segments = new Map<string, string>();
    const headers: Record<string, string> = {};
    const query: string[][] = [];
    const cookies: string[][] = [];
    for (const { key, parameter, isJson } of inputs) {
      const given = Object.hasOwn(args, key) ? args[key] : undefined;
      // These leave no trace in a request, and a filter that is not sent fits everything.
      const isEmpty = !isJson && typeof given === 'object' && Object.values(given ?? {}).every((it) => it === null);
      if (isEmpty && (parameter.required === true || (!isRead && given))) {
        throw failure('invalid_arguments', `${key} is empty, and would not be sent. Give it a value.`);
      }
      if (given == null) continue;
      const [{ name }, value] = [parameter, isJson ? jsonOf(given) : given];
      if (parameter.in === 'path') segments.set(name, inPath(name, value, parameter));
      else if (parameter.in === 'header') headers[name] = inHeader(name, value, parameter);
      else (parameter.in === 'query' ? query : cookies).push(ownPairs(parameter, value));
    }
    if (cookies.length > 0) headers.cookie = [fixedCookies ?? [], ...cookies].flat().join('; ');
    const content = args.body === undefined ? undefined : body?.encode(args.body);
    if (content !== undefined && body?.type) headers['content-type'] = body.type;
    // Descriptions tell operations on one path apart by a query or a fragment.
    const target = filled(path.replace(/#.*/, ''), segments, isRead);
    const search = query.flat().join('&');
    return { target: search ? target + (target.includes('?') ? '&' : '?') + search : target, headers, body: content };
  }

  return { schema: forRequest({ type: 'object', properties, required, $defs: schemas.$defs }), build };
}
