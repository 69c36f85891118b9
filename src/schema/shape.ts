import type { JsonSchema } from '../core/json.js';
import {
  branchesOf,
  fieldOf,
  fittingBranches,
  itemOf,
  mayBeArray,
  mayBeObject,
  namesIn,
  otherValuesOf,
} from './branches.js';
import { memoise } from './memoise.js';
import { distinct } from './subschemas.js';

/** Says which fields a value may have, one level at a time. */
export interface Shape {
  /** The shape of a field's value; nothing if there is no such field. */
  field(key: string): Shape | undefined;
  item(index: number): Shape;
  /** The part of a union that this object belongs to. */
  narrow(object: object): Shape;
}

/** Lets everything through. */
export const OPEN: Shape = { field: () => OPEN, item: () => OPEN, narrow: () => OPEN };

/** A path that is left out. With `within`, it holds wherever an object that lists those fields recurs. */
interface Omission {
  path: readonly string[];
  within?: string;
}

const listing = (branch: JsonSchema): string => namesIn(branch).join();

/** The shapes of one schema. Equal ones are one object, so a recursive type has only so many. */
class Shapes {
  readonly #ids = new Map<JsonSchema, number>();
  readonly #made = new Map<string, SchemaShape>();
  readonly #branchesOf: (schema: JsonSchema) => JsonSchema[];

  constructor(root: JsonSchema) {
    const flatten = memoise((schema: JsonSchema) => branchesOf(schema, root));
    const byRef = new Map<string, JsonSchema>();
    this.#branchesOf = (schema) => {
      const key = schema.$ref ?? (Object.keys(schema).length === 0 ? '' : undefined);
      if (key !== undefined && !byRef.has(key)) byRef.set(key, schema);
      return flatten(key === undefined ? schema : (byRef.get(key) ?? schema));
    };
  }

  of(schemas: JsonSchema[], omissions: Omission[]): Shape {
    return this.ofBranches([...new Set(schemas.flatMap(this.#branchesOf))], omissions);
  }

  ofBranches(branches: JsonSchema[], omissions: Omission[]): Shape {
    const containers = branches.filter((branch) => mayBeObject(branch) || mayBeArray(branch));
    const isAnything =
      containers.length === 0 || containers.some((it) => mayBeObject(it) && mayBeArray(it) && !it.type);
    if (isAnything && omissions.every(({ within }) => within !== undefined)) return OPEN;
    for (const branch of containers) if (!this.#ids.has(branch)) this.#ids.set(branch, this.#ids.size);
    const key = JSON.stringify([containers.map((branch) => this.#ids.get(branch)).sort(), omissions]);
    const shape = this.#made.get(key) ?? new SchemaShape(this, containers, omissions);
    this.#made.set(key, shape);
    return shape;
  }
}

export class SchemaShape implements Shape {
  readonly objects: JsonSchema[];
  readonly arrays: JsonSchema[];
  /** The fields that its schema or an omitted path names. */
  readonly names: ReadonlySet<string>;
  /** The fields that it has, whichever part of a union it is. */
  readonly required: readonly string[];
  /** How many of a tuple's positions have types of their own. */
  readonly positions: number;
  readonly #fields = new Map<string, Shape | null>();
  readonly #items: Shape[] = [];
  #others?: Shape | null;

  constructor(
    private readonly shapes: Shapes,
    branches: JsonSchema[],
    private readonly omissions: Omission[],
  ) {
    this.objects = branches.filter(mayBeObject);
    this.arrays = branches.filter(mayBeArray);
    const omitted = omissions.flatMap(({ path, within }) => (within === undefined ? path.slice(0, 1) : []));
    const listed = this.objects.flatMap((branch) => [...namesIn(branch), ...(branch.required ?? [])]);
    this.names = new Set([...listed, ...omitted.filter((name) => name !== '*')]);
    this.required = [...this.names].filter((name) => this.objects.every(({ required }) => required?.includes(name)));
    this.positions = Math.max(0, ...this.arrays.map(({ prefixItems = [] }) => prefixItems.length));
  }

  field(key: string): Shape | undefined {
    const known = this.#fields.get(key);
    if (known !== undefined) return known ?? undefined;
    if (!this.names.has(key)) return this.others;
    this.#fields.set(
      key,
      this.#below(key, (branch) => fieldOf(branch, key)),
    );
    return this.field(key);
  }

  /** The shape under every key that is not named. */
  get others(): Shape | undefined {
    if (this.#others === undefined) this.#others = this.#below('*', otherValuesOf);
    return this.#others ?? undefined;
  }

  item(index: number): Shape {
    // A value that belies its type by being a list is still no more than a list of that type.
    if (this.arrays.length === 0) return this;
    return (this.#items[Math.min(index, this.positions)] ??= this.shapes.of(
      this.arrays.flatMap((branch) => itemOf(branch, index)),
      this.omissions,
    ));
  }

  narrow(object: object): Shape {
    if (this.objects.length < 2) return this;
    return this.shapes.ofBranches(fittingBranches(this.objects, object as Record<string, unknown>), this.omissions);
  }

  #below(key: string, valuesOf: (branch: JsonSchema) => JsonSchema[]): Shape | null {
    const listings = this.objects.map(listing).filter(Boolean);
    const values = this.objects.flatMap(valuesOf);
    const isUntyped = listings.length === 0 && values.some((value) => Object.keys(value).length === 0);
    const next: Omission[] = [];
    for (const { path, within } of this.omissions) {
      const applies = (path[0] === key || path[0] === '*') && (within === undefined || listings.includes(within));
      if (applies && path.length === 1) return null;
      if (applies) next.push({ path: path.slice(1) });
      if (path.length > 1) continue;
      // A user's posts each have an author, who must not have what the user was stripped of.
      if (isUntyped && within === undefined) next.push({ path });
      else next.push(...(within ? [within] : listings).map((type) => ({ path, within: type })));
    }
    // Where the type is only a list, such as an Iterable, what holds that list has no fields to go by.
    if (this.objects.length === 0) return this.shapes.ofBranches(this.arrays, distinct(next));
    return values.length > 0 ? this.shapes.of(values, distinct(next)) : null;
  }
}

const shapesOf = memoise((schema: JsonSchema) => ({ shapes: new Shapes(schema), roots: new Map<string, Shape>() }));

/** @param omit Paths such as `owner.email`, in which an array takes no step and `*` stands for any key. */
export function shapeOf(schema: JsonSchema, omit: readonly string[] = []): Shape {
  const { shapes, roots } = shapesOf(schema);
  const key = omit.join('\n');
  let shape = roots.get(key);
  if (!shape) {
    const omissions = omit.map((path) => ({ path: stepsOf(path) }));
    roots.set(key, (shape = shapes.of([schema], omissions)));
  }
  return shape;
}

export const stepsOf = (path: string): string[] => path.replaceAll('[]', '').split('.').filter(Boolean);
