import { dependsOnParameter, membersOf, ts } from './compiler.js';

const { TypeFlags } = ts;

/** The type that says which fields an open type has, whatever its arguments; nothing if it may have any. */
export function boundOf(checker: ts.TypeChecker, type: ts.Type): ts.Type | undefined {
  const parts = type.isIntersection() ? type.types : [];
  if (parts.some((part) => dependsOnParameter(checker, part) && !boundOf(checker, part))) return undefined;
  // A mapped type, such as `Partial<T>`, has the fields that the constraint gives it.
  const bound = type.flags & TypeFlags.Object ? type : checker.getBaseConstraintOfType(type);
  return bound && !isVague(checker, bound, new Set()) ? bound : undefined;
}

/** As `object`, `unknown[]` and `Record<string, unknown>` are. */
function isVague(checker: ts.TypeChecker, type: ts.Type, seen: Set<ts.Type>): boolean {
  if (seen.has(type)) return false;
  seen.add(type);
  return membersOf(type).some((member) => {
    if (
      member.flags &
      (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive | TypeFlags.InstantiableNonPrimitive)
    )
      return true;
    if (!(member.flags & (TypeFlags.Object | TypeFlags.Intersection))) return false;
    const indexed = checker.getIndexInfosOfType(member);
    if (indexed.length === 0) return member.getProperties().length === 0;
    return indexed.some((index) => isVague(checker, checker.getBaseConstraintOfType(index.type) ?? index.type, seen));
  });
}
