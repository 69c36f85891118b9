import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { ToolwrightError } from '../core/errors.js';
import { isPlainClass } from './classes.js';
import { Unrepresentable, ts } from './compiler.js';
import { toolDecorator } from './decorators.js';
import { expectationsOf } from './expectations.js';
import { Imports } from './imports.js';
import { listedMethods } from './listed.js';
import { type Project, createProgram, loadProject, sourceFilesOf } from './project.js';
import type { MarkClass } from './reading.js';
import { optionTypes } from './refusals.js';
import { type Draft, type RenderedToolset, renderModule } from './render.js';
import { sdkCalls } from './sdk/calls.js';
import { sdkModule } from './sdk/module.js';
import { placeOf, storedMethods } from './stored-methods.js';
import { memberDefaults, takeNotes } from './take-notes.js';
import { type ToolMethod, type Toolset, findToolsets, instanceMemberName, nameOf } from './toolsets.js';

const GENERATED_FILE = 'toolwright.gen.ts';
const REGISTER = 'Import its registerSchemas(), and call it once before extractTools().';

/** One module to write. */
export interface Target {
  /** Files and directories to look in; the whole project, less its tests, when there are none. */
  paths: string[];
  out?: string;
}

export interface Generated {
  path: string;
  text: string;
  tools: number;
  /** What to do with it, once it has first been written. */
  hint: string | undefined;
  /** Each names a place, a cause and a remedy. */
  errors: string[];
}

const TEST_FILE = /[.-](test|spec)\.[cm]?tsx?$|(^|[\\/])(__tests__|tests?)[\\/]/;

/** Reads the schemas for each module. */
export function draftModules(
  tsconfig: string,
  targets: Target[],
): { project: Project; program: ts.Program; drafts: Draft[] } {
  const project = loadProject(tsconfig);
  const selections = targets.map((target) => ({ ...target, files: select(project, target.paths) }));
  const program = createProgram(
    project,
    selections.flatMap(({ files }) => files),
  );
  const sources = sourceFilesOf(program).filter(({ fileName }) => !fileName.endsWith(GENERATED_FILE));

  const drafts = selections.map(({ files, out, paths }) => {
    const path = resolve(out ?? join(sourceRoot(project, files, paths), GENERATED_FILE));
    const listed = new Set(files);
    // A tsconfig may list only an entry point, and leave the rest, a monorepo's libraries too, to its imports.
    const isImported = (file: ts.SourceFile) => paths.length === 0 && !program.isSourceFileFromExternalLibrary(file);
    const chosen = sources.filter((file) => listed.has(resolve(file.fileName)) || isImported(file));
    chosen.sort((a, b) => (a.fileName < b.fileName ? -1 : 1));
    return draftModule(program, chosen, path);
  });
  return { project, program, drafts };
}

/** Works out the modules that register a project's schemas, and the directories to watch for changes. It writes nothing. */
export function generate(tsconfig: string, targets: Target[]): { modules: Generated[]; directories: string[] } {
  const { project, program, drafts } = draftModules(tsconfig, targets);
  const expectations = expectationsOf(project, program, drafts);
  const modules = drafts.flatMap((draft, index): Generated[] => {
    const { path, toolsets, imports, errors } = draft;
    const notes = takeNotes(project, program, draft, targets[index]?.paths ?? []);
    const sdk = sdkModule(project, program, draft, notes);
    const tools = toolsets.reduce((sum, { methods }) => sum + Object.keys(methods).length, sdk?.tools ?? 0);
    const text = renderModule(toolsets, imports, expectations[index], notes, sdk?.specifier);
    const hint = sdk && toolsets.length === 0 ? undefined : REGISTER;
    const main = { path, text, tools, hint, errors };
    return sdk ? [main, sdk] : [main];
  });
  const inputs = [...project.configs, ...project.files, ...sourceFilesOf(program).map(({ fileName }) => fileName)];
  const directories = new Set(inputs.map((file) => dirname(resolve(file))));
  // A directory that has no source yet may be about to get some.
  for (const directory of [...directories]) {
    const inner = ts.sys.getDirectories(directory).filter((name) => !/^(\.|node_modules$|dist$)/.test(name));
    for (const name of inner) directories.add(join(directory, name));
  }
  return { modules, directories: [...directories] };
}

function isInside(directory: string, file: string): boolean {
  return file === directory || file.startsWith(directory + sep);
}

