import { mapSubschemas, mapValues } from '../core/map-subschemas.js';
import type { ParameterSignature, TypeSchema } from '../schema/signature.js';
import type { StoredSignature } from '../schema/stored-signature.js';
import { unionOf } from '../schema/subschemas.js';
import { type MethodComment, commentOf, methodCommentOf } from './comments.js';
import { Unrepresentable, isAbsent, membersOf, ts } from './compiler.js';
import { annotate, type Comment } from './keywords.js';
import { codeDefaults, withCodeDefault } from './code-defaults.js';
import { destructuredKeys, parameterNames } from './parameter-names.js';
import { isContextField } from './read-object.js';
import { ReturnTypeReader } from './read-return-type.js';
import type { MarkClass } from './reading.js';
import { isFilledByNest, serialisedGroups, streamsResponse } from './route-handler.js';
import { TypeReader } from './type-reader.js';
import { type Scope, scopeInside, written } from './written-type.js';

/** Reads a method as the class `owner` sees it, that is, with the type arguments it gave its ancestors. */
export function readSignature(
  checker: ts.TypeChecker,
  owner: ts.Type,
  method: ts.Symbol,
  markClass: MarkClass,
): StoredSignature | undefined {
  const signatures = checker.getNonNullableType(checker.getTypeOfSymbol(method)).getCallSignatures();
  const [signature] = signatures;
  const declarations = method.declarations ?? [];
  const [first] = declarations;
  if (!signature || !first) return undefined;

  const comment = methodCommentOf(first);
  const scope = scopeInside(checker, owner);
  const reader = new TypeReader(checker, markClass);
  const implementation = declarations.findLast(ts.isMethodDeclaration) ?? signature.getDeclaration();
  const names = implementation.parameters.map(({ name }) => (ts.isIdentifier(name) ? name.text : ''));
  const writtenNames = names.filter((name) => name !== 'this');
  const results = new ReturnTypeReader(checker, serialisedGroups(checker, owner, first));
  const returnType = results.readRoot(signatures.map((it) => it.getReturnType()));
  if (signatures.length > 1) {
    const problem = 'the method is overloaded, and a tool has one signature. Take a union, or write a tool for each.';
    return {
      summary: comment.summary,
      parameters: [{ name: writtenNames[0] || 'args', problem }],
      returnType,
      written: writtenNames,
    };
  }

  const slots = signature.parameters.flatMap((parameter) => slotsOf(checker, parameter));
  const shown = slots.filter(({ type }) => !isContext(checker, type));
  const shownNames = parameterNames(shown, slots, comment);
  const parameters = slots.map((slot): ParameterSignature => {
    const name = shownNames.get(slot);
    if (name === undefined) return { name: slot.name ?? 'ctx', context: true };
    if (slot.declaration && isFilledByNest(checker, slot.declaration)) return { name, problem: 'Nest fills it.' };
    const defaulted = slot.declaration ? codeDefaults(checker, slot.declaration).map(({ path }) => [...path]) : [];
    const flags = {
      ...(slot.optional && { optional: true as const }),
      ...(slot.rest && { rest: true as const }),
      ...(defaulted.length > 0 && { defaulted }),
    };
    try {
      return { name, ...flags, schema: finish(readParameter(reader, { ...slot, name }, comment, scope)) };
    } catch (error) {
      if (error instanceof Unrepresentable) return { name, ...flags, problem: error.describe() };
      throw error;
    }
  });

  const returns = readResult(checker, signature, comment.returns, scope);
  return {
    summary: comment.summary,
    parameters,
    $defs: definitionsOf(reader),
    returns,
    // With no object in it, the exact schema says all.
    returnType: returns && !JSON.stringify([returns, returnType]).includes('"properties"') ? undefined : returnType,
    written: writtenNames,
    ...(streamsResponse(checker, first, signature) && { streams: true }),
    ...((reader.generic || results.generic) && { generic: true }),
    ...(results.openType !== undefined && { openResult: results.openType }),
    ...(results.generic && owner.isClassOrInterface() && owner.localTypeParameters && { subclassResult: true }),
  };
}

/** One argument of a call. */
export interface Slot {
  /** Absent when it is destructured. */
  name?: string;
  type: ts.Type;
  optional: boolean;
  rest: boolean;
  declaration?: ts.ParameterDeclaration;
}

