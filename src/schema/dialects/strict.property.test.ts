import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { toStrictJsonSchema } from 'openai/lib/transform';
import { toStrictJsonSchema as toStrictJsonSchema7 } from 'openai-7/lib/transform';
import { createValidator } from '../validation/validator.js';
import { renderTool, toStrictSchema } from './index.js';

/** A schema, with a value that fits it, and that value as strict mode makes a model write it. */
interface Sample {
  schema: any;
  value: unknown;
  sent: unknown;
}

const same = (schema: object, value: unknown): Sample => ({ schema, value, sent: value });
const leaves = fc.constantFrom(
  same({ type: 'string', minLength: 1, maxLength: 9, description: 'Text' }, 'abc'),
  same({ type: 'string', format: 'uri' }, 'https://example.com/'),
  same({ type: 'string', format: 'date', default: '2030-01-01' }, '2030-01-31'),
  same({ type: 'string', pattern: '^(?!x)' }, 'abc'),
  same({ type: 'string', pattern: '^a', examples: ['a'] }, 'abc'),
  same({ type: 'integer', minimum: 1, exclusiveMaximum: 9, multipleOf: 2 }, 4),
  same({ type: 'boolean' }, false),
  same({ enum: ['a', 1] }, 1),
  same({ type: 'string', const: 'k' }, 'k'),
  same({ type: ['string', 'null'] }, null),
  { schema: { $ref: '#/$defs/Link', description: 'A chain.' }, value: { next: {} }, sent: { next: { next: null } } },
);
const $defs = { Link: { type: 'object', properties: { next: { $ref: '#/$defs/Link' } }, additionalProperties: false } };
const inexpressible = fc.constantFrom(
  same({}, 1),
  same({ type: 'object', additionalProperties: { type: 'number' } }, { a: 1 }),
  same({ type: 'array', prefixItems: [{ type: 'string' }, { type: 'number' }], items: false }, ['a', 1]),
);

const { object } = fc.letrec<{ any: Sample; object: Sample }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    { weight: 20, arbitrary: leaves },
    { weight: 1, arbitrary: inexpressible },
    { weight: 6, arbitrary: tie('object') },
    {
      weight: 4,
      arbitrary: tie('any').map(({ schema, value, sent }) => ({
        schema: { type: 'array', items: schema, uniqueItems: true, minItems: 1 },
        value: [value],
        sent: [sent],
      })),
    },
    {
      weight: 4,
      arbitrary: fc
        .tuple(tie('object'), tie('object'), fc.constantFrom('anyOf', 'oneOf'))
        .map(([one, other, union]) => {
          const tag = ({ schema }: Sample, kind: string) => ({
            ...schema,
            properties: { kind: { type: 'string', const: kind }, ...schema.properties },
            required: ['kind', ...schema.required],
          });
          return {
            schema: { [union]: [tag(other, 'other'), tag(one, 'one')] },
            value: { kind: 'one', ...(one.value as object) },
            sent: { kind: 'one', ...(one.sent as object) },
          };
        }),
    },
  ),
  object: fc
    .dictionary(
      fc.constantFrom('a', 'b', 'type', 'items'),
      fc.tuple(tie('any'), fc.constantFrom('required', 'given', 'absent')),
    )
    .map((fields) => {
      const entries = Object.entries(fields);
      const present = entries.filter(([, [, use]]) => use !== 'absent');
      return {
        schema: {
          type: 'object',
          properties: Object.fromEntries(entries.map(([key, [{ schema }]]) => [key, schema])),
          required: entries.filter(([, [, use]]) => use === 'required').map(([key]) => key),
          additionalProperties: false,
        },
        value: Object.fromEntries(present.map(([key, [{ value }]]) => [key, value])),
        sent: Object.fromEntries(entries.map(([key, [{ sent }, use]]) => [key, use === 'absent' ? null : sent])),
      };
    }),
}));
const samples = object.map((sample) => ({ ...sample, schema: { ...sample.schema, $defs } }));

const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
const options = { seed: 20270102, numRuns: 250 };

test("a strict schema is what OpenAI's client would send, and its arguments map back", () => {
  let strictCount = 0;
  fc.assert(
    fc.property(samples, ({ schema, value, sent }) => {
      const before = JSON.stringify(schema);
      const result = toStrictSchema(schema);
      expect(JSON.stringify(schema)).toBe(before);
      if ('reason' in result) {
        expect(result.reason).toMatch(/optional and nullable|any type|not known in advance|tuple/);
        return;
      }
      strictCount++;
      const text = JSON.stringify(result.schema);
      for (const transform of [toStrictJsonSchema, toStrictJsonSchema7]) {
        expect(JSON.stringify(transform(result.schema as any))).toBe(text);
      }
      // The client lets these through, but the API is reported to refuse them.
      expect(text).not.toMatch(
        /"format":"uri"|"pattern":"\^\(\?!|"\$ref":"[^"]*",|,"\$ref"|"(oneOf|default|minLength)":/,
      );
      expect(ajv.validate(result.schema, sent)).toBe(true);
      expect(createValidator(schema).normalise(sent as any)).toEqual({ value, issues: [] });
    }),
    options,
  );
  expect(strictCount).toBeGreaterThan(100);
});

test('the other dialects accept whatever the canonical schema accepts', () => {
  fc.assert(
    fc.property(samples, ({ schema, value }) => {
      const tool = { name: 't', description: '', inputSchema: schema };
      expect(ajv.validate(renderTool(tool, 'anthropic').input_schema as object, value)).toBe(true);
      expect(ajv.validate(renderTool(tool, 'gemini').parametersJsonSchema as object, value)).toBe(true);
    }),
    { ...options, numRuns: 100 },
  );
});
