import type { JsonSchema } from '../core/json.js';
import { mapSubschemas, mapValues } from '../core/map-subschemas.js';
import { nearest } from '../core/nearest.js';
import { branchesOf, fieldOf, mayBeArray, mayBeObject, namesIn } from './branches.js';
import { stepsOf } from './shape.js';
import { inlineRef } from './subschemas.js';

const MAX_LIST_DEPTH = 8;

/** The objects that these schemas can be, or be lists of. */
function objectsIn(schemas: JsonSchema[], root: JsonSchema, depth = 0): JsonSchema[] {
  const branches = schemas.flatMap((schema) => branchesOf(schema, root));
  const lists = depth < MAX_LIST_DEPTH ? branches.filter((branch) => mayBeArray(branch) && !mayBeObject(branch)) : [];
  const items = lists.flatMap((list) => [...(list.prefixItems ?? []), ...(list.items ? [list.items] : [])]);
  return [...branches.filter(mayBeObject), ...(items.length > 0 ? objectsIn(items, root, depth + 1) : [])];
}

/** Says why an `omit` path can match nothing of a type, if it cannot. */
export function faultInOmit(
  path: string,
  type: JsonSchema,
  otherwise = 'What the type does not name is left out already.',
): string | undefined {
  const steps = stepsOf(path);
  if (steps.length === 0) return 'omit has an empty path. Name a field, such as "owner.email".';
  let schemas = [type];
  for (const step of steps) {
    const objects = objectsIn(schemas, type);
    const names = objects.flatMap(namesIn);
    const keys = step === '*' ? [...names, step] : [step];
    schemas = objects.flatMap((object) => keys.flatMap((key) => fieldOf(object, key)));
    if (schemas.length > 0) continue;
    const guess = nearest(step, names);
    const remedy = guess ? `Did you mean "${guess}"?` : otherwise;
    return `omit names "${path}", but the result's type has no "${step}" there. ${remedy}`;
  }
  return undefined;
}

/** The schema of what is left once some paths are omitted. */
export function withoutPaths(schema: JsonSchema, omit: readonly string[]): JsonSchema {
  const paths = omit.map(stepsOf);
  const removed = (key: string, among: string[][]) =>
    among.some((it) => it.length === 1 && [key, '*'].includes(it[0] ?? ''));

  function visit(given: JsonSchema, here: string[][], followed: readonly string[] = []): JsonSchema {
    if (here.length === 0 || followed.includes(given.$ref ?? '')) return given;
    const refs = given.$ref === undefined ? followed : [...followed, given.$ref];
    const node = mapSubschemas(inlineRef(given, schema), (child, [keyword, key = '*']) => {
      if (keyword === '$defs') return child;
      if (!/roperties$/.test(keyword)) return visit(child, here, refs);
      const inside = here.filter(([first]) => keyword !== 'properties' || first === key || first === '*');
      return visit(
        child,
        inside.map((path) => path.slice(1)).filter((path) => path.length > 0),
      );
    });
    const kept = Object.entries(node.properties ?? {}).filter(([key]) => !removed(key, here));
    return { ...optional(node, here), ...(node.properties && { properties: Object.fromEntries(kept) }) };
  }
  const optional = (node: JsonSchema, among: string[][]): JsonSchema =>
    node.required ? { ...node, required: node.required.filter((key) => !removed(key, among)) } : node;

  // A recursive type loses the field wherever it recurs below the path.
  const lastSteps = paths.map((path) => path.slice(-1));
  const $defs = schema.$defs && mapValues(schema.$defs, (definition) => optional(definition, lastSteps));
  return { ...visit(schema, paths), ...($defs && { $defs }) };
}
