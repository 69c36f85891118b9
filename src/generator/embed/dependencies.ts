import { dirname, resolve } from 'node:path';
import { ts } from '../compiler.js';
import { type Project, nearestPackageJson } from '../project.js';

/** What the text added to a file was worked out from. */
export interface Dependencies {
  /** Source files and tsconfigs. A package.json stands for its package's files. */
  dependencies: string[];
  /** Files that an import would lead to, if they existed. */
  missing: string[];
}

interface Edge {
  target?: ts.SourceFile;
  specifier: string;
  isReexport: boolean;
}

const isPackaged = ({ fileName }: ts.SourceFile) => fileName.includes('/node_modules/');
const edges = new WeakMap<ts.Program, Map<ts.SourceFile, Edge[]>>();
const manifests = new WeakMap<ts.SourceFile, string | undefined>();

/** The file that a module specifier names. */
export function importedFile(checker: ts.TypeChecker, specifier: ts.Node): ts.SourceFile | undefined {
  return checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
}

function edgesOf(program: ts.Program, file: ts.SourceFile): Edge[] {
  const known = edges.get(program) ?? new Map<ts.SourceFile, Edge[]>();
  // Not in the compiler's public types. It has the specifiers of `import()` types too.
  const { imports = [] } = file as { imports?: ts.StringLiteralLike[] };
  const found =
    known.get(file) ??
    imports
      .filter(({ pos }) => pos >= 0)
      .map((node) => ({
        target: importedFile(program.getTypeChecker(), node),
        specifier: node.text,
        isReexport: ts.isExportDeclaration(node.parent),
      }));
  edges.set(program, known.set(file, found));
  return found;
}

function manifestBeside(file: ts.SourceFile): string[] {
  if (!manifests.has(file)) manifests.set(file, nearestPackageJson(file.fileName));
  return [manifests.get(file) ?? []].flat();
}

function declaresGlobals(file: ts.SourceFile): boolean {
  return !ts.isExternalModule(file) || file.statements.some((it) => ts.isModuleDeclaration(it) && isAmbient(it));
}

const isAmbient = ({ name, flags }: ts.ModuleDeclaration) =>
  ts.isStringLiteral(name) || (flags & ts.NodeFlags.GlobalAugmentation) !== 0;

/**
 * @param deep Follow every import, as a type may come from any. Otherwise only as far as the names that the files
 *   import, which is enough to notice that a class has gained tools.
 */
export function dependenciesOf(
  project: Project,
  program: ts.Program,
  files: ts.SourceFile[],
  deep: boolean,
): Dependencies {
  const globals = deep ? program.getSourceFiles().filter((it) => !isPackaged(it) && declaresGlobals(it)) : [];
  const reached = new Set([...files, ...globals.filter((it) => !program.isSourceFileDefaultLibrary(it))]);
  const missing = new Set<string>();
  for (const file of reached) {
    for (const { target, specifier, isReexport } of edgesOf(program, file)) {
      if (!deep && !isReexport && !files.includes(file)) continue;
      if (target) reached.add(target);
      else if (!isPackaged(file)) for (const path of candidates(project, file, specifier)) missing.add(path);
    }
  }
  const paths = [
    ...project.configs,
    // An install changes it, and may bring a package that was not found.
    ...files.flatMap(manifestBeside),
    ...[...reached].flatMap((file) => (isPackaged(file) ? manifestBeside(file) : file.fileName)),
  ];
  return { dependencies: [...new Set(paths.map((path) => resolve(path)))], missing: [...missing] };
}

function candidates({ options, root }: Project, from: ts.SourceFile, specifier: string): string[] {
  const base = options.baseUrl ?? (options.pathsBasePath as string | undefined) ?? root;
  const aliased = Object.entries(options.paths ?? {}).flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    const matches = suffix === undefined ? specifier === prefix : specifier.startsWith(prefix);
    return matches ? targets.map((it) => resolve(base, it.replace('*', specifier.slice(prefix.length)))) : [];
  });
  const stems = specifier.startsWith('.') ? [resolve(dirname(from.fileName), specifier)] : aliased;
  // A style sheet or an image is found by the bundler alone.
  return stems
    .filter((stem) => !ts.sys.fileExists(stem))
    .flatMap((stem) => {
      const bare = stem.replace(/\.[jt]sx?$/, '');
      return [`${bare}.ts`, `${bare}.tsx`, `${bare}.d.ts`, resolve(bare, 'index.ts')];
    });
}
