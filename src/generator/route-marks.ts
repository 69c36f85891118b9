import type { RouteMarks } from '../core/tool.js';
import { contains, symbolAt, ts } from './compiler.js';
import { decoratorsOf, toolDecorator } from './decorators.js';
import { defaultValue } from './default-value.js';

const isFromNest = (symbol: ts.Symbol | undefined): boolean =>
  symbol?.valueDeclaration?.getSourceFile().fileName.includes('/node_modules/@nestjs/') ?? false;

const calleeOf = (checker: ts.TypeChecker, node: ts.Expression): ts.Symbol | undefined =>
  symbolAt(checker, ts.isCallExpression(node) ? node.expression : node);

const branches = (node: ts.Node): boolean => ts.isIfStatement(node) || ts.isConditionalExpression(node);

/** The calls into Nest that a decorator is sure to make, itself or through the project's own wrappers. */
function nestCalls(checker: ts.TypeChecker, node: ts.Node, seen = new Set<ts.Node>()): ts.CallExpression[] {
  const calls: ts.CallExpression[] = [];
  const visit = (inner: ts.Node): void => {
    const callee =
      ts.isCallExpression(inner) || ts.isDecorator(inner) ? calleeOf(checker, inner.expression) : undefined;
    const wrapper = callee?.valueDeclaration;
    if (ts.isCallExpression(inner) && isFromNest(callee)) calls.push(inner);
    else if (
      wrapper &&
      !seen.has(wrapper) &&
      !wrapper.getSourceFile().isDeclarationFile &&
      !contains(wrapper, branches)
    )
      calls.push(...nestCalls(checker, wrapper, seen.add(wrapper)));
    ts.forEachChild(inner, visit);
  };
  visit(node);
  return calls;
}

/**
 * Nest keeps guards and roles on the method's function, so a decorator above them that replaces it drops them. Where a
 * decorator could, this says what the running method must still have.
 */
export function routeMarks(checker: ts.TypeChecker, members: ts.ClassElement[]): RouteMarks | undefined {
  const mayReplace = (member: ts.ClassElement, decorator: ts.Decorator) =>
    decorator !== toolDecorator(checker, member) && !isFromNest(calleeOf(checker, decorator.expression));
  if (
    !members.some((member) =>
      decoratorsOf(member)
        .slice(0, -1)
        .some((it) => mayReplace(member, it)),
    )
  )
    return undefined;

  const calls = members.flatMap(decoratorsOf).flatMap((decorator) => nestCalls(checker, decorator));
  const argumentsOf = (name: string) =>
    calls.flatMap((call) => (calleeOf(checker, call)?.name === name ? [call.arguments] : []));
  const named = argumentsOf('UseGuards')
    .flat()
    .filter((guard) => !ts.isSpreadElement(guard));
  const guards = new Set(named.map((guard) => symbolAt(checker, guard) ?? guard.getText())).size;
  const given = argumentsOf('SetMetadata').map(([key]) => defaultValue(checker, key));
  const keys = [...new Set(given.filter((key) => typeof key === 'string'))];
  return guards + keys.length > 0 ? { guards, keys } : undefined;
}
