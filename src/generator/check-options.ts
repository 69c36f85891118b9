import { faultInOmit } from '../schema/omit.js';
import { shapeOf } from '../schema/shape.js';
import type { MethodSignature, TypeSchema } from '../schema/signature.js';
import { faultInPredicate } from '../schema/unknown-read.js';
import { ts } from './compiler.js';
import { routeDecorator, toolDecorator } from './decorators.js';
import { defaultValue } from './default-value.js';

/** The options written in a `@tool`, or nothing if some come from elsewhere. */
function optionsOf(checker: ts.TypeChecker, member: ts.ClassElement): Map<string, ts.Node> | undefined {
  const call = toolDecorator(checker, member)?.expression;
  const written = call && ts.isCallExpression(call) ? call.arguments.find(ts.isObjectLiteralExpression) : undefined;
  if (!written || written.properties.some(ts.isSpreadAssignment)) return undefined;
  return new Map(
    written.properties.map((it) => [it.name?.getText() ?? '', ts.isPropertyAssignment(it) ? it.initializer : it]),
  );
}

/** Every name that the arguments could have, whichever parameters turn out to be injected. */
function possibleArguments({ parameters }: MethodSignature): TypeSchema | undefined {
  const schemas = parameters.flatMap(({ schema }) => (schema ? [schema] : []));
  // A class's decorators can add and rename fields.
  if (schemas.some(({ type, instanceOf, $generic }) => $generic ?? (type === 'object' && instanceOf))) return undefined;
  const names = [
    ...parameters.map(({ name }) => name),
    ...schemas.flatMap(({ properties = {} }) => Object.keys(properties)),
  ];
  return {
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, {}])),
    additionalProperties: false,
  };
}

/** What extraction would refuse of a tool's options, as far as the source shows it. */
export function faultsInOptions(
  checker: ts.TypeChecker,
  member: ts.ClassElement,
  signature: MethodSignature,
): string[] {
  const options = optionsOf(checker, member);
  // A handler's arguments are named by its route, not by its parameters.
  const isRenamed = options?.has('schema') === true || routeDecorator(checker, member) !== undefined;
  const predicate = isRenamed ? undefined : options?.get('needsApproval');
  const names = predicate && ts.isFunctionLike(predicate) ? possibleArguments(signature) : undefined;
  const omit = options?.has('outputSchema')
    ? undefined
    : defaultValue(checker, options?.get('omit') as ts.Expression | undefined);
  const paths = Array.isArray(omit) ? omit.filter((path) => typeof path === 'string') : [];
  return [
    names && faultInPredicate(predicate?.getText() ?? '', shapeOf(names), []),
    ...paths.map((path) => faultInOmit(path, signature.returnType ?? signature.returns ?? {})),
  ].filter((fault) => fault !== undefined);
}
