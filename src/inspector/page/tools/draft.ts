import type { Json, JsonSchema } from '../../../core/json.js';
import { isJson } from '../parts/json-tokens.js';

/** What has been typed into a control. Blank means absent. */
export type Draft = undefined | null | string | Draft[] | Map<string, Draft>;

export type Shape = { nullable: boolean; schema: JsonSchema } & (
  | { control: 'text' | 'number' | 'json' }
  | { control: 'choice'; choices: Json[] }
  | { control: 'list'; items: JsonSchema }
  | { control: 'fields'; fields: [string, JsonSchema][] }
);

const NUMBER = /^([+-]?)(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/;

/** The control that fits a schema. What no simpler one can express is typed as JSON. */
export function shapeOf(schema: JsonSchema): Shape {
  const { anyOf, ...rest } = schema;
  const branches = anyOf?.filter(({ type }) => type !== 'null');
  if (anyOf && branches?.length === 1) return { ...shapeOf({ ...rest, ...branches[0] }), nullable: anyOf.length > 1 };

  const types = [schema.type ?? []].flat();
  const [type, ...others] = types.filter((it) => it !== 'null');
  const base = { schema, nullable: types.includes('null') };
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return { schema, nullable: false, control: 'choice', choices };
  if (others.length > 0 || anyOf || schema.oneOf || schema.allOf) return { ...base, control: 'json' };
  if (type === 'boolean') return { ...base, control: 'choice', choices: [true, false] };
  if (type === 'string') return { ...base, control: 'text' };
  if (type === 'number' || type === 'integer') return { ...base, control: 'number' };
  if (type === 'array' && schema.items && !schema.prefixItems) return { ...base, control: 'list', items: schema.items };
  const fields = Object.entries(schema.properties ?? {});
  const isFixed = type === 'object' && (fields.length > 0 || schema.additionalProperties === false);
  return isFixed ? { ...base, control: 'fields', fields } : { ...base, control: 'json' };
}

/**
 * The JSON text of a draft, or nothing when it is blank. Numbers go as typed, so none is rounded, and text that is not
 * what it should be goes as a string, so that the tool's own validation words the fault.
 */
export function jsonOf(schema: JsonSchema, draft: Draft, required = false): string | undefined {
  if (draft === null) return 'null';
  const shape = shapeOf(schema);
  if (shape.control === 'fields') {
    const members = shape.fields.flatMap(([name, field]) => {
      const value = draft instanceof Map ? draft.get(name) : undefined;
      const json = jsonOf(field, value, shape.schema.required?.includes(name));
      return json === undefined ? [] : `${JSON.stringify(name)}:${json}`;
    });
    return required || !isBlank(draft) ? `{${members.join()}}` : undefined;
  }
  if (shape.control === 'list') {
    const items = Array.isArray(draft) ? draft.flatMap((item) => jsonOf(shape.items, item, true) ?? []) : [];
    return required || items.length > 0 ? `[${items.join()}]` : undefined;
  }
  if (typeof draft !== 'string' || draft === '') return undefined;
  if (shape.control === 'choice') return shape.choices.map((it) => JSON.stringify(it)).find((it) => it === draft);
  if (shape.control === 'number') return numberOf(draft.trim()) ?? JSON.stringify(draft);
  return shape.control === 'json' && isJson(draft) ? draft.trim() : JSON.stringify(draft);
}

/** JSON's spelling of a number as people write it, such as `.5`, `5.`, `+5` or `05`. */
function numberOf(text: string): string | undefined {
  const [, sign, whole, fraction, exponent = ''] = NUMBER.exec(text) ?? [];
  if (!whole && !fraction) return undefined;
  const digits = whole?.replace(/^0+/, '') || '0';
  return `${sign === '-' ? '-' : ''}${digits}${fraction ? `.${fraction}` : ''}${exponent}`;
}

/** A field that a reload has made non-nullable has no box to untick, so it starts again empty. */
export function withoutStaleNulls(schema: JsonSchema, draft: Draft): Draft {
  const shape = shapeOf(schema);
  if (draft === null) return shape.nullable ? null : undefined;
  if (shape.control === 'list' && Array.isArray(draft))
    return draft.map((item) => withoutStaleNulls(shape.items, item));
  if (shape.control !== 'fields' || !(draft instanceof Map)) return draft;
  return new Map(shape.fields.map(([name, field]) => [name, withoutStaleNulls(field, draft.get(name))]));
}

function isBlank(draft: Draft): boolean {
  return typeof draft === 'object' && draft !== null
    ? [...draft.values()].every(isBlank)
    : draft === undefined || draft === '';
}
