import { ts } from './compiler.js';

/** Whether a class declares again a field that its base class has as optional. */
export function isOptionalInBase(checker: ts.TypeChecker, { name, valueDeclaration }: ts.Symbol): boolean {
  const owner = valueDeclaration?.parent;
  const bases = owner && ts.isClassDeclaration(owner) ? checker.getTypeAtLocation(owner).getBaseTypes() : undefined;
  return bases?.some((base) => (base.getProperty(name)?.flags ?? 0) & ts.SymbolFlags.Optional) ?? false;
}
