import { isRecord } from '../core/json.js';
import { classOf, isAbsent, membersOf, symbolAt, ts } from './compiler.js';
import { decoratorsOf, transformerDecorator } from './decorators.js';
import { defaultValue } from './default-value.js';

export interface LeavingField {
  /** The members of its type. */
  types: ts.Type[];
  isRequired: boolean;
}

interface Use {
  options: Record<string, unknown>;
  call: ts.CallExpression;
}

/** The uses of one of class-transformer's decorators on a node that apply on the way out. */
function usesOf(checker: ts.TypeChecker, node: ts.Node | undefined, name: string): Use[] {
  if (!node || !transformerDecorator(checker, node)) return [];
  return decoratorsOf(node).flatMap(({ expression: call }) => {
    if (!ts.isCallExpression(call) || symbolAt(checker, call.expression)?.name !== name) return [];
    const given = defaultValue(checker, call.arguments.at(-1));
    const options = isRecord(given) ? given : {};
    return options.toClassOnly && !options.toPlainOnly ? [] : [{ options, call }];
  });
}

/**
 * The fields that a type names, by their keys in JSON: the public ones, as class-transformer renames and hides them.
 *
 * @param groups Those that the result is serialised for.
 */
export function leavingFields(checker: ts.TypeChecker, type: ts.Type, groups: unknown[]): Map<string, LeavingField> {
  const Class = classOf(type);
  const onlyExposed = usesOf(checker, Class, 'Exclude').length > 0 && usesOf(checker, Class, 'Expose').length === 0;
  const fields = new Map<string, LeavingField>();
  // Sorted, since the order of a mapped type's keys depends on what else the compiler has read.
  for (const property of checker.getPropertiesOfType(type).toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    if (/^__[@#]/.test(property.escapedName as string) || property.name === '__proto__') continue;
    const declaration = property.declarations?.find((it) => decoratorsOf(it).length > 0) ?? property.declarations?.[0];
    const [exposed] = usesOf(checker, declaration, 'Expose');
    const isPrivate =
      declaration && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    if (!exposed && (onlyExposed || isPrivate)) continue;
    const audience = exposed?.options.groups;
    if (audience !== undefined && ![audience].flat().some((group) => groups.includes(group))) continue;
    if (usesOf(checker, declaration, 'Exclude').length > 0) continue;

    const resultsOf = (callable: ts.Type) => callable.getCallSignatures().map((it) => it.getReturnType());
    const declared = membersOf(checker.getTypeOfSymbol(property));
    // An exposed method gives its result, and any other function is no data.
    const own = declared.flatMap((member) =>
      resultsOf(member).length === 0 ? [member] : exposed ? resultsOf(member) : [],
    );
    const transformed = usesOf(checker, declaration, 'Transform').flatMap(({ call }) =>
      call.arguments.slice(0, 1).flatMap((transform) => resultsOf(checker.getTypeAtLocation(transform))),
    );
    const types = [...own, ...transformed]
      .flatMap(membersOf)
      .filter((it) => !isAbsent(it) && !(it.flags & ts.TypeFlags.Never));
    if (types.length === 0) continue;

    const newName = exposed?.options.name;
    const mayBeAbsent =
      property.flags & (ts.SymbolFlags.Optional | ts.SymbolFlags.Accessor) ||
      declared.some((it) => isAbsent(it) || it.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown));
    // A row that only stands in for the class keeps the property's own name.
    if (typeof newName === 'string') fields.set(newName, { types, isRequired: false });
    fields.set(property.name, { types, isRequired: !mayBeAbsent && !exposed });
  }
  return fields;
}
