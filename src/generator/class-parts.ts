import { classOf, objectFlags, ts } from './compiler.js';
import { decoratorsOf, transformerDecorator, validatorDecorator } from './decorators.js';

export const isDecorated = (checker: ts.TypeChecker, { declarations = [] }: ts.Symbol): boolean =>
  declarations.some((it) => validatorDecorator(checker, it) ?? transformerDecorator(checker, it));

/** TypeORM's `FindOptionsWhere` and its kin name an entity's fields, and make no entity for its validators to judge. */
export const isQuery = (type: ts.Type): boolean =>
  type.getSymbol()?.declarations?.[0]?.getSourceFile().fileName.includes('/typeorm/find-options/') ?? false;

/** A query on such a field would tell a caller what results keep from them. */
export const isWithheld = ({ declarations = [] }: ts.Symbol): boolean =>
  declarations.flatMap(decoratorsOf).some((it) => /^@(Exclude\(|Expose\([^]*\bgroups\b)/.test(it.getText()));

/** The class that a `Partial`, `Pick`, `Omit` or `DeepPartial` is a part of, where its decorators have to run. */
export function wholeOf(
  checker: ts.TypeChecker,
  type: ts.Type,
  fields: ts.Symbol[],
): ts.ClassLikeDeclaration | undefined {
  const decorated = objectFlags(type) & ts.ObjectFlags.Mapped ? fields.filter((it) => isDecorated(checker, it)) : [];
  if (decorated.length === 0 || isQuery(type)) return undefined;
  const owners = new Set(fields.flatMap(({ declarations }) => declarations?.[0]?.parent ?? []));
  const whole = [...owners]
    .filter(ts.isClassLike)
    .map((owner) => checker.getTypeAtLocation(owner))
    .find((owner) =>
      fields.every(({ name, declarations }) => owner.getProperty(name)?.declarations?.[0] === declarations?.[0]),
    );
  const keepsType = (field: ts.Symbol) => {
    const declared = checker.getTypeOfSymbol(whole?.getProperty(field.name) ?? field);
    return checker.isTypeAssignableTo(checker.getNonNullableType(declared), checker.getTypeOfSymbol(field));
  };
  return whole && decorated.every(keepsType) ? classOf(whole) : undefined;
}
