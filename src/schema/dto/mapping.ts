import { ToolwrightError } from '../../core/errors.js';
import type { Constructor } from '../../core/json.js';
import { lineage } from './lineage.js';
import { transformerStorages } from './transformer-storage.cjs';

interface Options {
  name?: string;
  groups?: string[];
  toClassOnly?: boolean;
  toPlainOnly?: boolean;
}

export interface DeclaredType {
  typeFunction?: (help?: { newObject: unknown; object: unknown; property: string }) => unknown;
  reflectedType?: unknown;
  options?: { discriminator?: { property: string; subTypes: { name: string; value: Constructor }[] } };
}

type Table<T> = Map<unknown, Map<string | undefined, T>>;

interface Storage {
  _typeMetadatas: Table<DeclaredType>;
  _transformMetadatas: Table<{ transformFn: (params: object) => unknown; options?: Options }[]>;
  _exposeMetadatas: Table<{ options?: Options }>;
  _excludeMetadatas: Table<{ options?: Options }>;
}

/** What class-transformer's decorators say of one property, in one direction. */
export interface PropertyMapping {
  /** Its key in JSON. */
  name: string;
  exposed: boolean;
  hidden: boolean;
  type?: DeclaredType;
  /** Every `@Transform`, composed. `source` is the object that the value came from. */
  transform?: (value: unknown, source: object) => unknown;
}

export interface ClassMapping {
  /** `@Exclude()` on the class: only exposed properties pass. */
  hidesOthers: boolean;
  properties: Map<string, PropertyMapping>;
}

/** The values of class-transformer's `TransformationType`. */
const DIRECTIONS = { toClass: 0, toPlain: 1 };

function storagesFor(Class: Constructor): Storage[] {
  const storages = transformerStorages();
  if (storages) return storages as Storage[];
  throw new ToolwrightError(
    'transformer_unreachable',
    `${Class.name}: class-transformer's metadata is out of reach, so an @Exclude or @Transform could be missed. ` +
      'Bundle toolwright, class-validator and class-transformer together, or leave all three external. ' +
      'After jest.resetModules(), import them again.',
  );
}

/** Reads a class's class-transformer decorators, with inherited ones; `undefined` when it has none. */
export function readMapping(Class: Constructor, direction: keyof typeof DIRECTIONS): ClassMapping | undefined {
  const storages = storagesFor(Class);
  const entries = <T>(table: (storage: Storage) => Table<T>, classes = lineage(Class)) =>
    classes.flatMap((owner) => storages.flatMap((storage) => [...(table(storage).get(owner) ?? [])]));
  const applies = ({ toClassOnly = false, toPlainOnly = false }: Options = {}) =>
    toClassOnly === toPlainOnly || toClassOnly === (direction === 'toClass');
  const marksClass = <T>(table: (storage: Storage) => Table<T>) =>
    entries(table, [Class]).some(([property]) => property === undefined);

  const hidesOthers = marksClass((store) => store._excludeMetadatas) && !marksClass((store) => store._exposeMetadatas);
  const properties = new Map<string, PropertyMapping>();
  const of = (property: string) => {
    const mapping = properties.get(property) ?? { name: property, exposed: false, hidden: false };
    properties.set(property, mapping);
    return mapping;
  };

  for (const [property, { options }] of entries((store) => store._exposeMetadatas)) {
    if (property === undefined) continue;
    const mapping = of(property);
    mapping.name = options?.name ?? property;
    mapping.exposed ||= applies(options);
    // No group is ever selected here, so a property exposed to a group is exposed to nobody.
    mapping.hidden = Boolean(options?.groups?.length);
  }
  for (const [property, { options }] of entries((store) => store._excludeMetadatas)) {
    if (property !== undefined) of(property).hidden ||= applies(options);
  }
  for (const [property, type] of entries((store) => store._typeMetadatas)) {
    if (property !== undefined) of(property).type = type;
  }
  for (const [key, transforms] of entries((store) => store._transformMetadatas)) {
    if (key === undefined) continue;
    const mapping = of(key);
    for (const { transformFn, options } of transforms.toReversed()) {
      if (!applies(options) || options?.groups?.length) continue;
      const earlier = mapping.transform;
      mapping.transform = (value, obj) =>
        transformFn({
          value: earlier ? earlier(value, obj) : value,
          key,
          obj,
          type: DIRECTIONS[direction],
          options: {},
        });
    }
  }
  if (hidesOthers) for (const mapping of properties.values()) mapping.hidden ||= !mapping.exposed;
  return hidesOthers || properties.size > 0 ? { hidesOthers, properties } : undefined;
}
