import { membersOf, type ts } from './compiler.js';
import { clientDecorator, decoratorsOf, routeDecorator } from './decorators.js';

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
