import { commentOf } from './comments.js';
import { Unrepresentable, contains, isUnresolved, membersOf, symbolAt, ts } from './compiler.js';
import type { Comment } from './keywords.js';

/**
 * A type as its source spells it. The checker forgets what only the spelling has: the order of a union, and the
 * comment on an alias such as `type Age = number`.
 */
export interface Written {
  node: ts.TypeNode;
  scope: Scope;
}

/** What was written for each type parameter in force. */
export type Scope = ReadonlyMap<ts.Symbol, Written>;

export const NO_SCOPE: Scope = new Map();

export function written(node: ts.TypeNode | undefined, scope: Scope): Written | undefined {
  return node && { node, scope };
}

/** Follows parentheses, aliases and type parameters to the node that gives the type its shape. */
export function unwrap(checker: ts.TypeChecker, start: Written): Written & { comments: Comment[] } {
  const comments: Comment[] = [];
  const seen = new Set<ts.Node>();
  let { node, scope } = start;
  for (;;) {
    refuseUnresolved(checker, node);
    const symbol = ts.isTypeReferenceNode(node) ? symbolAt(checker, node.typeName) : undefined;
    const argument = symbol && scope.get(symbol);
    const alias = symbol?.declarations?.find(ts.isTypeAliasDeclaration);
    const field = fieldNamedBy(checker, node);
    const inner = transparentlyInside(node);
    if (argument) {
      ({ node, scope } = argument);
    } else if (inner) {
      node = inner;
    } else if (field?.type && !seen.has(field)) {
      seen.add(field);
      comments.unshift(commentOf(field));
      node = field.type;
    } else if (alias && !seen.has(alias)) {
      seen.add(alias);
      // The comment on a library's `DeepPartial<T>` speaks of TypeScript, not of the value.
      const isUtility = alias.getSourceFile().isDeclarationFile && alias.typeParameters !== undefined;
      if (!alias.getSourceFile().hasNoDefaultLib && !isUtility) comments.unshift(commentOf(alias));
      if (/^[iI]nteger$/.test(alias.name.text)) comments.unshift({ tags: [['integer', '']] });
      scope = bind(checker, alias.typeParameters, node, scope);
      node = alias.type;
    } else {
      return { node, scope, comments };
    }
  }
}

/** The field that `User['email']` names. */
function fieldNamedBy(
  checker: ts.TypeChecker,
  node: ts.TypeNode,
): ts.PropertySignature | ts.PropertyDeclaration | undefined {
  if (!ts.isIndexedAccessTypeNode(node)) return undefined;
  const key = checker.getTypeFromTypeNode(node.indexType);
  const owner = checker.getTypeFromTypeNode(node.objectType);
  const field = key.isStringLiteral() ? owner.getProperty(key.value)?.valueDeclaration : undefined;
  return field && (ts.isPropertySignature(field) || ts.isPropertyDeclaration(field)) ? field : undefined;
}

function transparentlyInside(node: ts.TypeNode): ts.TypeNode | undefined {
  if (ts.isParenthesizedTypeNode(node) || ts.isNamedTupleMember(node) || ts.isOptionalTypeNode(node)) return node.type;
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.ReadonlyKeyword) return node.type;
  if (ts.isTypeReferenceNode(node) && /^(NonNullable|Readonly)$/.test(node.typeName.getText()))
    return node.typeArguments?.[0];
  if (!ts.isUnionTypeNode(node)) return undefined;
  const present = node.types.filter((member) => member.kind !== ts.SyntaxKind.UndefinedKeyword);
  return present.length === 1 ? present[0] : undefined;
}

/** `Partial<Missing>` and `interface A extends Missing` have a shape, but not the one that was meant. */
function refuseUnresolved(checker: ts.TypeChecker, node: ts.Node): void {
  if (ts.isTypeLiteralNode(node)) return;
  contains(node, (inner) => {
    const isName = ts.isTypeReferenceNode(inner) || ts.isImportTypeNode(inner) || ts.isTypeQueryNode(inner);
    if (isName && !ts.isConstTypeReference(inner) && isUnresolved(checker.getTypeFromTypeNode(inner)))
      throw notFound(inner.getText());
    return false;
  });
}

export function notFound(name: string): Unrepresentable {
  return new Unrepresentable(`the type ${name} cannot be found. Fix its import, or install the package that has it.`);
}

