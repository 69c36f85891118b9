import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ToolwrightError } from '../core/errors.js';
import { ts } from './compiler.js';

export interface Project {
  /** The tsconfig's directory. */
  root: string;
  options: ts.CompilerOptions;
  files: string[];
  /** The tsconfig and those it extends. */
  configs: string[];
  references: string[];
}

/** Complaints about options that a newer compiler has, and about a config that lists no files. */
const HARMLESS = new Set([5023, 5025, 6046, 18002, 18003]);

export function loadProject(tsconfig: string): Project {
  const path = resolve(ts.sys.directoryExists(tsconfig) ? join(tsconfig, 'tsconfig.json') : tsconfig);
  const configs: string[] = [];
  const fail = (diagnostic: ts.Diagnostic): never => {
    const cause = ts.flattenDiagnosticMessageText(diagnostic.messageText, ' ');
    const remedy = existsSync(path) ? 'Correct it.' : 'Run this in the project, or name its tsconfig with --project.';
    throw new ToolwrightError('invalid_tsconfig', `${path}: ${cause} ${remedy}`);
  };
  const parsed = ts.getParsedCommandLineOfConfigFile(path, undefined, {
    ...ts.sys,
    readFile: (file) => (configs.push(file), ts.sys.readFile(file)),
    onUnRecoverableConfigFileDiagnostic: fail,
  }) as ts.ParsedCommandLine;
  const error = ts.getConfigFileParsingDiagnostics(parsed).find(({ code }) => !HARMLESS.has(code));
  if (error) fail(error);
  const references = (parsed.projectReferences ?? []).map(ts.resolveProjectReferencePath);
  return { root: dirname(path), options: parsed.options, files: parsed.fileNames, configs, references };
}

/** Sorts files by the tsconfig that governs them: the nearest, or the one among its references that lists the file. */
export function groupByProject(files: string[]): Map<Project, string[]> {
  const loaded = new Map<string, Project>();
  const load = (path: string) => loaded.get(path) ?? loaded.set(path, loadProject(path)).get(path);
  const bare: Project = { root: process.cwd(), options: {}, files: [], configs: [], references: [] };
  const groups = new Map<Project, string[]>();
  for (const file of files) {
    const path = ts.findConfigFile(dirname(file), existsSync);
    const nearest = (path && load(path)) || bare;
    const referenced = nearest.references.filter(existsSync).map(load);
    const project = referenced.find((it) => it?.files.some((listed) => resolve(listed) === file)) ?? nearest;
    groups.set(project, [...(groups.get(project) ?? []), file]);
  }
  return groups;
}

/** What a long-lived caller has kept of the last program. */
export interface Earlier {
  program: ts.Program | undefined;
  /** The file as it was parsed before, if it is the same, or else what `parse` makes of its text. */
  sourceFile(path: string, parse: (text: string) => ts.SourceFile): ts.SourceFile | undefined;
}

/** Builds a program for reading types. Whatever the project's own settings, `null` counts and imports resolve. */
export function createProgram(
  project: Project,
  roots: string[],
  emitOptions?: ts.CompilerOptions,
  earlier?: Earlier,
): ts.Program {
  const { paths, pathsBasePath, baseUrl, rootDirs, typeRoots, customConditions, configFilePath, jsx } = project.options;
  const types = project.options.types?.includes('*') ? undefined : project.options.types;
  const options: ts.CompilerOptions = {
    ...{ paths, pathsBasePath, baseUrl, rootDirs, typeRoots, customConditions, configFilePath, jsx },
    // Parsing every package in @types is slow, and few parameters use their globals.
    types: types ?? ['node'],
    lib: ['lib.esnext.d.ts', ...(project.options.lib?.filter((lib) => !lib.startsWith('lib.es') && lib) ?? [])],
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    strict: true,
    experimentalDecorators: true,
    allowImportingTsExtensions: true,
    noEmit: true,
  };
  const host = ts.createCompilerHost(options, true);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  if (earlier) {
    host.getSourceFile = (path, how) => earlier.sourceFile(path, (text) => ts.createSourceFile(path, text, how, true));
    // An import may lead to another file by now.
    host.hasInvalidatedResolutions = (path) => !path.includes('/node_modules/');
  }
  // Toolwright's own types import the OpenAI client's, which no tool uses and which are a third of the work.
  const cache = ts.createModuleResolutionCache(project.root, (name) => host.getCanonicalFileName(name), options);
  host.resolveModuleNameLiterals = (literals, from, _reference, _options, file) =>
    literals.map((literal) => {
      if (/^openai\b/.test(literal.text) && manifestOf(from).name === 'toolwright')
        return { resolvedModule: undefined };
      const mode = ts.getModeForUsageLocation(file, literal, options);
      const found = ts.resolveModuleName(literal.text, from, options, host, cache, undefined, mode);
      // A CommonJS project may name a package's inner file in a way that only `require` allows.
      return found.resolvedModule
        ? found
        : ts.resolveModuleName(literal.text, from, options, host, cache, undefined, ts.ModuleKind.CommonJS);
    });
  const declaresGlobals = (file: string) =>
    /\.d\.[cm]?ts$/.test(file) || /^\s*declare (global|module)\b/m.test(readFileSync(file, 'utf8'));
  const files = [...roots, ...project.files.filter(declaresGlobals)];
  return ts.createProgram(files, { ...options, ...emitOptions }, host, earlier?.program);
}

/** The project's own source, as opposed to declarations and packages. */
export function sourceFilesOf(program: ts.Program): ts.SourceFile[] {
  return program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && !file.fileName.includes('/node_modules/'));
}

export function nearestPackageJson(file: string): string | undefined {
  // A package's dist/cjs/package.json only sets the module type.
  const isPackage = (path: string) =>
    existsSync(path) && /"(name|private|\w*[dD]ependencies)"/.test(readFileSync(path, 'utf8'));
  return ts.findConfigFile(dirname(file), isPackage, 'package.json');
}

interface Manifest {
  name?: string;

  dependencies?: object;
  devDependencies?: object;
  peerDependencies?: object;
}

/** The package.json of the package that a file is in. */
export function manifestOf(file: string): Manifest {
  const path = nearestPackageJson(file);
  return (path ? ts.readConfigFile(path, (name) => ts.sys.readFile(name)).config : {}) as Manifest;
}
