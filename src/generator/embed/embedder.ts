import { dirname, resolve } from 'node:path';
import { mayNeedSchemas } from '../../core/may-need-schemas.js';
import { contains, ts } from '../compiler.js';
import { decoratorsOf } from '../decorators.js';
import { LISTER } from '../listed.js';
import { groupByProject, loadProject } from '../project.js';
import { SDK_LISTER } from '../sdk/calls.js';
import { ancestorsOf } from '../toolsets.js';
import { type Dependencies, dependenciesOf } from './dependencies.js';
import { hiddenClasses } from './hidden-classes.js';
import { type Insertion, insertionsFor } from './insertions.js';
import { LiveProgram } from './live-program.js';
import type { Linking } from './references.js';

export interface EmbedOptions extends Linking {
  /** The tsconfig, or its directory. By default each file goes by the one that governs it. */
  tsconfig?: string | undefined;
}

/** What a source file needs for its classes to carry their schemas. */
export interface Embedding extends Dependencies {
  /** In order of their offsets. None for a file that is to stay as it is. */
  insertions: Insertion[];
  /** Each names a place, a cause and a remedy. Any of them should fail the build. */
  errors: string[];
}

/** Works out what to add to each source file of a build. Keep one for as long as the build, or its watch, lasts. */
export class Embedder {
  /** By the path of a tsconfig. */
  private readonly programs = new Map<string | undefined, LiveProgram>();
  private readonly byFile = new Map<string, LiveProgram>();

  constructor(private readonly options: EmbedOptions = {}) {}

  /** @param text The file's TypeScript, as the build has it. Other files are read from the disk, as they are now. */
  embed(fileName: string, text: string): Embedding {
    const nothing = { insertions: [], errors: [], dependencies: [], missing: [] };
    if (!mayNeedSchemas(text)) return nothing;
    const path = resolve(fileName);
    const alone = ts.createSourceFile(path, text, ts.ScriptTarget.ESNext, true);
    const found =
      [LISTER, SDK_LISTER].some((name) => text.includes(name)) || contains(alone, mayHaveTools)
        ? this.read(path, text)
        : nothing;
    const exports = [...hiddenClasses(alone).values()].map(({ local, exported }) => ({
      at: text.length,
      text: `\nexport { ${local} as ${exported} };`,
    }));
    return { ...found, insertions: [...found.insertions, ...exports].sort((a, b) => a.at - b.at) };
  }

  private read(path: string, text: string): Embedding {
    const live = this.programOf(path);
    const attempt = () => {
      const { program, file } = live.with(path, text);
      const { hasTools, ...found } = insertionsFor(program, file, this.options);
      const files = hasTools ? [file] : [file, ...filesOfAncestors(program.getTypeChecker(), file)];
      return { ...found, ...dependenciesOf(live.project, program, files, hasTools) };
    };
    const found = attempt();
    if (live.isCurrent(found)) return found;
    live.rebuild();
    const fresh = attempt();
    live.isCurrent(fresh);
    return fresh;
  }

  private programOf(path: string): LiveProgram {
    const known = this.byFile.get(path) ?? [...this.programs.values()].find((it) => this.governs(it, path));
    const live = known ?? this.open(path);
    this.byFile.set(path, live);
    return live;
  }

  /** Reading a tsconfig lists its whole project, which is too slow to do for each file. */
  private governs({ project }: LiveProgram, path: string): boolean {
    if (this.options.tsconfig !== undefined) return true;
    const nearest = ts.findConfigFile(dirname(path), (it) => ts.sys.fileExists(it));
    const isBeside = nearest !== undefined && resolve(dirname(nearest)) === project.root;
    return isBeside && project.files.includes(path.replaceAll('\\', '/'));
  }

  private open(path: string): LiveProgram {
    const { tsconfig } = this.options;
    const [project] = tsconfig === undefined ? groupByProject([path]).keys() : [loadProject(tsconfig)];
    if (!project) throw new Error(`${path} is in no project.`);
    const live = this.programs.get(project.configs[0]) ?? new LiveProgram(project);
    this.programs.set(project.configs[0], live);
    return live;
  }
}

const isSubclass = (node: ts.Node): node is ts.ClassLikeDeclaration =>
  ts.isClassLike(node) && (node.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword) ?? false);

const mayHaveTools = (node: ts.Node) =>
  isSubclass(node) || (ts.isMethodDeclaration(node) && decoratorsOf(node).length > 0);

function filesOfAncestors(checker: ts.TypeChecker, file: ts.SourceFile): ts.SourceFile[] {
  const found: ts.SourceFile[] = [];
  contains(file, (node) => {
    if (isSubclass(node)) found.push(...ancestorsOf(checker, node).map((it) => it.getSourceFile()));
    return false;
  });
  return found.filter(({ hasNoDefaultLib }) => !hasNoDefaultLib);
}
