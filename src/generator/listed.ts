import { symbolAt, ts } from './compiler.js';

export const LISTER = 'routeTools';

export type Listed = Map<ts.Node, ts.CallExpression[]>;

export const instanceMadeBy = (checker: ts.TypeChecker, constructor: ts.Expression): ts.Type | undefined =>
  checker.getTypeAtLocation(constructor).getConstructSignatures()[0]?.getReturnType();

/** The methods that calls of `routeTools(Controller, { … })` name, each with those calls. */
export function listedMethods(checker: ts.TypeChecker, files: readonly ts.SourceFile[]): Listed {
  const listed: Listed = new Map();
  const note = (call: ts.CallExpression, [controller, choice]: readonly ts.Expression[]) => {
    const instance = controller && instanceMadeBy(checker, controller);
    if (!instance || !choice) return;
    for (const { name } of checker.getTypeAtLocation(choice).getProperties()) {
      for (const member of checker.getPropertyOfType(instance, name)?.declarations ?? []) {
        listed.set(member, [...(listed.get(member) ?? []), call]);
      }
    }
  };
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node) && symbolAt(checker, node.expression)?.name === LISTER) note(node, node.arguments);
    ts.forEachChild(node, visit);
  };
  for (const file of files) if (file.text.includes(LISTER)) visit(file);
  return listed;
}
