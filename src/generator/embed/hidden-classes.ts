import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { ts } from '../compiler.js';

/**
 * The classes that a module keeps to itself, though another file's tool may be given one through the module's types.
 * Each gets an extra export. It goes by the module's text alone, so that it holds in a cache whoever comes to use it.
 */
export function hiddenClasses(file: ts.SourceFile): Map<ts.ClassLikeDeclaration, { local: string; exported: string }> {
  const isExportAssignment = (it: ts.Statement) => ts.isExportAssignment(it) && it.isExportEquals;
  if (file.isDeclarationFile || !ts.isExternalModule(file) || file.statements.some(isExportAssignment))
    return new Map();
  const kept = file.statements
    .filter(ts.isClassDeclaration)
    .filter((it) => !(ts.getCombinedModifierFlags(it) & (ts.ModifierFlags.Export | ts.ModifierFlags.Ambient)));
  const shown = kept.length > 0 ? namesInTypes(file) : new Set<string>();
  return new Map(
    kept.flatMap((declaration) => {
      const local = declaration.name?.text ?? '';
      // A file that passes on all of two others must not get one name twice.
      const hash = createHash('sha256')
        .update(basename(file.fileName) + declaration.getText())
        .digest('hex')
        .slice(0, 8);
      return shown.has(local) ? [[declaration, { local, exported: `__toolwright_${local}_${hash}` }]] : [];
    }),
  );
}

/** The names that the module's exported types can lead to. */
function namesInTypes({ statements }: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) names.add(node.text);
    else if (!ts.isBlock(node) && !ts.isDecorator(node)) ts.forEachChild(node, visit);
  };
  const isExported = (it: ts.Statement) =>
    ts.isExportDeclaration(it) ||
    ts.isExportAssignment(it) ||
    (ts.canHaveModifiers(it) && ts.getModifiers(it)?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword));
  const types = statements.filter(
    (it) => ts.isClassDeclaration(it) || ts.isInterfaceDeclaration(it) || ts.isTypeAliasDeclaration(it),
  );
  statements
    .filter((it) => isExported(it) && !ts.isVariableStatement(it) && !ts.isFunctionDeclaration(it))
    .forEach(visit);
  for (const name of names) types.filter((it) => it.name?.text === name).forEach(visit);
  return names;
}
