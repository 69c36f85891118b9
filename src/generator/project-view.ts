import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { ts } from './compiler.js';
import type { Project } from './project.js';

const BEARS_ON_TYPES =
  /^(strict.+|noImplicit(Any|This)|noUncheckedIndexedAccess|exactOptionalPropertyTypes|useUnknownInCatchVariables|allowJs|checkJs)$/;
const DEFAULT_LIBS = ['lib.esnext.d.ts', 'lib.dom.d.ts', 'lib.dom.iterable.d.ts', 'lib.dom.asynciterable.d.ts'];

/** From version 6, a tsconfig that does not mention `strict` has it on. */
function isStrictByDefault(root: string): boolean {
  try {
    const manifest = createRequire(join(root, 'tsconfig.json')).resolve('typescript/package.json');
    return parseInt((JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version) >= 6;
  } catch {
    return true;
  }
}

/**
 * The same files as the project's own compiler sees them, with some more that are not on disk. Schemas are always read
 * as `strict`, but a project that is not infers other types.
 */
export function projectView(project: Project, program: ts.Program, added: Map<string, string>): ts.Program {
  const options: ts.CompilerOptions = {
    ...program.getCompilerOptions(),
    ...Object.fromEntries(Object.entries(project.options).filter(([name]) => BEARS_ON_TYPES.test(name))),
    strict: project.options.strict ?? isStrictByDefault(project.root),
    ...(!project.options.lib && { lib: DEFAULT_LIBS }),
  };
  const disk = ts.createCompilerHost(options, true);
  const host: ts.CompilerHost = {
    ...disk,
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    getSourceFile(name, format) {
      const text = added.get(resolve(name));
      if (text !== undefined) return ts.createSourceFile(name, text, format, true);
      const wasLeftOut = name.includes('/node_modules/') && !/\/lib\.[\w.]+\.d\.ts$/.test(name);
      return program.getSourceFile(name) ?? (wasLeftOut ? undefined : disk.getSourceFile(name, format));
    },
  };
  return ts.createProgram([...program.getRootFileNames(), ...added.keys()], options, host);
}
