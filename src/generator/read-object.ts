import type { Constructor } from '../core/json.js';
import type { OpenSchema } from '../schema/stored-signature.js';
import { isDecorated, isQuery, wholeOf } from './class-parts.js';
import { commentOf } from './comments.js';
import { NotJson, Unrepresentable, classOf, isAbsent, membersOf, objectFlags, ts } from './compiler.js';
import { fieldsOf } from './data-fields.js';
import { ormDecorator, transformerDecorator } from './decorators.js';
import { annotate } from './keywords.js';
import { initialiserOf, withFieldDefault } from './code-defaults.js';
import type { Reading } from './reading.js';
import { isOptionalInBase } from './optional-in-base.js';
import { isForeign, isOpaque, isPlatformClass } from './runtime-only.js';
import { templatePattern } from './template-pattern.js';
import { type Scope, type Written, scopeInside, written } from './written-type.js';

const REMEDIES: [RegExp, string][] = [
  [/Map$/, 'Take a Record.'],
  [/Set$/, 'Take an array, with a @uniqueItems tag.'],
  [/^URL$/, 'Take a string, with a `@format uri` tag.'],
  [/Buffer|Array$|^Blob$|^File$/, 'Take a string, such as base64.'],
  [/^(String|Number|Boolean|Object)$/, 'Write the type in lower case.'],
];
const INJECT = 'Take plain data, or make it a parameter that the `inject` option fills.';

/** Reads an interface, object literal, mapped type, intersection or class. */
export function readObject(reader: Reading, type: ts.Type, shape: Written | undefined): OpenSchema {
  const { checker, markClass } = reader;
  const frozen = type.aliasSymbol?.name === 'Readonly' ? type.aliasTypeArguments?.[0] : undefined;
  if (frozen && classOf(frozen)) return reader.read(frozen, undefined);

  const toJson = markClass ? undefined : type.getProperty('toJSON');
  const serialised = toJson && checker.getTypeOfSymbol(toJson).getCallSignatures()[0]?.getReturnType();
  if (serialised) return reader.read(serialised, undefined);
  refuseBehaviour(reader, type);

  const declaration = classOf(type);
  const fields = fieldsOf(checker, type, shape);
  const whole = markClass && wholeOf(checker, type, fields);
  const built = declaration ?? whole;
  const marker = built && markClass?.(built);
  const scope = scopeInside(checker, type, shape);
  const properties: Record<string, OpenSchema> = {};
  const required: string[] = [];
  for (const property of fields) {
    const mayBeAbsent = property.flags & ts.SymbolFlags.Optional || allowsAbsence(reader, property);
    const isDispensable = markClass && mayLeaveOut(checker, type, property, !!mayBeAbsent);
    const read = () => readField(reader, type, property, scope, !!whole);
    try {
      properties[property.name] = marker || isDispensable ? reader.attempt(read) : read();
    } catch (error) {
      if (!(error instanceof Unrepresentable)) throw error;
      if (isDispensable && error instanceof NotJson) continue;
      if (!marker) {
        error.path.unshift(property.name);
        throw error;
      }
      properties[property.name] = { problem: error.describe(), not: {} };
    }
    const hasInitialiser = declaration && markClass && initialiserOf(property);
    if (mayBeAbsent || hasInitialiser) continue;
    required.push(property.name);
    if (marker && isOptionalInBase(checker, property))
      properties[property.name] = { ...properties[property.name], tightened: true };
  }

  const indexed = readIndexes(reader, type, shape, scope);
  const schema: OpenSchema = {
    type: 'object',
    ...((Object.keys(properties).length > 0 || Object.keys(indexed).length === 0) && { properties }),
    ...(required.length > 0 && { required }),
    // A result may have more fields than its type lists.
    ...(markClass && { additionalProperties: false }),
    ...indexed,
    ...(marker && { instanceOf: marker as unknown as Constructor }),
    ...(whole && { partial: true }),
  };
  const named = type.getSymbol()?.declarations?.filter((d) => ts.isInterfaceDeclaration(d) || ts.isClassLike(d)) ?? [];
  return named
    .filter((d) => !d.getSourceFile().hasNoDefaultLib)
    .map(commentOf)
    .reduce(annotate, schema);
}

/** Code made from protobuf writes an optional message as `Message | undefined`, so an object is never needed. */
function allowsAbsence({ checker, needsUnmarked }: Reading, field: ts.Symbol): boolean {
  const members = membersOf(checker.getTypeOfSymbol(field));
  const isValue = ({ flags }: ts.Type) => flags & (ts.TypeFlags.StringLike | ts.TypeFlags.NumberLike);
  return members.some(isAbsent) && !(needsUnmarked && members.some(isValue));
}

