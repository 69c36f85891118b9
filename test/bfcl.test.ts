import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { extractTools, toStrictSchema } from 'toolwright';
import { scratchProject } from '../src/generator/fixtures/scratch.js';
import { fieldsOf, identifier, readFunctions, toMethods } from './fixtures/bfcl.js';
import { hasData } from './fixtures/shared-data.js';

const DATA = process.env.BFCL_DATA ?? '../shared/data/bfcl';
const PER_CLASS = 50;
const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });

/** What must survive the trip through TypeScript. An `enum` on an array, which no array can meet, is left out. */
const essence = (schema) => ({
  type: schema.type,
  description: schema.description?.replace(/\s+/g, ' ').trim() || undefined,
  enum:
    schema.type === 'array'
      ? undefined
      : schema.const === undefined
        ? schema.enum && [...new Set(schema.enum)]
        : [schema.const],
  required: [...(schema.required ?? [])].sort(),
  properties: Object.fromEntries(fieldsOf(schema).map(([key, field]) => [key, essence(field)])),
  items: schema.type === 'array' ? essence({ ...schema.items, description: undefined }) : undefined,
});

/** A strict provider sends every key, with null for those left out. */
function inStrictForm(value, schema) {
  if (Array.isArray(value)) return value.map((item) => inStrictForm(item, schema.items ?? {}));
  if (!schema.properties || typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(fieldsOf(schema).map(([key, field]) => [key, inStrictForm(value[key] ?? null, field)]));
}

/** Each way to spoil one place in a valid call, with the path to that place. */
function* spoil(value, schema, path: (string | number)[] = []) {
  if (path.length > 0 && schema.type) yield [path, schema.type === 'object' || schema.type === 'array' ? 7 : [{}]];
  if (schema.enum && schema.type !== 'array') yield [path, schema.type === 'string' ? 'none of these' : -987];
  if (Array.isArray(value) && value.length > 0) {
    for (const [at, item] of spoil(value[0], schema.items ?? {}, [...path, 0])) yield [at, [item, ...value.slice(1)]];
  } else if (schema.type === 'object') {
    for (const [key, field] of fieldsOf(schema).filter(([key]) => key in value)) {
      if (schema.required?.includes(key)) yield [[...path, key], { ...value, [key]: undefined }];
      for (const [at, item] of spoil(value[key], field, [...path, key])) yield [at, { ...value, [key]: item }];
    }
  }
}

const plain = (value) => JSON.parse(JSON.stringify(value));
const renameKeys = (object, rename) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));

(hasData(DATA) ? describe : describe.skip)('the Berkeley Function Calling Leaderboard', () => {
  const cases: any[] = [];

  beforeAll(async () => {
    const functions = readFunctions(DATA);
    const classes = Array.from({ length: Math.ceil(functions.length / PER_CLASS) }, (_, n) => {
      const methods = functions
        .slice(n * PER_CLASS, (n + 1) * PER_CLASS)
        .map((it, i) => toMethods(it, n * PER_CLASS + i));
      return `export class Tools${n} { received: unknown; ${methods.join('\n')} }`;
    });
    const source = `import { tool } from 'toolwright';\ntype integer = number;\n${classes.join('\n')}`;
    const toolsets = await import(join(scratchProject({ 'tools.ts': source }), 'tools.ts'));

    for (const n of classes.keys()) {
      const instance = new toolsets[`Tools${n}`]();
      const registry = extractTools(instance);
      for (const tool of registry) {
        const original = functions[Number(/\d+/.exec(tool.name))];
        const isPositional = tool.name.startsWith('positional');
        const rename = isPositional ? identifier : (key) => key;
        const fields = fieldsOf(original.schema);
        // A sole parameter with fixed properties is the argument object itself.
        const sole = isPositional && fields.length === 1 && fields[0][1].properties ? fields[0][0] : undefined;
        const renamed = {
          ...original.schema,
          properties: renameKeys(Object.fromEntries(fields), rename),
          required: original.schema.required?.map(rename),
        };
        original.valid ??=
          original.calls.length > 0 ? original.calls.filter((call) => ajv.validate(original.schema, call)) : [];
        cases.push({
          id: `${original.id} as ${tool.name}`,
          original,
          tool,
          schema: sole ? fields[0][1] : renamed,
          calls: original.valid.map((call) => ({ sent: sole ? call[sole] : renameKeys(call, rename), expected: call })),
          async call(args) {
            instance.received = undefined;
            return { ...(await registry.call(tool.name, JSON.stringify(args))), received: instance.received };
          },
        });
      }
    }
    expect(cases).toHaveLength(functions.length * 2);
  }, 300_000);

  test('types, enums, required keys and descriptions match the original', () => {
    for (const { id, tool, schema, original } of cases) {
      const root = (it) => ({ id, ...essence({ ...it, description: undefined }) });
      if (!isDeepStrictEqual(root(tool.inputSchema), root(schema)))
        expect(root(tool.inputSchema)).toEqual(root(schema));
      expect(essence(tool).description).toBe(essence(original).description);
    }
  });

  test('every valid reference call reaches the method with the same values, in strict form too', async () => {
    const faults: unknown[] = [];
    let count = 0;
    for (const { id, tool, schema, calls, call } of cases) {
      const isStrict = calls.length > 0 && 'schema' in toStrictSchema(tool.inputSchema);
      for (const { sent, expected } of calls) {
        for (const args of isStrict ? [sent, inStrictForm(sent, schema)] : [sent]) {
          const { ok, text, received } = await call(args);
          count++;
          if (!ok || !isDeepStrictEqual(plain(received), plain(expected))) faults.push({ id, args, text, received });
        }
      }
    }
    if (process.env.BFCL_DATA) console.log(`${cases.length} tools; ${count - faults.length} of ${count} calls arrived`);
    expect(faults).toEqual([]);
    expect(count).toBeGreaterThan(0);
  }, 300_000);

  test('a missing key, a wrong type or a wrong enum value is refused, with its path', async () => {
    const faults: unknown[] = [];
    let count = 0;
    for (const { id, schema, calls, call } of cases) {
      for (const [path, args] of calls.flatMap(({ sent }) => [...spoil(sent, schema)])) {
        const { ok, text, received } = await call(args);
        const named = path
          .map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`))
          .join('')
          .slice(1);
        count++;
        if (ok || received !== undefined || !text.includes(named)) faults.push({ id, args, named, text });
      }
    }
    if (process.env.BFCL_DATA) console.log(`${count - faults.length} of ${count} spoilt calls were refused`);
    expect(faults.slice(0, 10)).toEqual([]);
    expect(count).toBeGreaterThan(0);
  }, 300_000);
});
