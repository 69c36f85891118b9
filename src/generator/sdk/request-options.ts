import { mapValues } from '../../core/map-subschemas.js';
import type { SdkSchema } from '../../schema/sdk-method.js';
import { membersOf, ts } from '../compiler.js';

const oneOf = (names: string) => {
  const pattern = new RegExp(`^(${names.trim().split(/\s+/).join('|')})$`, 'i');
  return (name: string) => pattern.test(name.replace(/[-_]/g, ''));
};

/** Says where a request goes, or as whom. Some clients look for these among the data too. */
const isTransport = oneOf(`
  api(key|base|version|url|host) (base|root|prefix|server|endpoint)ur[li] (additional|extra|default|custom)?headers
  auth authenticator authorization (access|auth|bearer|api)token idempotencykey stripe(account|context)
  max(network)?retries (abort)?signal fetch(options)? https?agent dispatcher request(options|config|init)`);

/** A request option in some clients, and data in others. */
const isDoubtful = oneOf(
  'url uri method request host hostname port endpoint proxy agent credentials token timeout streaming',
);

const OPTIONS_TYPE = /Request(Options|Config|Init|Parameters)|(Call|Method|Http\w*)Options|^AbortSignal$/;
const OPTIONS_NAME = /(options|opts|config|settings|init|overrides)$/i;

const REQUEST_OPTION = 'it is a request option';

const partsOf = (type: ts.Type) => membersOf(type).filter(({ flags }) => flags & ts.TypeFlags.StructuredType);
const namesOf = (type: ts.Type) => partsOf(type).flatMap((part) => part.getProperties().map(({ name }) => name));
const hasOptionsName = (type: ts.Type) => OPTIONS_TYPE.test((type.aliasSymbol ?? type.getSymbol())?.name ?? '');

/** Whether a whole parameter configures the request. A method's first is its data, unless its type says otherwise. */
export function isOptionsParameter(name: string, type: ts.Type, index: number): boolean {
  if (isTransport(name) || partsOf(type).some((part) => !part.isIntersection() && hasOptionsName(part))) return true;
  const isOption = (field: string) => isTransport(field) || isDoubtful(field);
  const fields = namesOf(type);
  return index > 0 && fields.some(isOption) && (OPTIONS_NAME.test(name) || fields.every(isOption));
}

/** A parameter of request options. Its names let a misspelt path of `inject` be refused. */
export function optionsSchema(type: ts.Type): SdkSchema {
  const isClosed = partsOf(type).every((part) => !part.getStringIndexType());
  const optionNames = [...new Set(namesOf(type))];
  return { withheld: REQUEST_OPTION, ...(isClosed && optionNames.length > 0 && { optionNames }) };
}

/** Whether a parameter has request options among its data. */
export const hasOptionFields = (type: ts.Type): boolean => namesOf(type).some(isTransport);

/** The fields that hold request options, and those that come only from the likes of Octokit's `RequestParameters`. */
function otherOptions(checker: ts.TypeChecker, type: ts.Type): string[] {
  const isOption = ({ parent }: ts.Node) => ts.isInterfaceDeclaration(parent) && OPTIONS_TYPE.test(parent.name.text);
  const holdsOptions = (field: ts.Symbol) =>
    OPTIONS_NAME.test(field.name) && hasOptionFields(checker.getTypeOfSymbol(field));
  return partsOf(type)
    .flatMap((part) => part.getProperties())
    .flatMap((field) => (holdsOptions(field) || field.declarations?.every(isOption) ? [field.name] : []));
}

const doubtful = (schema: SdkSchema): SdkSchema => ({
  ...schema,
  withheld: 'it may be a request option',
  doubtful: true,
});

/** @param hasOwnPlace The method takes its request options in another parameter. */
export function markDoubtful(name: string, schema: SdkSchema, hasOwnPlace: boolean): SdkSchema {
  if (!isDoubtful(name) || (hasOwnPlace && /^(url|method|token)$/.test(name))) return schema;
  return doubtful(schema);
}

/** The first parameter of `request(route, options)` or `get(path, options)` may be a whole address. */
export const markAddress = (name: string, schema: SdkSchema): SdkSchema =>
  /^(route|path)$/.test(name) && !schema.withheld ? doubtful(schema) : schema;

/** Marks the request options among a parameter's fields, and closes it to the keys that its type does not name. */
export function markOptions(
  checker: ts.TypeChecker,
  schema: SdkSchema,
  type: ts.Type,
  hasOwnPlace: boolean,
): SdkSchema {
  if (schema.type !== undefined && schema.type !== 'object') return schema;
  const { properties, patternProperties, additionalProperties } = schema;
  if (!properties) return { withheld: 'its type allows any key, and so any request option' };
  const isMixed = (!hasOwnPlace && hasOptionFields(type)) || !!additionalProperties || !!patternProperties;
  const others = otherOptions(checker, type);
  const marked = mapValues(properties, (field, name) =>
    isTransport(name) || others.includes(name) || (isMixed && isDoubtful(name))
      ? { withheld: REQUEST_OPTION }
      : markDoubtful(name, field, hasOwnPlace),
  );
  return { ...schema, properties: marked, additionalProperties: false, patternProperties: undefined };
}
