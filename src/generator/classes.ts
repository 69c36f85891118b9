import { contains, symbolAt, ts, unaliased } from './compiler.js';
import { decoratorsOf } from './decorators.js';
import { instanceTypeOf } from './toolsets.js';

/** True for a class of bare public fields, whose instances a plain object can stand in for. */
export function isPlainClass(checker: ts.TypeChecker, declaration: ts.ClassLikeDeclaration): boolean {
  // A declaration file hides decorators and initialisers.
  if (declaration.getSourceFile().isDeclarationFile || decoratorsOf(declaration).length > 0) return false;
  const isBare = (member: ts.ClassElement) =>
    ts.isPropertyDeclaration(member) && !member.initializer && decoratorsOf(member).length === 0;
  const base = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const parent = base && symbolAt(checker, base.expression)?.valueDeclaration;
  return (
    declaration.members.every(isBare) &&
    (!base || (!!parent && ts.isClassLike(parent) && isPlainClass(checker, parent)))
  );
}

/** The name, or path through namespaces, under which a module exports a class as a value. */
export function exportPath(
  checker: ts.TypeChecker,
  module: ts.Symbol | undefined,
  declaration: ts.ClassLikeDeclaration,
): string[] | undefined {
  const { symbol } = instanceTypeOf(checker, declaration);
  const exported = module ? checker.getExportsOfModule(module) : [];
  for (const candidate of exported) {
    if (candidate.declarations?.some(ts.isTypeOnlyExportDeclaration)) continue;
    const target = unaliased(checker, candidate);
    const value = target.valueDeclaration;
    if (target === symbol || value === declaration || value === declaration.parent) return [candidate.name];
    // Prisma's namespace passes on a class that is declared elsewhere.
    const mayHold = (namespace: ts.Node) =>
      ts.findAncestor(declaration, (node) => node === namespace) ??
      (target !== module && target.exports?.get(symbol.escapedName));
    const inner = value && ts.isModuleDeclaration(value) && mayHold(value) && exportPath(checker, target, declaration);
    if (inner) return [candidate.name, ...inner];
  }
  return undefined;
}

/** True if loading a file, and the project's files it imports, declares things and keeps no state. */
export function isInert(checker: ts.TypeChecker, file: ts.SourceFile, seen = new Set<ts.SourceFile>()): boolean {
  if (file.isDeclarationFile || seen.has(file)) return true;
  seen.add(file);
  return file.statements.every((statement) => {
    if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) {
      const isTypeOnly = ts.isImportDeclaration(statement)
        ? statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword
        : statement.isTypeOnly;
      const imported =
        statement.moduleSpecifier && checker.getSymbolAtLocation(statement.moduleSpecifier)?.valueDeclaration;
      return isTypeOnly || !imported || !ts.isSourceFile(imported) || isInert(checker, imported, seen);
    }
    if (ts.isVariableStatement(statement)) {
      const { flags, declarations } = statement.declarationList;
      return (flags & ts.NodeFlags.Const) !== 0 && declarations.every(({ initializer }) => isConstant(initializer));
    }
    if (ts.isClassDeclaration(statement)) {
      const isStatic = (member: ts.ClassElement) => ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
      return !statement.members.some(
        (member) =>
          ts.isClassStaticBlockDeclaration(member) ||
          (ts.isPropertyDeclaration(member) && isStatic(member) && !isConstant(member.initializer)),
      );
    }
    return [ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration, ts.isFunctionDeclaration].some(
      (is) => is(statement),
    );
  });
}

function isConstant(node: ts.Expression | undefined): boolean {
  if (!node) return false;
  if (ts.isLiteralExpression(node) || ts.isArrowFunction(node)) return true;
  const runsCode = (inner: ts.Node) => ts.isCallLikeExpression(inner) || ts.isAwaitExpression(inner);
  return ts.isAsExpression(node) && ts.isConstTypeReference(node.type) && !contains(node, runsCode);
}
