import { classOf, membersOf, objectFlags, ts } from './compiler.js';

const { SymbolFlags, TypeFlags } = ts;

const fileOf = (symbol: ts.Symbol | undefined) => symbol?.declarations?.[0]?.getSourceFile();

/** A mapped type keeps the declarations of the methods that it maps, but not their flags. */
export const isMethod = ({ declarations = [] }: ts.Symbol): boolean =>
  declarations.some((it) => ts.isMethodSignature(it) || ts.isMethodDeclaration(it));

export const isHidden = ({ escapedName, declarations: [first] = [] }: ts.Symbol): boolean =>
  /^__[@#]/.test(escapedName as string) ||
  (!!first && (ts.getCombinedModifierFlags(first) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0);

/** A library or a generator declared it, so the application cannot change it. */
export function isForeign(symbol: ts.Symbol | undefined): boolean {
  const file = fileOf(symbol);
  if (!file || file.hasNoDefaultLib) return false;
  return file.isDeclarationFile || /^\s*\/[/*].*generated.*do not edit/i.test(file.text.slice(0, 200));
}

const isLibraryMapping = (type: ts.Type) =>
  (objectFlags(type) & ts.ObjectFlags.Mapped) !== 0 && isForeign(type.getSymbol());

export function isPlatformClass(type: ts.Type): boolean {
  const file = fileOf(type.getSymbol());
  const isPlatform =
    file && (file.hasNoDefaultLib || /\/node_modules\/(@types\/node|undici-types)\//.test(file.fileName));
  return !!isPlatform && type.getProperties().some(({ flags }) => flags & SymbolFlags.Method);
}

export function isDate(type: ts.Type): boolean {
  const symbol = type.getSymbol();
  // A library's `DeepPartial` maps a date like any other object.
  const owner = isLibraryMapping(type) ? type.getProperty('toISOString') : symbol?.name === 'Date' ? symbol : undefined;
  return (owner?.declarations ?? []).some((d) => d.getSourceFile().hasNoDefaultLib);
}

/** The class of decimal.js, which Prisma has a copy of, or of bignumber.js. Each is made from a string of digits. */
export const isDecimal = (type: ts.Type): boolean =>
  /^(Decimal|BigNumber)$/.test(type.getSymbol()?.name ?? '') && !!classOf(type) && isForeign(type.getSymbol());

/** A library's object that only its own code can make, such as an `ObjectId`, a `FindOperator` or a `DbNull`. */
export function isOpaque(type: ts.Type): boolean {
  if (!isForeign(type.getSymbol())) return false;
  const declaration = classOf(type);
  if (!declaration) return type.getSymbol()?.name === 'FieldRef';
  const members = type.getProperties();
  const isData = (it: ts.Symbol) => !isHidden(it) && !isMethod(it) && !(it.flags & SymbolFlags.Accessor);
  const needsArguments = declaration.members.some(
    (it) =>
      ts.isConstructorDeclaration(it) && it.parameters.some((given) => !given.questionToken && !given.dotDotDotToken),
  );
  return members.length > 0 && (!members.some(isData) || (needsArguments && members.some(isMethod)));
}

/** No JSON is a value of this type. */
function isRuntimeOnly(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (type.flags & (TypeFlags.BigIntLike | TypeFlags.ESSymbolLike)) return true;
  if (!(type.flags & TypeFlags.Object) || isDate(type) || checker.isArrayLikeType(type)) return false;
  if (type.getCallSignatures().length > 0 || isPlatformClass(type) || isOpaque(type)) return true;
  const methods = classOf(type) ? [] : type.getProperties().filter(isMethod);
  if (!(objectFlags(type) & ts.ObjectFlags.Mapped)) return methods.some(({ flags }) => !(flags & SymbolFlags.Optional));
  // What `DeepPartial` makes of a `Buffer` or a `Promise`.
  return methods.some(({ declarations }) => declarations?.[0]?.getSourceFile().hasNoDefaultLib);
}

/** `DeepPartial<User>` is `User` or a partial one, and the second says all that the first does. */
function isCovered(checker: ts.TypeChecker, member: ts.Type, union: ts.Type[]): boolean {
  const itemsOf = (type: ts.Type) => (checker.isArrayType(type) && type.getNumberIndexType()) || [];
  const [item] = [itemsOf(member)].flat();
  if (item) return isCovered(checker, item, union.flatMap(itemsOf).flatMap(membersOf));
  const field = classOf(member) && member.getProperties().find((it) => !isHidden(it) && !isMethod(it));
  const declares = (other: ts.Type) =>
    other.getProperty(field?.name ?? '')?.declarations?.[0] === field?.declarations?.[0];
  return !!field && union.some((other) => isLibraryMapping(other) && declares(other));
}

/** The members of a union that JSON can be: `string` of `string | FindOperator<string>`. Where none is, all stay. */
export function sendable(checker: ts.TypeChecker, union: ts.Type): ts.Type[] {
  const members = membersOf(union);
  const kept = members.filter((member) => !isRuntimeOnly(checker, member) && !isCovered(checker, member, members));
  const isEmpty = ({ flags }: ts.Type) => flags & (TypeFlags.Null | TypeFlags.Undefined | TypeFlags.Void);
  if (!kept.every(isEmpty)) return kept;
  return members.some(isDecimal) ? [...kept, ...members.filter(isDecimal)] : members;
}
