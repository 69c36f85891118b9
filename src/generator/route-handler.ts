import { classOf, membersOf, symbolAt, ts } from './compiler.js';
import { clientDecorator, decoratorsOf, routeDecorator } from './decorators.js';
import { defaultValue } from './default-value.js';

/** Such as `@Req()` or `@CurrentUser()`. No model fills it, so its type, which may be vast, is not read. */
export const isFilledByNest = (checker: ts.TypeChecker, parameter: ts.ParameterDeclaration): boolean =>
  decoratorsOf(parameter).length > 0 &&
  !clientDecorator(checker, parameter) &&
  routeDecorator(checker, parameter.parent) !== undefined;

/** Whether a method is a route's handler that answers with a stream or a file. */
export function streamsResponse(checker: ts.TypeChecker, method: ts.Declaration, signature: ts.Signature): boolean {
  const type = routeDecorator(checker, method) && checker.getAwaitedType(signature.getReturnType());
  const isStream = (member: ts.Type) => ['getStream', 'unpipe', 'pipeThrough'].some((it) => member.getProperty(it));
  return !!type && membersOf(type).some(isStream);
}

/** The groups in a handler's `@SerializeOptions`, or else in its controller's. */
export function serialisedGroups(checker: ts.TypeChecker, owner: ts.Type, method: ts.Declaration): unknown[] {
  if (!routeDecorator(checker, method)) return [];
  const call = [method, classOf(owner)]
    .flatMap((node) => (node ? decoratorsOf(node) : []))
    .map(({ expression }) => expression)
    .filter(ts.isCallExpression)
    .find(({ expression }) => symbolAt(checker, expression)?.name === 'SerializeOptions');
  const [options] = call?.arguments ?? [];
  // Read apart from its neighbours, since `type: Dto` is no constant.
  const groups = options && checker.getTypeAtLocation(options).getProperty('groups')?.valueDeclaration;
  return groups && ts.isPropertyAssignment(groups) ? [defaultValue(checker, groups.initializer) ?? []].flat() : [];
}
