import type { Constructor, JsonSchema } from '../core/json.js';
import type { TypeSchema } from '../schema/signature.js';
import type { ClassMarker, OpenSchema } from '../schema/stored-signature.js';
import {
  NotJson,
  Unrepresentable,
  classOf,
  dependsOnParameter,
  isAbsent,
  isUnresolved,
  leafSchema,
  membersOf,
  ts,
} from './compiler.js';
import { literalValue } from './default-value.js';
import { annotate } from './keywords.js';
import { isList, readArray, readTuple } from './read-array.js';
import { readObject } from './read-object.js';
import { readUnion } from './read-union.js';
import type { MarkClass } from './reading.js';
import { isDate, isDecimal, sendable } from './runtime-only.js';
import { templatePattern } from './template-pattern.js';
import { NO_SCOPE, type Written, notFound, unwrap, written } from './written-type.js';

const INLINED = { types: 2000, depth: 64 };
const SHARED = { types: 100_000, depth: 300 };
const OUTGROWN = new Error('The type is too large to inline.');
const { TypeFlags } = ts;
const LEAF = TypeFlags.String | TypeFlags.Number | TypeFlags.Null | TypeFlags.Literal | TypeFlags.NonPrimitive;
const CALLABLE = [ts.isMethodDeclaration, ts.isMethodSignature, ts.isCallSignatureDeclaration, ts.isFunctionTypeNode];

/** Turns the types of one signature into schemas, which share their `$defs`. */
export class TypeReader {
  readonly $defs: Record<string, TypeSchema> = {};
  /** Some type depended on a type parameter. */
  generic = false;
  private readonly names = new Map<ts.Type, string>();
  private readonly open = new Set<ts.Type>();
  private count = 0;
  /** Under `SHARED`, each named object is written once, since linked types such as an ORM's multiply when inlined. */
  private limits = INLINED;

  /** With no `markClass`, it describes results as they are serialised rather than arguments as they are built. */
  constructor(
    readonly checker: ts.TypeChecker,
    readonly markClass?: MarkClass,
    readonly needsUnmarked?: boolean,
  ) {}

  /** Reads a whole parameter or result. Its top level is spelt out even when the type is recursive. */
  readRoot(type: ts.Type, spelling: Written | undefined): OpenSchema {
    try {
      const { $ref, ...beside } = this.attempt(() => this.read(type, spelling));
      return { ...($ref && this.$defs[$ref.slice('#/$defs/'.length)]), ...beside };
    } catch (error) {
      if (error !== OUTGROWN) throw error;
      this.limits = SHARED;
      return this.readRoot(type, spelling);
    }
  }

  /** Runs a reading that may be refused, and then forgets the definitions that it began. */
  attempt(read: () => OpenSchema): OpenSchema {
    const before = this.names.size;
    try {
      return read();
    } catch (error) {
      for (const [type, name] of [...this.names].slice(before)) {
        this.names.delete(type);
        Reflect.deleteProperty(this.$defs, name);
      }
      throw error;
    }
  }

  /** Reads a type, less any `undefined` in it. */
  read(type: ts.Type, spelling: Written | undefined): OpenSchema {
    if (++this.count > this.limits.types || this.open.size > this.limits.depth) {
      if (this.limits === INLINED) throw OUTGROWN;
      throw new Unrepresentable(
        'the type is too large to show to a model. Take a smaller one, with the fields needed.',
      );
    }
    const shape = spelling && unwrap(this.checker, spelling);
    const present = type.isUnion() ? type.types.filter((member) => !isAbsent(member)) : [];
    // `Expr | undefined` is a new union of Expr's members, with no name to cut a cycle at.
    const spelt = shape && present.length > 1 ? this.checker.getTypeFromTypeNode(shape.node) : undefined;
    const isSpelt =
      spelt?.isUnion() && spelt.types.length === present.length && spelt.types.every((it, i) => it === present[i]);
    const sole = (isSpelt ? spelt : present.length === 1 ? present[0] : undefined) ?? type;
    const isComposite = sole.flags & (TypeFlags.Object | TypeFlags.UnionOrIntersection);
    // `Email | Phone` is one type to the checker, and two to whoever wrote their patterns.
    const isCollapsed = shape && ts.isUnionTypeNode(shape.node) && sole.flags & (TypeFlags.String | TypeFlags.Number);
    const schema = isCollapsed
      ? readUnion(this, [sole], shape)
      : isComposite
        ? this.readOnce(sole, shape)
        : this.readSimple(sole);
    return (shape?.comments ?? []).reduce(annotate, schema);
  }