/** Whether a field that JSON cannot be is no fault. A library's type and an entity are not the tool's to trim. */
function mayLeaveOut(checker: ts.TypeChecker, owner: ts.Type, field: ts.Symbol, mayBeAbsent: boolean): boolean {
  const declaration = classOf(owner);
  if (!declaration) return mayBeAbsent && (isForeign(field) || isForeign(owner.getSymbol()));
  const isLazy = checker.getTypeOfSymbol(field).getSymbol()?.name === 'Promise';
  return (mayBeAbsent || isLazy) && !!ormDecorator(checker, declaration) && !isDecorated(checker, field);
}

/** Refuses functions, and the platform's own classes. */
function refuseBehaviour(reader: Reading, type: ts.Type): void {
  if (type.getCallSignatures().length > 0 || type.getConstructSignatures().length > 0) reader.refuse(type, INJECT);
  const symbol = type.getSymbol();
  if (symbol && (isPlatformClass(type) || (reader.markClass && isOpaque(type)))) {
    reader.refuse(type, REMEDIES.find(([names]) => names.test(symbol.name))?.[1] ?? INJECT);
  }
  // A brand does not make a library's class plain data.
  if (reader.markClass && type.isIntersection() && type.types.some(isOpaque)) reader.refuse(type, INJECT);
  if (type.getProperties().some(isContextField)) {
    throw new Unrepresentable('a ToolContext must be a parameter of its own, so that the model never fills it.');
  }
}

export function isContextField(property: ts.Symbol): boolean {
  return (property.declarations ?? []).some(({ parent }) => {
    if (!ts.isClassDeclaration(parent) || parent.name?.text !== 'ToolContext') return false;
    return parent.members.some(({ name }) => name?.getText() === 'idempotencyKey');
  });
}

function readField(reader: Reading, owner: ts.Type, property: ts.Symbol, scope: Scope, isPart: boolean): OpenSchema {
  const { checker, markClass } = reader;
  const type = checker.getTypeOfSymbol(property);
  const declarations = property.declarations ?? [];
  const [declaration] = declarations;
  const isClass = classOf(owner) !== undefined;
  if (property.name === '__proto__') throw new Unrepresentable('a field cannot be named __proto__. Rename it.');
  if (!declaration) return reader.read(type, recordValueOf(owner, scope));

  if (!markClass && transformerDecorator(checker, declaration)) reader.refuse(owner, 'class-transformer reshapes it.');
  if (markClass && !isClass && !isPart && !isQuery(owner) && isDecorated(checker, property)) {
    throw new Unrepresentable(
      `${checker.typeToString(owner)} is not a class, so this field's decorators would never run. ` +
        'Declare a class, with PartialType or PickType from @nestjs/mapped-types if it derives from another.',
    );
  }
  const node = (declaration as Partial<ts.PropertySignature>).type;
  const isData = ts.isPropertySignature(declaration) || ts.isPropertyDeclaration(declaration);
  if (isData && !node && type.flags & ts.TypeFlags.Any)
    throw new Unrepresentable('the field has no type. Give it one.');

  // `{ [K in keyof T]: boolean }` keeps the declarations of T's fields, whose limits are for other types.
  const declared = node && checker.getNonNullableType(checker.getTypeFromTypeNode(node));
  const isRetyped =
    declared &&
    objectFlags(owner) & ts.ObjectFlags.Mapped &&
    !(declared.flags & (ts.TypeFlags.Object | ts.TypeFlags.Instantiable)) &&
    declared !== checker.getNonNullableType(type);
  if (isRetyped) return reader.read(type, undefined);

  const schema = reader.read(type, ts.isFunctionLike(declaration) ? undefined : written(node, scope));
  const comments = declarations.filter((it) => !it.getSourceFile().hasNoDefaultLib).map(commentOf);
  const described = comments.reduce(annotate, schema);
  return markClass ? withFieldDefault(checker, described, property, isClass) : described;
}

/** What was written for the values of a `Record`, or of another mapped type. */
function recordValueOf(type: ts.Type, scope: Scope): Written | undefined {
  const declaration = type.getSymbol()?.declarations?.[0];
  return declaration && ts.isMappedTypeNode(declaration) ? written(declaration.type, scope) : undefined;
}

function readIndexes(reader: Reading, type: ts.Type, shape: Written | undefined, scope: Scope): OpenSchema {
  const schema: OpenSchema = {};
  const patterns: Record<string, OpenSchema> = {};
  for (const { keyType, type: valueType, declaration } of reader.checker.getIndexInfosOfType(type)) {
    if (valueType.flags & ts.TypeFlags.Never || keyType.flags & ts.TypeFlags.ESSymbol) continue;
    const spelling = declaration ? written(declaration.type, scope) : shape && recordValueOf(type, scope);
    const values = annotate(reader.read(valueType, spelling), declaration && commentOf(declaration));
    const pattern = templatePattern(keyType) ?? reader.refuse(keyType, 'Take string keys.');
    if (pattern === '^[\\s\\S]*$') schema.additionalProperties = values;
    else patterns[pattern] = values;
  }
  return Object.keys(patterns).length > 0 ? { ...schema, patternProperties: patterns } : schema;
}
