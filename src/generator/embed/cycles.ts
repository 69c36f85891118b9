import { ts } from '../compiler.js';
import { importedFile } from './dependencies.js';

/** The files that a module loads once its types are erased. True for those whose values it reads while loading. */
type Loads = Map<ts.SourceFile, boolean>;

const known = new WeakMap<ts.TypeChecker, Map<ts.SourceFile, Loads>>();

function loadsOf(checker: ts.TypeChecker, file: ts.SourceFile): Loads {
  const byFile = known.get(checker) ?? new Map<ts.SourceFile, Loads>();
  const loads = byFile.get(file) ?? findLoads(checker, file);
  known.set(checker, byFile.set(file, loads));
  return loads;
}

function findLoads(checker: ts.TypeChecker, file: ts.SourceFile): Loads {
  const loads: Loads = new Map();
  const note = (specifier: ts.Node | undefined, atOnce: boolean) => {
    const target = specifier && importedFile(checker, specifier);
    if (target && !target.isDeclarationFile) loads.set(target, atOnce || loads.get(target) === true);
  };
  const visit = (node: ts.Node, atOnce: boolean): void => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) {
      if (ts.isImportDeclaration(node) ? !node.importClause : !node.isTypeOnly) note(node.moduleSpecifier, false);
    } else if (ts.isIdentifier(node)) {
      const symbol = ts.isShorthandPropertyAssignment(node.parent)
        ? checker.getShorthandAssignmentValueSymbol(node.parent)
        : checker.getSymbolAtLocation(node);
      note(ts.findAncestor(symbol?.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier, atOnce);
    } else if (ts.isPropertyAccessExpression(node)) {
      visit(node.expression, atOnce);
    } else if (!ts.isPartOfTypeNode(node) && !ts.isInterfaceDeclaration(node)) {
      const body = (node as Partial<ts.FunctionLikeDeclaration>).body;
      ts.forEachChild(node, (child) => visit(child, atOnce && !(ts.isFunctionLike(node) && child === body)));
    }
  };
  visit(file, true);
  return loads;
}

/** Whether `file` would break by importing `target`, since something would then read its values before it has run. */
export function importWouldBreak(checker: ts.TypeChecker, file: ts.SourceFile, target: ts.SourceFile): boolean {
  if (target.isDeclarationFile) return false;
  const reach = (start: ts.SourceFile) => {
    const found = new Set([start]);
    for (const it of found) if (it !== file) for (const next of loadsOf(checker, it).keys()) found.add(next);
    return found;
  };
  const loaded = reach(target);
  if (!loaded.has(file) || loadsOf(checker, file).has(target)) return false;
  loaded.delete(file);
  return [...loaded].some((it) => [...loadsOf(checker, it)].some(([next, atOnce]) => atOnce && reach(next).has(file)));
}