  refuse(type: ts.Type, remedy: string): never {
    throw new NotJson(`JSON cannot express the type ${this.checker.typeToString(type)}. ${remedy}`);
  }

  /** Inlines a type, unless it turns out to contain itself. */
  private readOnce(type: ts.Type, shape: Written | undefined): OpenSchema {
    // A cycle is cut at the type that has a name, not at the array or the nullable around it.
    const isNamed = type.aliasSymbol ?? !(type.isUnion() || this.checker.isArrayType(type));
    if (!isNamed) return this.readComposite(type, shape);
    if (this.open.has(type) || this.names.has(type)) return this.referTo(type);
    this.open.add(type);
    try {
      const schema = this.readComposite(type, shape);
      if (this.limits === SHARED && (schema.properties ?? schema.anyOf)) this.referTo(type);
      const name = this.names.get(type);
      if (name === undefined) return schema;
      this.$defs[name] = schema;
      return this.referTo(type);
    } finally {
      this.open.delete(type);
    }
  }

  private referTo(type: ts.Type): JsonSchema {
    let name = this.names.get(type);
    if (name === undefined) {
      const base = (type.aliasSymbol ?? type.getSymbol())?.name.replace(/^__.*|\W/g, '') || 'Type';
      const taken = new Set(this.names.values());
      name = base;
      for (let n = 2; taken.has(name); n++) name = `${base}${n}`;
      this.names.set(type, name);
    }
    return { $ref: `#/$defs/${name}` };
  }

  private readSimple(type: ts.Type): OpenSchema {
    const { checker } = this;
    if (isUnresolved(type)) throw notFound(checker.typeToString(type));
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
    if (type.flags & TypeFlags.BigIntLike) this.refuse(type, 'Take a number, or a string of digits.');
    if (type.flags & TypeFlags.EnumLiteral) {
      const value = literalValue(checker, type);
      if (value !== undefined) return { type: typeof value as 'string' | 'number', const: value };
    }
    if (type.flags & TypeFlags.Enum) this.refuse(type, 'Give each member a constant value.');
    if (type.flags & LEAF) return leafSchema(checker, type);
    if (type.flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping)) {
      const pattern = templatePattern(type) ?? this.refuse(type, 'Take a string with a @pattern tag.');
      return { type: 'string', pattern };
    }
    if (type.flags & TypeFlags.Instantiable) return this.leaveOpen(type);
    return this.refuse(type, 'Take a string, number, boolean, array or object.');
  }

  private leaveOpen(type: ts.Type): OpenSchema {
    const declaration = type.getSymbol()?.declarations?.find(ts.isTypeParameterDeclaration);
    // A method's own type parameter is never filled in, so all that is known of it is its constraint.
    if (declaration && CALLABLE.some((is) => is(declaration.parent))) {
      const constraint = this.checker.getBaseConstraintOfType(type);
      return constraint ? this.read(constraint, written(declaration.constraint, NO_SCOPE)) : {};
    }
    this.generic = true;
    return { $generic: this.checker.typeToString(type) };
  }

  private readComposite(type: ts.Type, shape: Written | undefined): OpenSchema {
    const { checker } = this;
    if (type.flags & TypeFlags.Union)
      return readUnion(this, this.markClass ? sendable(checker, type) : membersOf(type), shape);
    if (dependsOnParameter(checker, type)) return this.leaveOpen(type);
    if (type.isIntersection()) {
      // The other members of `string & { __brand: 'Id' }` exist only for the compiler.
      const branded = type.types.find((t) => !(t.flags & TypeFlags.Object) || isDate(t) || checker.isArrayLikeType(t));
      if (branded && !(branded.flags & TypeFlags.NonPrimitive)) {
        const first =
          shape && ts.isIntersectionTypeNode(shape.node) ? written(shape.node.types[0], shape.scope) : undefined;
        return this.read(branded, first);
      }
    }
    if (isDate(type)) {
      const instanceOf = { $class: 'Date' } satisfies ClassMarker as unknown as Constructor;
      return { type: 'string', format: 'date-time', ...(this.markClass && { instanceOf }) };
    }
    const decimal = isDecimal(type) ? classOf(type) : undefined;
    const instanceOf = decimal && (this.markClass?.(decimal) as Constructor | undefined);
    if (instanceOf) return { type: 'string', pattern: '^-?\\d+(\\.\\d+)?$', instanceOf };
    if (checker.isTupleType(type)) return readTuple(this, type as ts.TupleTypeReference, shape);
    if (isList(checker, type)) return readArray(this, type, shape);
    return readObject(this, type, shape);
  }
}
