import type { JsonSchema } from '../core/json.js';
import { mapSubschemas, mapValues } from '../core/map-subschemas.js';
import { distinct, typeOfValues, unionOf } from '../schema/subschemas.js';
import { dependsOnParameter, isAbsent, membersOf, objectFlags, ts } from './compiler.js';
import { boundOf } from './constraints.js';
import { literalValue } from './default-value.js';
import { leavingFields } from './leaving-fields.js';

/** A generic type that makes a new type at each level, such as `Nest<T[]>`, is followed no further than this. */
const MAX_NESTING = 8;
const MAX_DEPTH = 500;
const MAX_TYPES = 5000;
const { TypeFlags } = ts;
const TEXT = TypeFlags.StringLike | TypeFlags.BigIntLike;

const isBuiltIn = (type: ts.Type) => type.getSymbol()?.declarations?.[0]?.getSourceFile().hasNoDefaultLib ?? false;

/**
 * Describes the JSON that a result may become. Unlike `TypeReader` it refuses nothing: a part that no schema can
 * express is described loosely, so that all the rest still says which fields may leave.
 */
export class ReturnTypeReader {
  /** Some part depended on a class's type parameter, so a subclass knows more. */
  generic = false;
  /** The first such part whose constraint does not say what leaves. */
  openType: string | undefined;
  readonly #ids = new Map<ts.Type, number>();
  readonly #schemas: JsonSchema[] = [];
  readonly #open: (ts.Symbol | undefined)[] = [];

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly groups: unknown[],
  ) {}

  /** Reads the result of each overload. It gives nothing for a type that lets everything through. */
  readRoot(returned: ts.Type[]): JsonSchema | undefined {
    const schema = this.#share(this.#orNull(...returned.map((type) => this.checker.getAwaitedType(type) ?? type)));
    return Object.keys(schema).length > 0 && schema.type !== 'null' ? schema : undefined;
  }

  /** Inlines each type that is used once, and leaves the others under `$defs`, so the size follows their number. */
  #share(root: JsonSchema): JsonSchema {
    const uses = new Map<string, number>();
    const count = (node: JsonSchema): JsonSchema => {
      if (node.$ref) uses.set(node.$ref, (uses.get(node.$ref) ?? 0) + 1);
      return mapSubschemas(node, count);
    };
    [root, ...this.#schemas].forEach(count);
    const shared: Record<string, JsonSchema> = {};
    const names = new Map<string, string>();
    const link = (node: JsonSchema): JsonSchema => {
      if (!node.$ref) return mapSubschemas(node, link);
      const target = this.#schemas[Number(node.$ref)] ?? {};
      if (uses.get(node.$ref) === 1 || !/"(properties|\$ref)"/.test(JSON.stringify(target))) return link(target);
      let name = names.get(node.$ref);
      if (!name) {
        names.set(node.$ref, (name = `T${names.size + 1}`));
        shared[name] = link(target);
      }
      return { $ref: `#/$defs/${name}` };
    };
    return { ...link(root), ...(names.size > 0 && { $defs: shared }) };
  }

  /** JSON has `null` for `undefined` at the top and in a list. */
  #orNull(...types: ts.Type[]): JsonSchema {
    return this.#union(
      types.flatMap(membersOf).map((member) => (isAbsent(member) ? this.checker.getNullType() : member)),
    );
  }

  #read(type: ts.Type): JsonSchema {
    return this.#union(membersOf(type).filter((member) => !isAbsent(member)));
  }

  #union(members: ts.Type[]): JsonSchema {
    const literal = (member: ts.Type) => literalValue(this.checker, member);
    // Sorted, since the compiler's order depends on what else it has read.
    const values = distinct(members.flatMap((member) => literal(member) ?? [])).sort();
    const isBoolean = values.join() === 'false,true' && values[0] === false;
    const label = (member: ts.Type) => this.checker.typeToString(member, undefined, ts.TypeFormatFlags.NoTruncation);
    const others = members.filter((member) => literal(member) === undefined);
    const sorted = others.length > 1 ? others.sort((a, b) => (label(a) < label(b) ? -1 : 1)) : others;
    const branches = sorted.map((member) => this.#member(member));
    if (values.length > 0) branches.unshift({ type: typeOfValues(values), ...(!isBoolean && { enum: values }) });
    if (branches.some((branch) => Object.keys(branch).length === 0)) return {};
    return branches.length > 0 ? unionOf(distinct(branches)) : { type: 'null' };
  }

  #member(type: ts.Type): JsonSchema {
    if (type.flags & (TypeFlags.Null | TypeFlags.Never)) return { type: 'null' };
    if (type.flags & TEXT) return { type: 'string' };
    if (type.flags & TypeFlags.NumberLike) return { type: 'number' };
    if (type.flags & TypeFlags.Instantiable || dependsOnParameter(this.checker, type)) {
      this.generic = true;
      const bound = boundOf(this.checker, type);
      if (bound !== type) return bound ? this.#read(bound) : this.#unknownYet(type);
    }
    const primitive = type.isIntersection() && type.types.find(({ flags }) => flags & (TEXT | TypeFlags.NumberLike));
    if (primitive) return this.#member(primitive);
    if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return {};

    let id = this.#ids.get(type);
    if (id === undefined) {
      // Arrays, `Omit` and the like recur in any deep type, and never without end.
      const symbol = isBuiltIn(type) ? undefined : type.getSymbol();
      const nesting = symbol ? this.#open.filter((it) => it === symbol).length : 0;
      if (nesting > MAX_NESTING || this.#open.length > MAX_DEPTH || this.#ids.size > MAX_TYPES) return {};
      this.#ids.set(type, (id = this.#schemas.push({}) - 1));
      this.#open.push(symbol);
      this.#schemas[id] = this.#object(type);
      this.#open.pop();
    }
    return { $ref: String(id) };
  }

  /** All that `Omit<T, 'hash'>` tells before `T` is known is what it lacks. */
  #unknownYet(type: ts.Type): JsonSchema {
    this.openType ??= this.checker.typeToString(type).replace(/^Awaited<(.*)>$/, '$1');
    const keys = type.aliasSymbol?.name === 'Omit' ? type.aliasTypeArguments?.[1] : undefined;
    const names = (keys ? membersOf(keys) : []).flatMap((key) => (key.isStringLiteral() ? [key.value] : []));
    if (names.length === 0) return {};
    const properties = Object.fromEntries(names.sort().map((name) => [name, false as unknown as JsonSchema]));
    return { type: 'object', properties, additionalProperties: true };
  }

  #object(type: ts.Type): JsonSchema {
    const { checker } = this;
    if (checker.isTupleType(type)) return this.#tuple(type as ts.TupleTypeReference);
    const awaited = checker.getAwaitedType(type);
    if (awaited && awaited !== type) return this.#orNull(awaited);
    // Nest takes the last value of an Observable.
    const emitted = type.getProperty('subscribe') && type.getProperty('pipe') && this.#argumentsOf(type)[0];
    if (emitted) return this.#orNull(emitted);
    const serialised = !checker.isArrayLikeType(type) && this.#resultOf(type, 'toJSON');
    if (serialised) return this.#read(checker.getDefaultFromTypeParameter(serialised) ?? serialised);

    const item = this.#itemOf(type);
    if (!item) return this.#fields(type);
    const list: JsonSchema = { type: 'array', items: this.#orNull(item) };
    const isMap = type.getProperty('get') && type.getProperty('has') && checker.isTupleType(item);
    const value = isMap ? this.#argumentsOf(item)[1] : undefined;
    if (value) return { anyOf: [{ type: 'object', additionalProperties: this.#read(value) }, list] };
    const fields = checker.isArrayLikeType(type) || isBuiltIn(type) ? {} : this.#fields(type);
    return fields.properties ? { anyOf: [fields, list] } : list;
  }

  #tuple(type: ts.TupleTypeReference): JsonSchema {
    const { fixedLength, elementFlags } = type.target;
    const items = this.#argumentsOf(type)
      .slice(0, elementFlags.length)
      .map((item) => this.#orNull(item));
    const rest = items.slice(fixedLength);
    return {
      type: 'array',
      ...(fixedLength > 0 && { prefixItems: items.slice(0, fixedLength) }),
      ...(rest.length > 0 && { items: unionOf(rest) }),
    };
  }

  #fields(type: ts.Type): JsonSchema {
    const fields = leavingFields(this.checker, type, this.groups);
    const indexed = this.checker.getIndexInfosOfType(type).flatMap((index) => membersOf(index.type));
    const others = indexed.filter((member) => !isAbsent(member) && !(member.flags & TypeFlags.Never));
    if (fields.size + indexed.length === 0) return {};
    const required = [...fields].flatMap(([name, { isRequired }]) => (isRequired ? [name] : []));
    const properties = mapValues(Object.fromEntries(fields), ({ types }) => this.#union(types));
    return {
      type: 'object',
      ...(fields.size > 0 && { properties }),
      ...(required.length > 0 && { required }),
      ...(others.length > 0 && { additionalProperties: this.#union(others) }),
    };
  }

  /** What iterating over a value gives. */
  #itemOf(type: ts.Type): ts.Type | undefined {
    const start = type.getProperties().find(({ escapedName }) => /^__@(asyncI|i)terator@/.test(escapedName as string));
    const iterator = start && this.#resultOf(type, start);
    const step = iterator && this.#resultOf(iterator, 'next');
    for (const result of step ? membersOf(this.checker.getAwaitedType(step) ?? step) : []) {
      const [done, value] = ['done', 'value'].map((name) => result.getProperty(name));
      const isEnd = done && literalValue(this.checker, this.checker.getTypeOfSymbol(done)) === true;
      if (value && !isEnd) return this.checker.getTypeOfSymbol(value);
    }
    return undefined;
  }

  #resultOf(owner: ts.Type, method: ts.Symbol | string): ts.Type | undefined {
    const symbol = typeof method === 'string' ? owner.getProperty(method) : method;
    return symbol && this.checker.getTypeOfSymbol(symbol).getCallSignatures()[0]?.getReturnType();
  }

  #argumentsOf(type: ts.Type): readonly ts.Type[] {
    return objectFlags(type) & ts.ObjectFlags.Reference ? this.checker.getTypeArguments(type as ts.TypeReference) : [];
  }
}
