import { createRequire } from 'node:module';
import type { Constructor } from '../core/json.js';
import { mapSubschemas, mapValues } from '../core/map-subschemas.js';
import { fieldsOf } from '../schema/dto/fields.js';
import type { ParameterSignature, TypeSchema } from '../schema/signature.js';
import type { SourceClass } from '../schema/source-report.js';
import { ADD_SCHEMAS, type ClassMarker, type StoredSignature } from '../schema/stored-signature.js';

/** The part of class-validator's storage, which it keeps on the global object, that lists validated classes. */
interface ValidatorStorage {
  validationMetadatas: Map<Constructor, { propertyName: string }[]>;
}

const resolved = new WeakMap<SourceClass, Constructor>();

/** Replaces the markers in a signature that was read from source with the constructors of the running program. */
export function withConstructors(
  signature: StoredSignature,
  classes: SourceClass[],
  toolset: Constructor,
  method: string,
  toolsetFile: string,
): StoredSignature {
  const emitted = (Reflect.getMetadata('design:paramtypes', toolset.prototype as object, method) ?? []) as unknown[];
  const seen = new Set<unknown>();
  let problem: string | undefined;

  /** `emittedTypes` are the classes that metadata names for this node, or for the collection around it. */
  const resolve = (schema: TypeSchema, emittedTypes: unknown[], inClass: boolean): TypeSchema => {
    const { instanceOf: marker, ...rest } = schema;
    const id = (marker as ClassMarker | undefined)?.$class;
    if (id === 'Date') return { ...schema, instanceOf: Date };
    if (schema.$ref) for (const type of emittedTypes) seen.add(type);
    const source = id === undefined ? undefined : classes[id];
    if (!source) return mapSubschemas(schema, (child) => resolve(child, emittedTypes, inClass));

    const instanceOf = findClass(source, emittedTypes, toolsetFile);
    if (!instanceOf && !source.plain) {
      if (!inClass) problem ??= notFound(source);
      return { problem: notFound(source), not: {} };
    }
    seen.add(instanceOf);
    const fields = mapSubschemas(rest, (child, [, field]) =>
      instanceOf ? resolve(child, declaredTypes(instanceOf, String(field)), true) : resolve(child, [], inClass),
    );
    return instanceOf ? { ...fields, instanceOf } : fields;
  };

  const parameters = signature.parameters.map(({ schema: marked, ...parameter }, index): ParameterSignature => {
    problem = undefined;
    const schema = marked && resolve(marked, [emitted[index]], false);
    return (problem as string | undefined) ? { ...parameter, problem } : { ...parameter, ...(schema && { schema }) };
  });
  const $defs = signature.$defs && mapValues(signature.$defs, (schema) => resolve(schema, [...seen], false));
  const unusable = (parameter: ParameterSignature) => problem && JSON.stringify(parameter).includes('"$ref"');
  return {
    ...signature,
    parameters: parameters.map((it) => (unusable(it) ? { ...it, schema: undefined, problem } : it)),
    ...($defs && { $defs }),
  };
}

function findClass(source: SourceClass, emittedTypes: unknown[], toolsetFile: string): Constructor | undefined {
  const emitted = emittedTypes.find((type) => typeof type === 'function' && type.name === source.name);
  if (emitted) return emitted as Constructor;
  if (!resolved.has(source)) {
    const validated = validatedClasses(source);
    const found = validated.length === 1 ? validated[0] : load(source, toolsetFile);
    if (found) resolved.set(source, found);
  }
  return resolved.get(source);
}

/** The classes that class-validator knows by this name and with these fields. */
function validatedClasses({ name, validated, packaged }: SourceClass): Constructor[] {
  const storage = (globalThis as { classValidatorMetadataStorage?: ValidatorStorage }).classValidatorMetadataStorage;
  return [...(storage?.validationMetadatas ?? [])].flatMap(([target, rules]) => {
    if (target.name !== name) return [];
    const fields = [...new Set(rules.map((rule) => rule.propertyName))];
    const matches =
      fields.every((field) => validated.includes(field)) && (packaged || fields.length === validated.length);
    return matches ? [target] : [];
  });
}

/** The classes that a field's emitted type and its `@Type` name. */
function declaredTypes(Class: Constructor, field: string): unknown[] {
  const { typeFunction, options } = fieldsOf(Class).field(field).type ?? {};
  return [
    Reflect.getMetadata('design:type', Class.prototype as object, field),
    typeFunction?.length === 0 ? typeFunction() : undefined,
    ...(options?.discriminator?.subTypes.map(({ value }) => value) ?? []),
  ];
}

/** Compilers drop an import that is used only as a type, so a parameter's class may never have been loaded. */
function load({ file, exported, loadable, runsCommands }: SourceClass, toolsetFile: string): Constructor | undefined {
  try {
    const require = createRequire(file);
    // Where `require` loaded the toolset, it makes no second copy of anything.
    const isShared = file in require.cache || (!runsCommands && toolsetFile in require.cache);
    const isSafe = exported !== undefined && (loadable || isShared);
    return isSafe
      ? (require(file.replace(/\.d\.([cm]?)ts$/, '.$1js')) as Record<string, Constructor>)[exported]
      : undefined;
  } catch {
    return undefined;
  }
}

function notFound({ name, file }: SourceClass): string {
  return (
    `the class ${name} (${file}) cannot be found in the running program, so it could not be built or validated. ` +
    `Export it. ${ADD_SCHEMAS}.`
  );
}
