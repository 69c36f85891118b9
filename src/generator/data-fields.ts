import { isQuery, isWithheld } from './class-parts.js';
import { mappedTypeOf } from './code-defaults.js';
import { isAbsent, membersOf, ts } from './compiler.js';
import { isHidden } from './runtime-only.js';
import { type Written, writtenOrder } from './written-type.js';

/** The properties that hold data, in an order that does not depend on what else the checker has read. */
export function fieldsOf(checker: ts.TypeChecker, type: ts.Type, shape: Written | undefined): ts.Symbol[] {
  const fields = checker.getPropertiesOfType(type).filter((property) => {
    if (isHidden(property) || (isQuery(type) && isWithheld(property))) return false;
    const declaration = property.declarations?.[0];
    if (declaration && ts.isClassLike(declaration.parent)) {
      const isGetter = ts.isAccessor(declaration) && !property.declarations?.some(ts.isSetAccessor);
      if (isGetter || ts.isMethodDeclaration(declaration)) return false;
    }
    const isEmpty = (member: ts.Type) => isAbsent(member) || member.flags & ts.TypeFlags.Never;
    return !membersOf(checker.getTypeOfSymbol(property)).every(isEmpty);
  });

  // A mapped type lists its keys in the order of a union, so each run of them is put back in the order of the source.
  const mapped = fields.filter(mappedTypeOf);
  if (mapped.length < 2) return fields;
  const rank = mapped.some((field) => !field.declarations?.length) ? writtenOrder(checker, shape) : () => 0;
  const place = (field: ts.Symbol) => field.declarations?.[0];
  const fileOf = (field: ts.Symbol) => place(field)?.getSourceFile().fileName ?? '';
  const compare = (a: string, b: string) => Number(a > b) - Number(a < b);
  mapped.sort(
    (a, b) =>
      compare(fileOf(a), fileOf(b)) ||
      (place(a)?.pos ?? rank(a.name)) - (place(b)?.pos ?? rank(b.name)) ||
      compare(a.name, b.name),
  );
  let next = 0;
  return fields.map((field) => (mappedTypeOf(field) ? (mapped[next++] ?? field) : field));
}
