import type { ExposeMetadata, TypeMetadata } from 'class-transformer';
import type { Constructor } from '../../core/json.js';
import { lineage } from '../../core/lineage.js';
import { type TransformerCopy, hasHiddenCopy, loadedTransformers } from './libraries.cjs';
import { unreachable } from './reach.js';

/** What class-transformer's decorators say of one property, in one direction. */
export interface PropertyMapping {
  /** Its key in JSON. */
  name: string;
  exposed: boolean;
  hidden: boolean;
  transformed: boolean;
  type?: Partial<Pick<TypeMetadata, 'typeFunction' | 'reflectedType' | 'options'>>;
}

export interface ClassMapping {
  /** The copy that knows the class. */
  library: TransformerCopy['library'];
  /** `@Exclude()` on the class: only exposed properties pass. */
  hidesOthers: boolean;
  properties: Map<string, PropertyMapping>;
}

const TABLES = ['_exposeMetadatas', '_excludeMetadatas', '_typeMetadatas', '_transformMetadatas'] as const;

/** The properties that have decorators, own or inherited. `undefined` stands for the class itself. */
function decoratedIn({ storage }: TransformerCopy, Class: Constructor): (string | undefined)[] {
  const tables = TABLES.map((table) => storage[table] as Map<unknown, Map<string | undefined, unknown>>);
  return [
    ...new Set(tables.flatMap((table) => lineage(Class).flatMap((owner) => [...(table.get(owner)?.keys() ?? [])]))),
  ];
}

/** Reads a class's class-transformer decorators; `undefined` when it has none. */
export function readMapping(Class: Constructor, way: 'PLAIN_TO_CLASS' | 'CLASS_TO_PLAIN'): ClassMapping | undefined {
  if (hasHiddenCopy()) unreachable(Class.name);
  const [copy, other] = loadedTransformers().filter((each) => decoratedIn(each, Class).length > 0);
  if (!copy) return undefined;
  if (other) unreachable(Class.name);
  const { library, storage } = copy;
  const direction = library.TransformationType[way];
  const hidesOthers = storage.getStrategy(Class) === 'excludeAll';
  const properties = new Map<string, PropertyMapping>();
  for (const property of decoratedIn(copy, Class).filter((key) => key !== undefined)) {
    const expose = storage.findExposeMetadata(Class, property) as ExposeMetadata | undefined;
    const { name = property, groups = [] } = expose?.options ?? {};
    const exposed = storage.getExposedProperties(Class, direction).includes(property);
    const excluded = storage.getExcludedProperties(Class, direction).includes(property);
    // No group is ever selected, so what is exposed to a group is exposed to nobody.
    const hidden = excluded || groups.length > 0 || (hidesOthers && !exposed);
    const transformed = !hidden && storage.findTransformMetadatas(Class, property, direction).length > 0;
    properties.set(property, { name, exposed, hidden, transformed, type: storage.findTypeMetadata(Class, property) });
  }
  return { library, hidesOthers, properties };
}