function select(project: Project, paths: string[]): string[] {
  const all = project.files.map((file) => resolve(file)).filter((file) => !/\.d\.[cm]?ts$/.test(file));
  const untested = (root: string) =>
    all.filter((file) => isInside(root, file) && !TEST_FILE.test(relative(root, file)));
  const files = paths.flatMap((path) => {
    if (!existsSync(path)) throw new ToolwrightError('no_source_files', `${path} does not exist. Check the path.`);
    return ts.sys.directoryExists(path) ? untested(resolve(path)) : [resolve(path)];
  });
  const selected = paths.length > 0 ? files : all.filter((file) => !TEST_FILE.test(relative(project.root, file)));
  if (selected.length > 0) return selected.filter((file) => !file.endsWith(GENERATED_FILE));
  const remedy = project.references[0]
    ? `Try --project ${relative('.', project.references[0])}`
    : 'Check its "include".';
  const place = paths.length > 0 ? ` in ${paths.join(', ')}` : '';
  throw new ToolwrightError(
    'no_source_files',
    `${project.configs[0] ?? ''} lists no TypeScript files${place}. ${remedy}`,
  );
}

/** The directory that holds all the files, or `src` when only a stray configuration file lies outside it. */
function sourceRoot(project: Project, files: string[], paths: string[]): string {
  const src = join(project.root, 'src');
  if (paths.length === 0 && files.some((file) => isInside(src, file))) return src;
  const [first = project.root] = paths.length > 0 ? paths.map((path) => resolve(path)) : files;
  let root = ts.sys.directoryExists(first) ? first : dirname(first);
  while (!files.every((file) => isInside(root, file)) && root !== dirname(root)) root = dirname(root);
  return root;
}

/** Reads the schemas of the toolsets in some files, for a module at `path`. */
export function draftModule(program: ts.Program, files: ts.SourceFile[], path: string): Draft {
  const checker = program.getTypeChecker();
  const imports = new Imports(program, path);
  const classes = new Map<number, ts.ClassLikeDeclaration>();
  const markClass: MarkClass = (declaration) => {
    const $class = imports.indexOf(declaration);
    if ($class !== undefined) {
      classes.set($class, declaration);
      return { $class };
    }
    if (isPlainClass(checker, declaration)) return undefined;
    throw new Unrepresentable(`the class ${nameOf(declaration)} is not exported, so it cannot be built. Export it.`);
  };

  const listed = listedMethods(checker, sourceFilesOf(program));
  const isMarked = (member: ts.ClassElement) => listed.has(member) || toolDecorator(checker, member) !== undefined;
  const found = files.flatMap((file) => findToolsets(checker, file, isMarked));
  const exported = found.filter(({ declaration }) => imports.has(declaration));
  const errors = found
    .filter((toolset) => !imports.has(toolset.declaration) && isOutOfReach(toolset, exported))
    .map(notExported);

  const toolsets = exported.flatMap((toolset): RenderedToolset[] => {
    const { declaration, tools } = toolset;
    const { methods, faults } = storedMethods(checker, toolset, { markClass, classes, has: (it) => imports.has(it) });
    errors.push(...faults);
    const shown: RenderedToolset['shown'] = {};
    for (const tool of tools) {
      const signature = methods[tool.name];
      if (!signature) continue;
      const declared = [declaration, ...toolset.ancestors]
        .flatMap((it) => it.members.filter(ts.isMethodDeclaration))
        .filter((member) => instanceMemberName(member) === tool.name);
      methods[tool.name] = { ...signature, members: declared[0] && memberDefaults(checker, declared[0]) };
      shown[tool.name] = hasOption(checker, tool, 'schema')
        ? []
        : signature.parameters.flatMap(({ schema }, index) => (schema ? [index] : []));
    }
    const $class = Object.keys(methods).length > 0 ? imports.indexOf(declaration) : undefined;
    return $class === undefined ? [] : [{ $class, name: nameOf(declaration), methods, shown }];
  });
  const calls = sdkCalls(checker, files);
  const declared = [...found.map(({ declaration }) => declaration), ...calls.map(({ node }) => node)];
  const declaring = new Set(declared.map((node) => node.getSourceFile()));
  return { path, toolsets, calls, imports: imports.list, files: [...declaring], errors };

  /** A class that is not exported can still be reached through a subclass that is, and may not need schemas at all. */
  function isOutOfReach({ declaration, tools }: Toolset, reachable: Toolset[]): boolean {
    const needsSchemas = tools.some(
      (tool) =>
        tool.marked.length > 0 &&
        (tool.owner === declaration || tool.specialised) &&
        (!hasOption(checker, tool, 'schema') || (!hasOption(checker, tool, 'outputSchema') && namesFields(tool))),
    );
    return needsSchemas && !reachable.some(({ ancestors }) => ancestors.includes(declaration));
  }
}

const namesFields = (tool: ToolMethod): boolean =>
  JSON.stringify(tool.read(() => undefined)?.returnType ?? {}).includes('"properties"');

function notExported({ declaration }: Toolset): string {
  const name = nameOf(declaration) || 'This class';
  return `${placeOf(declaration)}: ${name} has tools but is not exported. Export it, from the top level of its file.`;
}

function hasOption(checker: ts.TypeChecker, { marked }: ToolMethod, name: string): boolean {
  const decorators = marked.map((member) => toolDecorator(checker, member));
  return optionTypes(checker, decorators, name).length > 0;
}
