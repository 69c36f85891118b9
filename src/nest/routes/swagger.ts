import type { Constructor, Json } from '../../core/json.js';
import type { TypeSchema, WireTypes } from '../../schema/index.js';
import type { Part, Route, Slot } from './route.js';

/** What `@ApiQuery`, `@ApiParam` and `@ApiBody` record. */
interface Documented {
  in?: string;
  name?: string;
  description?: string;
  required?: boolean;
  type?: string | Constructor;
  isArray?: boolean;
  schema?: { type?: string; enum?: Json[]; items?: { enum?: Json[] } };
}

/** What `@ApiOperation` says. */
export function operationOf(route: Route): string | undefined {
  const { summary, description } = (route.read('swagger/apiOperation') ?? {}) as Record<string, string | undefined>;
  return [summary, description].filter(Boolean).join('\n\n') || undefined;
}

function typeOf({ type, isArray, schema }: Documented, types: WireTypes): TypeSchema {
  const name = (typeof type === 'function' ? type.name : (type ?? schema?.type ?? 'string')).toLowerCase();
  const values = schema?.enum ?? schema?.items?.enum;
  const isScalar = /^(string|number|integer|boolean)$/.test(name);
  const other = typeof type === 'function' && name !== 'date' ? types.of({ instanceOf: type }) : {};
  const one = values ? { enum: values } : isScalar ? ({ type: name } as TypeSchema) : other;
  return isArray || schema?.items ? { type: 'array', items: one } : one;
}

/** Adds Swagger's descriptions, and what it alone declares: the values that a handler reads from its request. */
export function documented(route: Route, declared: Slot[], types: WireTypes): Slot[] {
  let slots = declared;
  for (const entry of (route.read('swagger/apiParameters') ?? []) as Documented[]) {
    const part = entry.in as Part;
    const key = part === 'body' || !entry.name ? undefined : entry.name;
    const describe = (type: TypeSchema) => (entry.description ? { ...type, description: entry.description } : type);
    const isIt = (slot: Slot) => slot.part === part && slot.key === key;
    const holdsIt = (slot: Slot) => slot.part === part && !slot.key && !!key && !!slot.schema.properties?.[key];
    const isKnown = slots.some((slot) => isIt(slot) || holdsIt(slot) || (!key && slot.part === part));
    if (!isKnown && (part === 'body' || (part === 'query' && key))) {
      slots = [...slots, { name: key ?? part, part, key, schema: typeOf(entry, types) }];
    }
    slots = slots.map((slot) => {
      const { properties = {} } = slot.schema;
      if (key && holdsIt(slot)) {
        return {
          ...slot,
          schema: { ...slot.schema, properties: { ...properties, [key]: describe(properties[key] ?? {}) } },
        };
      }
      if (!isIt(slot)) return slot;
      const isOptional = part !== 'path' && entry.required === false;
      return { ...slot, schema: describe(slot.schema), ...(isOptional && { optional: true }) };
    });
  }
  return slots;
}
