import { mapSubschemas } from '../core/map-subschemas.js';
import type { TypeSchema } from '../schema/signature.js';
import type { ClassMarker, StoredSignature } from '../schema/stored-signature.js';
import { contains, ts } from './compiler.js';
import {
  decoratorsOf,
  routeDecorator,
  toolDecorator,
  toolsetDecorator,
  transformerDecorator,
  validatorDecorator,
} from './decorators.js';
import { type ToolMethod, type Toolset, ancestorsOf, instanceTypeOf } from './toolsets.js';

/** The types that some decorators' calls give an option. */
export function optionTypes(checker: ts.TypeChecker, decorators: (ts.Node | undefined)[], name: string): ts.Type[] {
  const found: ts.Type[] = [];
  const collect = (node: ts.Node) => {
    for (const argument of ts.isCallExpression(node) ? node.arguments : []) {
      const option = checker.getNonNullableType(checker.getTypeAtLocation(argument)).getProperty(name);
      if (option) found.push(checker.getNonNullableType(checker.getTypeOfSymbol(option)));
    }
    return false;
  };
  for (const decorator of decorators) if (decorator) contains(decorator, collect);
  return found;
}

/** Whether a class's field is shown whatever its decorators turn out to do. */
function isSurelyShown(checker: ts.TypeChecker, owner: ts.ClassLikeDeclaration, name: string): boolean {
  const type = instanceTypeOf(checker, owner);
  const classes = [owner, ...ancestorsOf(checker, owner)];
  const members = [
    ...classes.flatMap(({ members }) => [...members]),
    ...type.getProperties().flatMap(({ declarations = [] }) => declarations),
  ];
  const own = members.filter((it) => ts.getNameOfDeclaration(it)?.getText() === name);
  const mayDiffer =
    [...classes, ...own].some((it) => transformerDecorator(checker, it) ?? it.getSourceFile().isDeclarationFile) ||
    own.flatMap(decoratorsOf).some((it) => it.getText().startsWith('@IsEmpty'));
  const isValidated = (it: ts.Node) => validatorDecorator(checker, it);
  return !mayDiffer && (own.some(isValidated) || !members.some(isValidated));
}

/** The parameters of a tool that extraction is sure to refuse, each with the cause and the remedy. */
export function refusedParameters(
  checker: ts.TypeChecker,
  { declaration, ancestors }: Toolset,
  { marked }: ToolMethod,
  { parameters, $defs = {} }: StoredSignature,
  classes: Map<number | string, ts.ClassLikeDeclaration>,
): [name: string, problem: string][] {
  const own = marked.map((member) => toolDecorator(checker, member));
  const shared = [declaration, ...ancestors].map((it) => toolsetDecorator(checker, it));
  const injects = optionTypes(checker, [...own, ...shared], 'inject');
  // A wrapper of the project's own may give any option.
  const isWrapped = [...own, ...shared].some((it) => it && !/^@(\w+\.)?tool(set)?\(/.test(it.getText()));
  if (marked.length === 0 || isWrapped || optionTypes(checker, own, 'schema').length > 0) return [];
  const isInjected = (name: string) => injects.some((it) => it.getProperty(name) ?? it.getStringIndexType());

  const seen = new Set<string>();
  const problemsIn = (node: TypeSchema, path: string[]): string[] => {
    // Emitted metadata can stand in for a Set or a Map.
    if (node.problem)
      return /the type (Readonly)?(Set|Map)</.test(node.problem) ? [] : [`in \`${path.join('.')}\`, ${node.problem}`];
    const name = node.$ref?.slice('#/$defs/'.length);
    if (name !== undefined) return seen.has(name) ? [] : (seen.add(name), problemsIn($defs[name] ?? {}, path));
    const owner = classes.get((node.instanceOf as ClassMarker | undefined)?.$class ?? '');
    const found: string[] = [];
    mapSubschemas(node, (child, [keyword, key]) => {
      const field = keyword === 'properties' ? String(key) : undefined;
      const isFilled = field && path.length === 0 && isInjected(field);
      const isShown = !isFilled && (!field || !owner || isSurelyShown(checker, owner, field));
      if (isShown) found.push(...problemsIn(child, field ? [...path, field] : path));
      return child;
    });
    return found;
  };

  // A route's pipes may make a parameter of any type, so only the application's boot can judge it.
  const isRoute = marked.some((member) => routeDecorator(checker, member));
  const hasProblems = JSON.stringify([parameters, $defs]).includes('"problem"');
  return (isRoute || !hasProblems ? [] : parameters).flatMap(({ name, schema = {}, problem }): [string, string][] => {
    const first = isInjected(name) ? undefined : (problem ?? problemsIn(schema, [])[0]);
    return first === undefined ? [] : [[name, first]];
  });
}
