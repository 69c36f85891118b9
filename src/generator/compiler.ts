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
  const declaration = type.getSymbol()?.valueDeclaration;
  const isInstance = objectFlags(type) & (ts.ObjectFlags.Class | ts.ObjectFlags.Reference);
  return isInstance && declaration && ts.isClassLike(declaration) ? declaration : undefined;
}

/** True if `test` holds for the node or any node inside it. */
export function contains(node: ts.Node, test: (node: ts.Node) => boolean): boolean {
  return test(node) || (ts.forEachChild(node, (child) => contains(child, test)) ?? false);
}
