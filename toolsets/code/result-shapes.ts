import { isRecord } from '../../src/core/json.js';
import type { Json, JsonSchema } from '../../src/index.js';

const MOST_NAMES = 10_000;
const MOST_DEPTH = 50;

/** Objects that are alike: those of one declared type, or, where none is declared, of one tool and depth. */
export interface Shape {
  tool: string;
  /** The fields that any of them may have. */
  names: Set<string>;
  /** The fields that all of them have. */
  required: string[];
  /** Its type names every field. */
  isClosed: boolean;
}

const schemasIn = (...parts: unknown[]) => parts.flat().filter(isRecord) as JsonSchema[];

/** Whether a value of this type may have a field that the type does not name. */
function isOpen(schema: JsonSchema): boolean {
  const { type, properties, additionalProperties, patternProperties, items, prefixItems, $defs = {} } = schema;
  const branches = schemasIn(schema.anyOf, schema.oneOf);
  const types = [type ?? []].flat();
  const isSaid =
    types.length + branches.length > 0 || !!(properties ?? schema.$ref ?? schema.enum) || 'const' in schema;
  if (!isSaid || additionalProperties || patternProperties || schema.allOf) return true;
  if ((types.includes('object') && !properties) || (types.includes('array') && !isRecord(items))) return true;
  return schemasIn(branches, items, prefixItems, Object.values(properties ?? {}), Object.values($defs)).some(isOpen);
}

/** Which fields the tools' results have, and which of those are optional. */
export class ResultShapes {
  readonly all: Shape[] = [];
  /** The values of their enums, by which a script may group them. */
  readonly choices = new Set<unknown>();
  private readonly byTool = new Map<string, { isOpen: boolean; seen: Shape[] }>();

  constructor(private readonly schemaOf: (tool: string) => JsonSchema | undefined) {}

  /** Takes in a tool's declared type, and says whether its results can have more. */
  declare(tool: string): { isOpen: boolean; seen: Shape[] } {
    let known = this.byTool.get(tool);
    if (!known) {
      const schema = this.schemaOf(tool) ?? {};
      this.byTool.set(tool, (known = { isOpen: isOpen(schema), seen: [] }));
      this.addType(tool, schema, new Set());
    }
    return known;
  }

  learn(tool: string, result: Json | undefined): void {
    const { isOpen, seen } = this.declare(tool);
    const visit = (value: Json | undefined, depth: number, under?: string): void => {
      if (typeof value !== 'object' || value === null || depth > MOST_DEPTH) return;
      if (Array.isArray(value)) {
        for (const item of value) if (typeof item === 'object') visit(item, depth, under);
        return;
      }
      const shape = (seen[depth] ??= this.add({
        tool,
        names: new Set(),
        required: Object.keys(value),
        isClosed: false,
      }));
      if (shape.required.some((name) => !(name in value)))
        shape.required = shape.required.filter((name) => name in value);
      // A leaf among `children` may be asked for its own.
      if (under) shape.names.add(under);
      for (const name in value) {
        if (shape.names.size < MOST_NAMES) shape.names.add(name);
        if (typeof value[name] === 'object') visit(value[name], depth + 1, name);
      }
    };
    if (isOpen) visit(result, 0);
  }

  /** What an object with these keys is likeliest to be, or to be a copy of. */
  fitting(keys: readonly string[]): Shape[] {
    const fits = this.all.filter(({ required }) => required.every((name) => keys.includes(name)));
    const shared = fits.map(({ names }) => keys.filter((key) => names.has(key)).length);
    const most = Math.max(...shared, Math.min(keys.length, 1));
    return fits.filter((_shape, index) => shared[index] === most);
  }

  private add(shape: Shape): Shape {
    this.all.push(shape);
    return shape;
  }

  /** The members of a union share their names, since a script tells them apart by those. */
  private addType(tool: string, schema: JsonSchema, names: Set<string>): void {
    const { properties = {}, required = [], $defs = {}, additionalProperties, patternProperties } = schema;
    for (const name in properties) names.add(name);
    for (const choice of schema.enum ?? []) this.choices.add(choice);
    const branches = schemasIn(schema.anyOf, schema.oneOf, schema.allOf, schema.items, schema.prefixItems);
    if (schema.properties)
      this.add({ tool, names, required: [...required], isClosed: !additionalProperties && !patternProperties });
    for (const branch of branches) this.addType(tool, branch, names);
    for (const inner of schemasIn(Object.values(properties), additionalProperties))
      this.addType(tool, inner, new Set());
    const recursive = new Set<string>();
    for (const inner of schemasIn(Object.values($defs))) this.addType(tool, inner, recursive);
  }
}
