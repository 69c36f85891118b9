import type { ValidateFunction } from 'ajv';
import type { JsonSchema } from '../../core/json.js';
import { mapValues } from '../../core/map-subschemas.js';
import { clip } from '../../core/text.js';
import { formatTest } from './formats.js';
import { loadAjv, loadFormats } from './libraries.cjs';
import { patternTest } from './patterns.js';
import type { Check } from './walk.js';

const RARE_KEYWORDS = [
  'not',
  'if',
  'contains',
  'dependencies',
  'dependentRequired',
  'dependentSchemas',
  'unevaluatedProperties',
  'unevaluatedItems',
];

function createAjv() {
  const formats = mapValues(loadFormats(), (format, name) =>
    (format as { type?: string }).type === 'number' ? format : formatTest(name),
  );
  // Ajv tells expressions apart by their text.
  const engine = (pattern: string) => ({ test: patternTest(pattern), toString: () => pattern });
  const code = { regExp: Object.assign(engine, { code: 'patternTest' }) };
  return new (loadAjv())({ strict: false, validateSchema: false, meta: false, logger: false, formats, code });
}

/** Leaves the keywords that neither guide normalising nor come from TypeScript types to Ajv. */
export function rareKeywordsCheck(schema: JsonSchema, $defs: JsonSchema['$defs']): Check | undefined {
  const keywords = RARE_KEYWORDS.filter((keyword) => schema[keyword] !== undefined);
  if (keywords.length === 0) return undefined;
  const rule = clip(JSON.stringify(Object.fromEntries(keywords.map((keyword) => [keyword, schema[keyword]]))), 300);
  let validate: ValidateFunction | undefined;
  return (value, walk) => {
    const isValid: (value: unknown) => boolean = (validate ??= createAjv().compile({ ...schema, $defs }));
    if (walk.issues.length > 0 || isValid(value)) return value;
    const [error] = validate.errors ?? [];
    walk.fail(`${error?.instancePath.slice(1) ?? ''} ${error?.message ?? ''}, by the rule ${rule}`.trimStart());
    return value;
  };
}
