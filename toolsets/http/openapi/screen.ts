import { isRecord, type JsonSchema } from '../../../src/core/json.js';
import type { SdkToolOptions } from '../../../src/index.js';
import { stepsOf } from '../../../src/schema/shape.js';
import type { Description, Operation } from './description.js';

export type Hiding = { [Key in 'pick' | 'omit']?: SdkToolOptions[Key] | undefined };

/** The fields in which an API says what went wrong. */
const COMPLAINT = /^(error\w*|message|msg|details?|code|param|reason)$/i;
const WITHHELD = '[withheld]';

/** An answer is worth having even where its description is broken. */
export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Takes hidden fields out of answers. Where one is not as described, such a field is known by its name. */
export function screenOf({ responses, requestBody }: Operation, description: Description, { pick, omit = [] }: Hiding) {
  const omitted = omit.flatMap((path) => stepsOf(path).findLast((step) => step !== '*') ?? []);
  const picked = pick?.flatMap(stepsOf);
  const targetOf = (node: JsonSchema) => node.$ref && orNothing(() => description.target(node));

  function withParts(schemas: unknown[]): JsonSchema[] {
    const all = new Set(schemas.filter(isRecord) as JsonSchema[]);
    for (const it of all) {
      for (const part of [targetOf(it), it.allOf, it.anyOf, it.oneOf].flat()) if (isRecord(part)) all.add(part);
    }
    return [...all];
  }

  let found: string[] | undefined;
  function writeOnlyNames(): string[] {
    if (found) return found;
    const names = new Set<string>();
    const nodes = new Set<unknown>([responses, requestBody]);
    for (const node of nodes as Set<JsonSchema | undefined>) {
      if (typeof node !== 'object' || !(node as unknown)) continue;
      for (const child of [targetOf(node), ...Object.values(node)]) nodes.add(child);
      for (const [key, field] of Object.entries(node.properties ?? {})) {
        if (withParts([field]).some((it) => it.writeOnly)) names.add(key);
      }
    }
    return (found = [...names]);
  }

  function without(value: unknown, schemas: JsonSchema[], isError: boolean): unknown {
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) {
      const items = withParts(schemas.map((it) => it.items));
      return value.map((item) => without(item, items, isError));
    }
    const fields = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
      if (isError && (omitted.includes(key) || (picked && !picked.includes(key) && !COMPLAINT.test(key)))) return [];
      const own = withParts(schemas.map((it) => it.properties?.[key] ?? it.additionalProperties));
      const isHidden = own.some((it) => it.writeOnly) || (!own.some((it) => it.type) && writeOnlyNames().includes(key));
      // An error's key may be all that says which argument was wrong.
      if (isHidden) return isError ? [[key, WITHHELD]] : [];
      return [[key, without(item, own, isError)]];
    });
    return Object.fromEntries(fields);
  }

  /** Nothing can be taken out of XML, CSV or broken JSON. A name that a word follows is only part of a sentence. */
  const mayHold = (text: string) =>
    !!picked ||
    [...omitted, ...writeOnlyNames()].some((name) =>
      text
        .split(name)
        .slice(1)
        .some((rest) => !/^ ?[a-z]/i.test(rest)),
    );

  return {
    hides: () => !!picked || omitted.length + writeOnlyNames().length > 0,
    shown(value: unknown, schemas: JsonSchema[], isError: boolean): unknown {
      if (typeof value !== 'string') return without(value, withParts(schemas), isError);
      return value && mayHold(value) ? 'The answer is withheld: it is text that may hold a hidden field.' : value;
    },
  };
}
