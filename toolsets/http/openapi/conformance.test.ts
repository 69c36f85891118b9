import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { parse } from 'yaml';
import { hasData } from '../../../test/fixtures/shared-data.js';
import { PETS, connected, formOf } from '../fixtures/openapi.js';

const OPENAI = '../shared/data/openai-openapi.json';
const TEXTS = ['a', 'x y', 'é/😀', 'a&b=c', '50%+?#', 'two\nlines'];
const FORMATS = { uri: 'https://example.com/a', email: 'a@example.com', 'date-time': '2030-01-31T09:30:00Z' };

/** Arguments as a model might write them, from nothing but the schema that it is shown. */
function sampler(root, next) {
  const any = (list) => list[next() % list.length];
  return function sample(schema = root, depth = 0) {
    const { $ref, anyOf, oneOf, allOf, properties = {}, required = [], minimum = 1, minItems = 1 } = schema;
    if ($ref) return sample(root.$defs[$ref.split('/').pop()], depth);
    if (anyOf ?? oneOf ?? allOf) {
      const parts = (allOf ?? [any(anyOf ?? oneOf)]).map((part) =>
        sample({ type: schema.type, ...part, properties: { ...properties, ...part.properties } }, depth),
      );
      const own = sample({ type: 'object', properties, required }, depth);
      return parts[0]?.constructor === Object ? Object.assign(own, ...parts) : parts[0];
    }
    if (schema.enum ?? 'const' in schema) return any(schema.enum ?? [schema.const]);
    const type = any([schema.type ?? (Object.keys(properties).length > 0 ? 'object' : 'string')].flat());
    if (type === 'array')
      return Array.from({ length: minItems + (next() % 2) }, () => sample(schema.items ?? {}, depth + 1));
    if (type === 'string') return FORMATS[schema.format] ?? any(TEXTS).padEnd(schema.minLength ?? 0, 'x');
    if (type !== 'object') return { null: null, boolean: next() % 2 === 0, integer: minimum, number: minimum }[type];
    const keys = Object.keys(properties).filter(
      (key) => required.includes(key) || (depth < 4 && next() % (depth + 2) === 0),
    );
    return Object.fromEntries(keys.map((key) => [key, sample(properties[key], depth + 1)]));
  };
}

/** The description as Ajv needs it: OpenAPI's own keywords respelt, and `oneOf` as loosely as it is meant. */
function forAjv(_key, node) {
  if (node?.constructor !== Object) return node;
  const { nullable, oneOf, $recursiveAnchor, $recursiveRef, ...schema } = node;
  if (oneOf) schema.anyOf = oneOf;
  if (schema.exclusiveMinimum === true) schema.exclusiveMinimum = schema.minimum;
  // The pet's id is readOnly, so only answers need it.
  if (schema.required?.[0] === 'id' && !schema.type) delete schema.required;
  return nullable === true ? { anyOf: [schema, { type: 'null' }] } : schema;
}

/** Reads a request as a server would, and gives the ways in which it breaks the description. */
function judge(document) {
  const options = {
    strict: false,
    validateFormats: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
  };
  const { components } = JSON.parse(JSON.stringify(document), forAjv);
  const [exact, fromText] = [false, 'array'].map((coerceTypes) =>
    new Ajv2020({ ...options, coerceTypes }).addSchema({ components }, 'api'),
  );
  const faults = (ajv, schema, value) => {
    const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/'), forAjv));
    return validate(value) ? [] : [`${ajv.errorsText(validate.errors)} in ${JSON.stringify(value)}`];
  };
  const grouped = (entries) => {
    const fields = {};
    for (const [key, value] of entries) fields[key] = key in fields ? [fields[key], value].flat() : value;
    return fields;
  };

  return async (method, template, request, args) => {
    const { parameters: shared = [], [method.toLowerCase()]: operation } = document.paths[template];
    const url = new URL(request.url, 'http://any');
    const pattern = template.replace(/\?.*/, '').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
    const segments = Object.entries(new RegExp(`^/v1${pattern}$`).exec(url.pathname).groups ?? {});
    const path = Object.fromEntries(segments.map(([name, value]) => [name, decodeURIComponent(value)]));
    const query = grouped(url.searchParams);
    const found = request.method === method ? [] : ['wrong method'];
    for (const { name, in: place, schema, required, style, $ref } of [...shared, ...(operation.parameters ?? [])]) {
      if ($ref) continue;
      const given = args[`${place}_${name}`] ?? args[name.replace('[]', '')];
      const value = { path, query, header: request.headers }[place][place === 'header' ? name.toLowerCase() : name];
      if (given?.constructor === Object) {
        const sent = Object.keys(given ?? {}).map((key) => query[style ? `${name}[${key}]` : key]);
        if (`${sent}` !== `${Object.values(given ?? {})}`) found.push(`${name} was changed`);
      } else if (value === undefined) found.push(...(required || given != null ? [`${name} is missing`] : []));
      else if (given !== undefined && `${value}` !== `${given}`) found.push(`${name} was changed`);
      else found.push(...faults(fromText, schema, place === 'header' && schema.items ? value.split(',') : value));
    }
    const type = request.headers['content-type']?.split(';')[0];
    if (!type) return operation.requestBody?.required ? [...found, 'no body'] : found;
    const { schema } = operation.requestBody.content[type];
    if (type === 'application/json') return [...found, ...faults(exact, schema, JSON.parse(request.body))];
    const read = (value) => (typeof value !== 'string' ? 'a file' : value.startsWith('{') ? JSON.parse(value) : value);
    const fields = [...(await formOf(request))].map(([name, value]) => [name, read(value)]);
    return [...found, ...faults(fromText, schema, grouped(fields))];
  };
}

async function checkEveryOperation(document, rounds) {
  process.env.TOOLWRIGHT_TEST_CONFORMANCE_KEY = 'conformance-key';
  const options = { baseUrl: 'http://api.test/v1', key: { env: 'TOOLWRIGHT_TEST_CONFORMANCE_KEY' } };
  const { tools, call, requests } = await connected(document, options);
  const breaches = judge(document);
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: Number(process.env.SEED ?? 2027), numRuns: 10_007 });
  let drawn = 0;
  const found = [];
  for (const { name, origin, inputSchema } of tools) {
    const [, method, template] = /\((\w+) (.*)\)/.exec(origin);
    const sample = sampler(inputSchema, () => numbers[drawn++ % numbers.length]);
    let [sent, refusal] = [0, ''];
    // The sampler knows no patterns, so the tool rightly refuses some of what it writes.
    for (let tries = 0; sent < rounds && tries < rounds * 40; tries++) {
      const args = sample();
      const { ok, text } = await call(name, args);
      if (!ok) refusal = text;
      else found.push(...(await breaches(method, template, requests.at(-1), args)).map((it) => `${name}: ${it}`));
      sent += Number(ok);
    }
    if (sent === 0) found.push(`${name} was never sent: ${refusal}`);
  }
  expect(found).toEqual([]);
  expect(tools.skipped).toEqual([]);
  return tools.size;
}

test('every request of the pet shop fits its description', async () => {
  expect(await checkEveryOperation(parse(readFileSync(PETS, 'utf8')), 25)).toBe(6);
}, 60_000);

(hasData(OPENAI) ? test : test.skip)(
  "every operation of OpenAI's is a tool, whose requests fit the description",
  async () => {
    const document = JSON.parse(readFileSync(OPENAI, 'utf8'));
    expect(await checkEveryOperation(document, 3)).toBe(Object.values(document.paths).flatMap(Object.keys).length);
  },
  120_000,
);
