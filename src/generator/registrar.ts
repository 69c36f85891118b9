import { dirname, resolve, sep } from 'node:path';
import type { SdkTable } from '../schema/sdk-method.js';
import { SCHEMAS_KEY, SCHEMAS_VERSION } from '../schema/stored-signature.js';
import { asCode } from './as-code.js';
import { LiveProgram } from './embed/live-program.js';
import { draftModule } from './generate.js';
import { loadProject, sourceFilesOf } from './project.js';
import { renderChecks } from './render.js';
import { keyedMethods } from './sdk/keyed-methods.js';
import { takeNotes } from './take-notes.js';

const REMEDY =
  'The Nest CLI writes them once its type check passes: correct any type error, and keep "typeCheck": true in nest-cli.json.';

/** Writes the code that registers a folder's schemas, for a module that another tool writes anew in every build. */
export class Registrar {
  readonly #live: LiveProgram;

  constructor(tsconfig: string) {
    this.#live = new LiveProgram(loadProject(tsconfig));
  }

  /** The code is an async function. Its imports are untyped, or a renamed class would stop the build that is to write it again. */
  write(path: string): { code: string; sdks: SdkTable | undefined; errors: string[] } {
    const program = this.#live.rebuild();
    const files = sourceFilesOf(program).filter(({ fileName }) => resolve(fileName).startsWith(dirname(path) + sep));
    const draft = draftModule(program, files, path);
    const { toolsets, imports, errors } = draft;
    const taken = takeNotes(this.#live.project, program, draft, []);
    const notes = taken && { ...taken, remedy: REMEDY };
    const classes = imports.map(({ specifier, path }) =>
      [`(await import(${JSON.stringify(specifier)} as string))`, ...path].join('.'),
    );
    const tables = toolsets.map(({ $class, name, methods }) => {
      const table = asCode({ version: SCHEMAS_VERSION, name, methods }, (index) => `classes[${index}]`);
      return `[classes[${$class}], ${table}]`;
    });
    const code = `async () => {
      const classes: any[] = [${classes.join(', ')}];
      const tables: [object, object][] = [${tables.join(', ')}];
      const checks = ${renderChecks(notes)};
      const key = Symbol.for("${SCHEMAS_KEY}");
      for (const [toolset, table] of tables)
        if (!Object.getOwnPropertyDescriptor(toolset, key)) Object.defineProperty(toolset, key, { value: { ...table, checks }, configurable: true });
    }`;
    const { methods, errors: sdkErrors } = keyedMethods(draft.calls);
    const sdks = draft.calls.length > 0 ? { version: SCHEMAS_VERSION, methods, checks: { notes } } : undefined;
    return { code, sdks, errors: [...errors, ...sdkErrors] };
  }
}