/** A parameter is one slot, but `...args: Parameters<F>` is one for each of F's. */
export function slotsOf(checker: ts.TypeChecker, parameter: ts.Symbol): Slot[] {
  // The compiler makes up the parameters of a union of methods.
  const declaration = parameter.valueDeclaration as ts.ParameterDeclaration | undefined;
  const type = checker.getTypeOfSymbol(parameter);
  const rest = declaration?.dotDotDotToken !== undefined;
  const name = !declaration || ts.isIdentifier(declaration.name) ? parameter.name : undefined;
  if (
    !rest ||
    !checker.isTupleType(type) ||
    (type as ts.TupleTypeReference).target.combinedFlags & ts.ElementFlags.Variable
  ) {
    const optional = declaration?.questionToken ?? declaration?.initializer ?? membersOf(type).some(isAbsent);
    return [{ name, type, rest, optional: Boolean(optional), declaration }];
  }
  const tuple = type as ts.TupleTypeReference;
  return checker.getTypeArguments(tuple).map((item, index) => {
    const label = tuple.target.labeledElementDeclarations?.[index];
    return {
      name: label && ts.isIdentifier(label.name) ? label.name.text : `${name ?? 'arg'}${index + 1}`,
      type: item,
      rest: false,
      optional: membersOf(item).some(isAbsent),
      declaration: label && ts.isParameter(label) ? label : undefined,
    };
  });
}

function isContext(checker: ts.TypeChecker, type: ts.Type): boolean {
  const present = checker.getNonNullableType(type);
  return (checker.getBaseConstraintOfType(present) ?? present).getProperties().some(isContextField);
}

export function readParameter(
  reader: TypeReader,
  { name, type, declaration }: Slot & { name: string },
  comment: MethodComment,
  scope: Scope,
): TypeSchema {
  const { checker } = reader;
  if (declaration && !declaration.type && (type.flags & ts.TypeFlags.Any || !declaration.initializer)) {
    throw new Unrepresentable('it has no type. Give it one, or `unknown` to accept any JSON.');
  }
  const defaults = declaration ? codeDefaults(checker, declaration) : [];
  const withDefaults = (given: TypeSchema) =>
    defaults.reduce(
      (it, { path, value }) => atField(it, path.map(String), (field) => withCodeDefault(field, value)),
      given,
    );
  let schema = withDefaults(reader.readRoot(type, written(declaration?.type, scope)));
  for (const key of destructuredKeys({ declaration })) {
    schema = atField(schema, [key], (field) => annotate(field, comment.parameters.get(key)));
  }
  for (const [path, section] of comment.parameters) {
    const [root, ...fields] = path.split('.');
    if (root === name) schema = atField(schema, fields, (field) => annotate(field, section));
  }
  return withDefaults(annotate(schema, declaration && commentOf(declaration)));
}

function atField(schema: TypeSchema, [key, ...rest]: string[], change: (field: TypeSchema) => TypeSchema): TypeSchema {
  if (key === undefined) return change(schema);
  const field = schema.properties?.[key];
  return field ? { ...schema, properties: { ...schema.properties, [key]: atField(field, rest, change) } } : schema;
}

function readResult(checker: ts.TypeChecker, signature: ts.Signature, comment: Comment | undefined, scope: Scope) {
  const type = checker.getAwaitedType(signature.getReturnType());
  if (!type || membersOf(type).some(isAbsent) || type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown))
    return undefined;
  let node = signature.getDeclaration().type;
  if (node && ts.isTypeReferenceNode(node) && node.typeName.getText() === 'Promise') node = node.typeArguments?.[0];
  const reader = new TypeReader(checker);
  try {
    const schema = finish(annotate(reader.readRoot(type, written(node, scope)), comment));
    const $defs = definitionsOf(reader);
    return reader.generic ? undefined : { ...schema, ...($defs && { $defs }) };
  } catch (error) {
    if (error instanceof Unrepresentable) return undefined;
    throw error;
  }
}

export function definitionsOf({ $defs }: TypeReader): Record<string, TypeSchema> | undefined {
  return Object.keys($defs).length > 0 ? mapValues($defs, finish) : undefined;
}

/** Appends what an enum's values mean to its description, now that no comment can replace it, and leaves each `$ref` bare. */
export function finish({ $legend, ...schema }: TypeSchema): TypeSchema {
  if (typeof $legend === 'string')
    schema.description = schema.description ? `${schema.description} (${$legend})` : $legend;
  const { $ref, ...beside } = schema;
  return $ref === undefined ? mapSubschemas(schema, finish) : unionOf([{ $ref }], beside);
}
