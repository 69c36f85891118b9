import type { Json } from '../core/json.js';
import type { Issue } from '../core/tool.js';
import type { TypeSchema } from '../schema/signature.js';
import { ts } from './compiler.js';
import { transformerDecorator } from './decorators.js';
import { defaultValue } from './default-value.js';

export interface CodeDefault {
  /** From the parameter, through what destructures it. */
  path: Issue['path'];
  /** Absent where the source alone does not give it. */
  value?: Json | undefined;
}

export const keyOf = ({ propertyName, name }: ts.BindingElement): string =>
  (propertyName ?? name).getText().replace(/^['"]|['"]$/g, '');

/** Every initialiser in a parameter's declaration. */
export function codeDefaults(
  checker: ts.TypeChecker,
  node: ts.ParameterDeclaration | ts.BindingElement,
): CodeDefault[] {
  const { name, initializer } = node;
  const own = initializer ? [{ path: [], value: defaultValue(checker, initializer) }] : [];
  if (ts.isIdentifier(name)) return own;
  const type = checker.getNonNullableType(checker.getTypeAtLocation(name));
  const inside = [...name.elements].flatMap((element, index) => {
    if (!ts.isBindingElement(element)) return [];
    const key = ts.isArrayBindingPattern(name) ? index : keyOf(element);
    // Given as an argument, it would be transformed first.
    const isTransformed = type.getProperty(String(key))?.declarations?.some((it) => transformerDecorator(checker, it));
    return codeDefaults(checker, element).map(({ path, value }) => ({
      path: [key, ...path],
      ...(!isTransformed && { value }),
    }));
  });
  return [...own, ...inside];
}

/** The code's own default overrules a `@default` tag. Where only the code can work it out, the tag describes it. */
export function withCodeDefault(schema: TypeSchema, value: Json | undefined): TypeSchema {
  return value === undefined ? defaultAsNote(schema) : { ...schema, default: value };
}

export function initialiserOf(property: ts.Symbol): ts.Expression | undefined {
  const declaration = property.declarations?.[0];
  return declaration && (ts.isPropertyDeclaration(declaration) || ts.isParameter(declaration))
    ? declaration.initializer
    : undefined;
}

/** Not in the compiler's public types. */
export const mappedTypeOf = (field: ts.Symbol): ts.Type | undefined =>
  (field as { links?: { mappedType?: ts.Type } }).links?.mappedType;

/** In a `Partial`, what is left out is to stay as it is, so filling in its default would overwrite it. */
function isPartial(field: ts.Symbol): boolean {
  const mapping = mappedTypeOf(field)?.getSymbol()?.declarations?.find(ts.isMappedTypeNode);
  const written = field.declarations?.[0] as Partial<ts.PropertySignature> | undefined;
  return !!mapping && !!(field.flags & ts.SymbolFlags.Optional) && (!!mapping.questionToken || !written?.questionToken);
}

export function withFieldDefault(
  checker: ts.TypeChecker,
  schema: TypeSchema,
  field: ts.Symbol,
  isClass: boolean,
): TypeSchema {
  const initialiser = isClass ? initialiserOf(field) : undefined;
  if (initialiser) return withCodeDefault(schema, defaultValue(checker, initialiser));
  return isPartial(field) ? defaultAsNote(schema) : schema;
}

/** Moves a default that must not be filled in to the description. */
export function defaultAsNote({ default: value, ...schema }: TypeSchema): TypeSchema {
  if (value === undefined) return schema;
  const note = `Default: ${typeof value === 'string' ? value.replace(/\.$/, '') : JSON.stringify(value)}.`;
  return { ...schema, description: schema.description ? `${schema.description} ${note}` : note };
}
