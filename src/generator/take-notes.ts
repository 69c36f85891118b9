import { readFileSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { mapSubschemas, mapValues } from '../core/map-subschemas.js';
import { fingerprint } from '../schema/fingerprint.js';
import { sdkKey } from '../schema/sdk-method.js';
import type { TypeSchema } from '../schema/signature.js';
import { type SourceNotes, type ToolDigests, digestOf } from '../schema/source-notes.js';
import type { ClassMarker } from '../schema/stored-signature.js';
import { ts } from './compiler.js';
import { defaultValue } from './default-value.js';
import { dependenciesOf } from './embed/dependencies.js';
import { type Project, manifestOf, nearestPackageJson } from './project.js';
import { type Draft, GENERATED_HEADER } from './render.js';

/** Notes what a module's schemas were read from, and what they came to. */
export function takeNotes(
  project: Project,
  program: ts.Program,
  draft: Draft,
  paths: string[],
): SourceNotes | undefined {
  const { name } = manifestOf(draft.path);
  // The toolsets that come with Toolwright have no source beside them.
  if (name === 'toolwright') return undefined;
  const [tsconfig = project.root] = project.configs;
  // The package's folder is above the build's output too, which a monorepo's tsconfig is not.
  const root = dirname(nearestPackageJson(draft.path) ?? tsconfig);
  const place = (path: string) => relative(root, path).replaceAll('\\', '/');
  const files = dependenciesOf(project, program, draft.files, true)
    .dependencies.filter((path) => basename(path) !== 'package.json' && path !== draft.path)
    .sort()
    .flatMap((path): [string, string][] => {
      // The text that was read, since the file may have been saved again by now.
      const text = program.getSourceFile(path)?.text ?? readFileSync(path, 'utf8');
      // A linked package's place differs from one machine to the next.
      const isPackaged = /node_modules\/|^\.\.\/.*\.d\.[cm]?ts$/.test(place(path));
      const isOwn = !isPackaged && !text.startsWith(`// ${GENERATED_HEADER}`);
      return isOwn ? [[place(path), digestOf(text)]] : [];
    });
  return {
    name,
    module: place(draft.path),
    tsconfig: place(tsconfig),
    paths: paths.map(place),
    tools: toolDigests(draft),
    files: Object.fromEntries(files),
  };
}

/** Digests all that a running program takes from each method's schemas. */
export function toolDigests({ toolsets, imports, calls }: Draft): ToolDigests {
  const settled = (schema: TypeSchema): unknown => {
    const rest = mapSubschemas(schema, (child) => settled(child) as TypeSchema);
    const found = imports[Number((schema.instanceOf as ClassMarker | undefined)?.$class)];
    if (!found) return rest;
    // A marker's number depends on the other tools, and a field's initial value is read from the class as it runs.
    const instanceOf = [found.specifier.replace(/\.[jt]sx?$/, ''), ...found.path];
    return { ...rest, instanceOf, properties: mapValues(rest.properties ?? {}, ({ default: _, ...field }) => field) };
  };
  const digests: ToolDigests = {};
  for (const { name, methods } of toolsets) {
    for (const [method, { members, parameters, $defs = {}, ...rest }] of Object.entries(methods)) {
      const taken = parameters.map((it) => ({ ...it, schema: it.schema && settled(it.schema) }));
      (digests[`${name}.${method}`] ??= []).push(digestOf(fingerprint([rest, taken, mapValues($defs, settled)])));
    }
  }
  for (const { prefix = '', methods } of calls) {
    for (const [name, method] of Object.entries(methods))
      (digests[sdkKey(prefix, name)] ??= []).push(digestOf(JSON.stringify(method)));
  }
  return digests;
}

/** For each parameter whose default is a member, as in `Order.Newest`, the member's name. No compiler changes it. */
export function memberDefaults(
  checker: ts.TypeChecker,
  method: ts.MethodDeclaration,
): Record<string, string> | undefined {
  const entries = method.parameters.flatMap(({ name, initializer }): [string, string][] =>
    initializer && ts.isPropertyAccessExpression(initializer) && defaultValue(checker, initializer) !== undefined
      ? [[name.getText(), initializer.name.text]]
      : [],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
