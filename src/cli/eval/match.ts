import { isRecord } from '../../core/json.js';
import type { JsonSchema } from '../../index.js';

export const MATCHERS = ['$oneOf', '$contains'];

const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;
const BOOLEANS: Record<string, boolean> = { true: true, yes: true, false: false, no: false };

export const fold = (text: unknown) => String(text).normalize('NFC').replace(/\s+/g, ' ').trim().toLowerCase();

/** The expected value is read as the type that the schema made of the actual one. */
function isSameScalar(expected: unknown, actual: unknown): boolean {
  if (typeof expected === 'object' || typeof actual === 'object' || actual === undefined) return false;
  if (typeof actual === 'number')
    return typeof expected !== 'boolean' && fold(expected) !== '' && Number(expected) === actual;
  if (typeof actual === 'boolean') return BOOLEANS[fold(expected)] === actual;
  const [a = '', b = ''] = [expected, actual].map(String);
  return fold(a) === fold(b) || (INSTANT.test(a) && INSTANT.test(b) && Date.parse(a) === Date.parse(b));
}

/** The values of other types that a written one may stand for. */
export function readingsOf(expected: string | number | boolean): (string | number | boolean)[] {
  const text = String(expected).trim();
  return [expected, text, ...[Number(text || NaN), BOOLEANS[fold(text)] ?? NaN].filter((it) => !Number.isNaN(it))];
}

/** The schema of an object's field or an array's items, through any union around them. */
function partOf(schema: JsonSchema | undefined, key?: string): JsonSchema | undefined {
  const parts = [schema, ...(schema?.anyOf ?? [])].map((it) => (key === undefined ? it?.items : it?.properties?.[key]));
  return parts.find(Boolean) || undefined;
}

/** Says how a value differs from what was expected of it. Fields that were not mentioned are not judged. */
export function differences(expected: unknown, given: unknown, schema?: JsonSchema, path = ''): string[] {
  const actual = given === undefined ? schema?.default : given;
  const fits = (choice: unknown) => differences(choice, given, schema, path).length === 0;
  const wrong = (wanted: string) => [
    `${path} is ${given === undefined ? 'left out' : JSON.stringify(given)}, not ${wanted}`,
  ];

  if (expected === null) return (given ?? null) === null || given === schema?.default ? [] : wrong('left out');
  if (isRecord(expected) && Array.isArray(expected.$oneOf)) {
    return expected.$oneOf.some(fits) ? [] : wrong(`one of ${JSON.stringify(expected.$oneOf)}`);
  }
  if (isRecord(expected) && '$contains' in expected) {
    const { $contains: part } = expected;
    const holds = Array.isArray(actual)
      ? actual.some((item) => differences(part, item, partOf(schema)).length === 0)
      : typeof actual === 'string' && fold(actual).includes(fold(part));
    return holds ? [] : wrong(`something with ${JSON.stringify(part)} in it`);
  }
  if (isRecord(expected) && isRecord(actual)) {
    return Object.entries(expected).flatMap(([key, value]) =>
      differences(
        value,
        Object.hasOwn(actual, key) ? actual[key] : undefined,
        partOf(schema, key),
        path ? `${path}.${key}` : key,
      ),
    );
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    return expected.flatMap((item, index) => differences(item, actual[index], partOf(schema), `${path}[${index}]`));
  }
  return isSameScalar(expected, actual) ? [] : wrong(JSON.stringify(expected));
}
