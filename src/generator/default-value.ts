import type { Json } from '../core/json.js';
import { symbolAt, ts } from './compiler.js';

const ARITHMETIC: Partial<Record<ts.SyntaxKind, (a: number, b: number) => number>> = {
  [ts.SyntaxKind.PlusToken]: (a, b) => a + b,
  [ts.SyntaxKind.MinusToken]: (a, b) => a - b,
  [ts.SyntaxKind.AsteriskToken]: (a, b) => a * b,
  [ts.SyntaxKind.SlashToken]: (a, b) => a / b,
  [ts.SyntaxKind.AsteriskAsteriskToken]: (a, b) => a ** b,
};

/** The value of an initialiser, where the source alone tells it. No code is run. */
export function defaultValue(checker: ts.TypeChecker, node: ts.Expression | undefined, depth = 0): Json | undefined {
  if (!node || depth > 32) return undefined;
  const valueOf = (inner: ts.Expression | undefined) => defaultValue(checker, inner, depth + 1);

  if (ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node)) {
    return valueOf(node.expression);
  }
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map(valueOf);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (ts.isObjectLiteralExpression(node)) {
    const entries: [string, Json][] = [];
    for (const property of node.properties) {
      if (!ts.isPropertyAssignment(property) || ts.isComputedPropertyName(property.name)) return undefined;
      const value = valueOf(property.initializer);
      if (value === undefined) return undefined;
      entries.push([property.name.text, value]);
    }
    return Object.fromEntries(entries);
  }
  if (ts.isBinaryExpression(node)) {
    const [a, b] = [valueOf(node.left), valueOf(node.right)];
    const value = typeof a === 'number' && typeof b === 'number' ? ARITHMETIC[node.operatorToken.kind]?.(a, b) : NaN;
    return Number.isFinite(value) ? value : undefined;
  }
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;

  const declaration = ts.isIdentifier(node) ? symbolAt(checker, node)?.valueDeclaration : undefined;
  if (declaration && ts.isVariableDeclaration(declaration) && declaration.initializer) {
    return declaration.parent.flags & ts.NodeFlags.Const ? valueOf(declaration.initializer) : undefined;
  }
  return literalValue(checker, checker.getTypeAtLocation(node));
}

export function literalValue(checker: ts.TypeChecker, type: ts.Type): string | number | boolean | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return type.flags & ts.TypeFlags.BooleanLiteral ? checker.typeToString(type) === 'true' : undefined;
}
