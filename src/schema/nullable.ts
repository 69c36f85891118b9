import type { JsonSchema } from '../core/json.js';
import { distinct, resolveRef, unionOf, valuesOf } from './subschemas.js';

export function acceptsNull(node: JsonSchema, root: JsonSchema, followed: readonly string[] = []): boolean {
  if (node.$ref !== undefined) {
    const target = followed.includes(node.$ref) ? undefined : resolveRef(node.$ref, root);
    return target !== undefined && acceptsNull(target, root, [...followed, node.$ref]);
  }
  return (
    [node.type ?? 'null'].flat().includes('null') &&
    (valuesOf(node)?.includes(null) ?? true) &&
    (node.anyOf?.some((branch) => acceptsNull(branch, root, followed)) ?? true) &&
    (node.oneOf?.some((branch) => acceptsNull(branch, root, followed)) ?? true) &&
    (node.allOf?.every((part) => acceptsNull(part, root, followed)) ?? true)
  );
}

export function orNull(node: JsonSchema): JsonSchema {
  if (node.anyOf) return { ...node, anyOf: [...node.anyOf, { type: 'null' }] };
  if (node.type === undefined) return { anyOf: [node, { type: 'null' }] };
  const { const: _fixed, ...others } = node;
  const values = valuesOf(node);
  return { ...others, type: distinct([node.type, 'null' as const].flat()), ...(values && { enum: [...values, null] }) };
}

export function withoutNull(node: JsonSchema): JsonSchema {
  const { anyOf, ...others } = node;
  if (anyOf) return unionOf(anyOf.filter(({ type }) => type !== 'null').map(withoutNull), others);
  const [type, ...more] = [node.type ?? []].flat().filter((name) => name !== 'null');
  return {
    ...node,
    ...(type && { type: more.length > 0 ? [type, ...more] : type }),
    ...(node.enum && { enum: node.enum.filter((value) => value !== null) }),
  };
}
