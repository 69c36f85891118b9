import { ToolwrightError } from '../../core/errors.js';
import type { Constructor } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import type { TypeSchema } from '../signature.js';
import { resolveRef, unionOf } from '../subschemas.js';
import { classSchema } from './class-schema.js';
import type { ClassNode } from './declared-classes.js';
import { variantOf } from './variant.js';

/** A class being resolved. It gets a name once something inside it refers back to it. */
interface Visit {
  node: ClassNode;
  name?: string;
}

const BUILT_IN = new Set<unknown>([Date, Set, Map]);

const classOf = ({ instanceOf, type }: TypeSchema): Constructor | undefined =>
  BUILT_IN.has(instanceOf) || type === 'string' ? undefined : instanceOf;

const isSameClass = (a: ClassNode, b: ClassNode) =>
  a.instanceOf === b.instanceOf && a.properties === b.properties && a.tag?.name === b.tag?.name;

function without(node: TypeSchema, omit: readonly string[]): TypeSchema {
  if (omit.length === 0 || !node.properties) return node;
  const properties = Object.fromEntries(Object.entries(node.properties).filter(([name]) => !omit.includes(name)));
  return {
    ...node,
    properties,
    ...(node.required && { required: node.required.filter((name) => !omit.includes(name)) }),
  };
}

/** Gives every class in a type its final fields. Only the definitions that are still in use remain under `$defs`. */
export function resolveClasses(type: TypeSchema, place: string, omit: readonly string[]): TypeSchema {
  const definitions = new Map<string, TypeSchema>();
  const visiting: Visit[] = [];
  const recursive: Visit[] = [];
  let chosen: string[] | undefined;

  /** Runs `work` on a node as its own validation groups, or those of a node around it, make it. */
  function varied({ groups, ...node }: TypeSchema, work: (node: TypeSchema) => TypeSchema): TypeSchema {
    const outer = chosen;
    chosen = groups ?? outer;
    const Class = classOf(node);
    const done = work(
      Class ? { ...node, instanceOf: variantOf(Class, { partial: node.partial, groups: chosen }) } : node,
    );
    chosen = outer;
    return done;
  }
  const resolve = (node: TypeSchema) => varied(node, resolveNode);

  function nameFor({ name }: Constructor): string {
    const base = name.replace(/\W/g, '') || 'Dto';
    let free = base;
    for (let n = 2; definitions.has(free) || type.$defs?.[free]; n++) free = `${base}${n}`;
    definitions.set(free, {});
    return free;
  }

  function resolveClass(node: ClassNode, Class: Constructor): TypeSchema {
    const { type: types, instanceOf, properties, required, additionalProperties, tag, partial, ...notes } = node;
    const bare = { instanceOf, properties, required, additionalProperties, tag, partial };
    const expand = (from: ClassNode) =>
      mapSubschemas(classSchema(from, Class, { place, root: type, omit: [] }), resolve);
    let visit = [...visiting, ...recursive].find((other) => isSameClass(other.node, node));
    if (!visit) {
      visiting.push((visit = { node }));
      const resolved = expand(node);
      visiting.pop();
      if (visit.name === undefined) return resolved;
      recursive.push(visit);
      definitions.set(visit.name, expand(bare));
    }
    const ref = { $ref: `#/$defs/${(visit.name ??= nameFor(Class))}` };
    return unionOf([types].flat().includes('null') ? [ref, { type: 'null' }] : [ref], notes);
  }

  function resolveNode(node: TypeSchema): TypeSchema {
    const Class = classOf(node);
    if (Class) return resolveClass(node, Class);
    for (const [name, { problem }] of [
      ...Object.entries<TypeSchema>(node.properties ?? {}),
      ['a value', node] as const,
    ]) {
      if (problem)
        throw new ToolwrightError('unsupported_type', `${place}: ${name} cannot be shown to a model: ${problem}`);
    }
    const target = node.$ref === undefined ? undefined : resolveRef(node.$ref, type);
    const name = Object.entries(type.$defs ?? {}).find(([, definition]) => definition === target)?.[0];
    if (target && name !== undefined && !definitions.has(name)) {
      definitions.set(name, {});
      definitions.set(
        name,
        varied(target, (it) => resolveInPlace(it, [])),
      );
    }
    return mapSubschemas(node, resolve);
  }

  /** The root and the definitions from source are never replaced by a reference. */
  function resolveInPlace(node: TypeSchema, omitted: readonly string[]): TypeSchema {
    const Class = classOf(node);
    if (Class) return mapSubschemas(classSchema(node, Class, { place, root: type, omit: omitted }), resolve);
    return resolve(without(node, omitted));
  }

  const { $defs: _defs, $ref, ...root } = type;
  const resolved = varied({ ...($ref !== undefined && resolveRef($ref, type)), ...root }, (it) =>
    resolveInPlace(it, omit),
  );
  return definitions.size > 0 ? { ...resolved, $defs: Object.fromEntries(definitions) } : resolved;
}
