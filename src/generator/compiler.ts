import { JsonSchemaGenerator, getDefaultArgs, ts } from 'typescript-json-schema';
import type { JsonSchema } from '../core/json.js';

// Always the compiler that typescript-json-schema was built on, whichever the project uses: flags differ by version.
export { ts };

/** A type that JSON cannot express. The message has the cause and the remedy, and `path` the fields that lead to it. */
export class Unrepresentable extends Error {
  readonly path: string[] = [];

  describe(): string {
    return this.path.length > 0 ? `in \`${this.path.join('.')}\`, ${this.message}` : this.message;
  }
}

/** The type is sound, but no JSON is a value of it. */
export class NotJson extends Unrepresentable {}

const leaves = new WeakMap<ts.Type, JsonSchema>();

/**
 * The schema of a type with no parts: a primitive, a literal or `object`. Only these are left to
 * typescript-json-schema, which misreads records, tuples, brands and more, and runs code that comments name.
 */
export function leafSchema(checker: ts.TypeChecker, type: ts.Type): JsonSchema {
  let schema = leaves.get(type);
  if (!schema) {
    const generator = new JsonSchemaGenerator([], { leaf: type }, {}, {}, checker, getDefaultArgs());
    const { $schema, properties, ...leaf } = generator.getSchemaForSymbol('leaf', false);
    leaves.set(type, (schema = leaf as JsonSchema));
  }
  return { ...schema };
}

/** The symbol that a name refers to, through any imports. */
export function symbolAt(checker: ts.TypeChecker, name: ts.Node): ts.Symbol | undefined {
  const symbol = checker.getSymbolAtLocation(name);
  return symbol && unaliased(checker, symbol);
}

export function unaliased(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** True for the `any` that the compiler puts in place of a type it cannot find. */
export function isUnresolved(type: ts.Type): boolean {
  return (type.flags & ts.TypeFlags.Any) !== 0 && (type as { intrinsicName?: string }).intrinsicName !== 'any';
}

export function membersOf(type: ts.Type): ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

export function isAbsent(type: ts.Type): boolean {
  return (type.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Void)) !== 0;
}

export function objectFlags(type: ts.Type): number {
  return type.flags & ts.TypeFlags.Object ? (type as ts.ObjectType).objectFlags : 0;
}

export function classOf(type: ts.Type): ts.ClassLikeDeclaration | undefined {
  const declaration = type.getSymbol()?.declarations?.find(ts.isClassLike);
  const isInstance = objectFlags(type) & (ts.ObjectFlags.Class | ts.ObjectFlags.Reference);
  return isInstance ? declaration : undefined;
}

/** True if `test` holds for the node or any node inside it. */
export function contains(node: ts.Node, test: (node: ts.Node) => boolean): boolean {
  return test(node) || (ts.forEachChild(node, (child) => contains(child, test)) ?? false);
}

/** True for `Partial<T>` and `T & U`, whose very keys are unknown until `T` is. */
export function dependsOnParameter(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (type.isUnionOrIntersection()) return type.types.some((member) => dependsOnParameter(checker, member));
  if (!(objectFlags(type) & ts.ObjectFlags.Mapped)) {
    return (type.flags & (ts.TypeFlags.InstantiableNonPrimitive | ts.TypeFlags.Index)) !== 0;
  }
  checker.getPropertiesOfType(type);
  // Not in the compiler's public types, and set once the properties have been asked for.
  const { constraintType } = type as { constraintType?: ts.Type };
  return constraintType !== undefined && dependsOnParameter(checker, constraintType);
}
