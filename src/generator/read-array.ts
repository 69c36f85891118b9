import type { OpenSchema } from '../schema/stored-signature.js';
import { classOf, isAbsent, ts } from './compiler.js';
import type { Reading } from './reading.js';
import { type Written, written } from './written-type.js';

/** An array, or an interface that extends one and needs nothing more. */
export function isList(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (checker.isArrayType(type)) return true;
  const isInherent = ({ flags, declarations = [] }: ts.Symbol) =>
    flags & ts.SymbolFlags.Optional || declarations.some((it) => it.getSourceFile().hasNoDefaultLib);
  return checker.isArrayLikeType(type) && !classOf(type) && type.getProperties().every(isInherent);
}

export function readArray(reader: Reading, type: ts.Type, shape: Written | undefined): OpenSchema {
  const item = type.getNumberIndexType();
  if (!item || item.flags & ts.TypeFlags.Never) return { type: 'array', maxItems: 0 };
  return { type: 'array', items: readItem(reader, item, itemOf(shape)) };
}

function itemOf(shape: Written | undefined): Written | undefined {
  if (!shape) return undefined;
  const { node, scope } = shape;
  if (ts.isArrayTypeNode(node)) return { node: node.elementType, scope };
  const isArray = ts.isTypeReferenceNode(node) && /^(Readonly)?Array$/.test(node.typeName.getText());
  return isArray ? written(node.typeArguments?.[0], scope) : undefined;
}

function readItem(reader: Reading, type: ts.Type, spelling: Written | undefined): OpenSchema {
  if (!reader.markClass && type.isUnion() && type.types.some(isAbsent)) reader.refuse(type, 'It is written as null.');
  return reader.read(type, spelling);
}

export function readTuple(reader: Reading, type: ts.TupleTypeReference, shape: Written | undefined): OpenSchema {
  const { elementFlags, fixedLength, minLength, labeledElementDeclarations: labels } = type.target;
  if (elementFlags.length > fixedLength + 1)
    reader.refuse(type, 'Move the rest element to the end, or take an object.');
  const nodes = shape && ts.isTupleTypeNode(shape.node) ? shape.node.elements : undefined;
  const types = reader.checker.getTypeArguments(type).slice(0, elementFlags.length);
  const items = types.map((item, index) => {
    const spelling = shape && nodes?.length === types.length ? written(nodes[index], shape.scope) : undefined;
    const schema = readItem(reader, item, index < fixedLength ? spelling : undefined);
    const label = labels?.[index]?.name.getText();
    return label ? { description: label, ...schema } : schema;
  });
  const rest = items[fixedLength];
  return {
    type: 'array',
    ...(fixedLength > 0 && { prefixItems: items.slice(0, fixedLength) }),
    items: rest ?? false,
    ...(minLength > 0 && { minItems: minLength }),
    ...(!rest && { maxItems: fixedLength }),
  };
}