function bind(
  checker: ts.TypeChecker,
  parameters: readonly ts.TypeParameterDeclaration[] | undefined,
  reference: ts.NodeWithTypeArguments,
  scope: Scope,
): Scope {
  if (!parameters) return scope;
  const bound = new Map(scope);
  parameters.forEach((parameter, index) => {
    const symbol = checker.getSymbolAtLocation(parameter.name);
    const node = reference.typeArguments?.[index] ?? parameter.default;
    if (symbol && node) bound.set(symbol, { node, scope });
  });
  return bound;
}

/** The scope inside a class or interface: its own type arguments, and those it gives its ancestors. */
export function scopeInside(checker: ts.TypeChecker, type: ts.Type, reference?: Written): Scope {
  let scope = reference?.scope ?? NO_SCOPE;
  const seen = new Set<ts.Node>();
  const enter = (symbol: ts.Symbol | undefined, node?: ts.NodeWithTypeArguments) => {
    for (const declaration of symbol?.declarations ?? []) {
      if (seen.has(declaration) || !(ts.isClassLike(declaration) || ts.isInterfaceDeclaration(declaration))) continue;
      seen.add(declaration);
      if (node) scope = bind(checker, declaration.typeParameters, node, scope);
      const clause = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
      for (const base of clause?.types ?? []) {
        const baseType = checker.getTypeAtLocation(base);
        if (isUnresolved(baseType) && reference) throw notFound(base.getText());
        enter(baseType.getSymbol(), base);
      }
    }
  };
  enter(type.getSymbol(), reference && ts.isTypeReferenceNode(reference.node) ? reference.node : undefined);
  return scope;
}

/** The members of a written union, through nested unions and aliases of unions. */
export function writtenMembers(checker: ts.TypeChecker, union: Written): Written[] {
  const { node, scope } = unwrap(checker, union);
  if (!ts.isUnionTypeNode(node)) return [union];
  const members = node.types.map((member) => ({ node: member, scope }));
  return members.flatMap((member) => (isNamedUnion(checker, member) ? [member] : writtenMembers(checker, member)));
}

/** True for an alias of a union that has a comment or holds objects, and so is more than a list of its members. */
export function isNamedUnion(checker: ts.TypeChecker, spelling: Written): boolean {
  const type = checker.getTypeFromTypeNode(spelling.node);
  if (!type.isUnion() || !ts.isTypeReferenceNode(spelling.node) || spelling.node.typeArguments) return false;
  const hasComment = unwrap(checker, spelling).comments.some(({ text, tags }) => text ?? tags.length > 0);
  return hasComment || type.types.some((member) => member.flags & ts.TypeFlags.Object);
}

/**
 * Ranks literal values by where the source first mentions them, through aliases, enums, `keyof` and `as const` lists.
 * The checker's own order depends on what else it has read, so it would differ from one run to the next.
 */
export function writtenOrder(checker: ts.TypeChecker, start: Written | undefined): (value: unknown) => number {
  const ranks = new Map<unknown, number>();
  const seen = new Set<ts.Node>();
  const mention = (value: unknown) => ranks.has(value) || ranks.set(value, ranks.size);
  const visit = (node: ts.Node, scope: Scope): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (ts.isStringLiteralLike(node)) {
      mention(node.text);
    } else if (ts.isNumericLiteral(node)) {
      mention(Number(node.text) * (ts.isPrefixUnaryExpression(node.parent) ? -1 : 1));
    } else if (ts.isEnumMember(node)) {
      mention(checker.getConstantValue(node));
      visit(node.name, scope);
    } else if (ts.isIdentifier(node) && (node.parent as ts.NamedDeclaration).name === node) {
      mention(node.text);
    } else if (ts.isIdentifier(node)) {
      const symbol = symbolAt(checker, node);
      const argument = symbol && scope.get(symbol);
      if (argument) visit(argument.node, argument.scope);
      for (const declaration of symbol?.declarations ?? []) {
        if (!declaration.getSourceFile().hasNoDefaultLib && !ts.isSourceFile(declaration)) visit(declaration, scope);
      }
    } else if (!ts.isBlock(node) && !ts.isDecorator(node)) {
      ts.forEachChild(node, (child) => visit(child, scope));
    }
  };
  if (start) visit(start.node, start.scope);
  return (value) => ranks.get(value) ?? ranks.size;
}

/** The types that a written member stands for. */
export function typesOf(checker: ts.TypeChecker, member: Written): ts.Type[] {
  let { node, scope } = member;
  for (;;) {
    const symbol = ts.isTypeReferenceNode(node) ? symbolAt(checker, node.typeName) : undefined;
    const argument = symbol && scope.get(symbol);
    if (!argument) return membersOf(checker.getTypeFromTypeNode(node));
    ({ node, scope } = argument);
  }
}
