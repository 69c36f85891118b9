import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type Project, loadProject } from '../../generator/index.js';
import { planBundler } from './bundler.js';
import type { Change } from './change.js';
import { JsonFile } from './json-file.js';
import { planNest } from './nest.js';
import { TSCONFIG, firstToolset } from './templates.js';

export interface Plan {
  changes: Change[];
  toolset: Change;
  isNest: boolean;
  needsCompiler: boolean;
  /** What is left to do for the build to have schemas. */
  buildSteps: string[];
}

const DECORATOR_OPTIONS = ['experimentalDecorators', 'emitDecoratorMetadata'] as const;
const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** Works out what the project in the current directory lacks. It writes nothing, so a faulty file stops it all. */
export function planInit(): Plan {
  const manifest = existsSync('package.json') ? new JsonFile('package.json') : undefined;
  const dependencies = { ...manifest?.content.dependencies, ...manifest?.content.devDependencies };
  const isNest = '@nestjs/core' in dependencies;
  const project = findProject();
  const tsconfig = relative('.', project?.configs[0] ?? 'tsconfig.json');
  const toolset = planToolset(project, isNest);
  const bundler = isNest ? undefined : planBundler(manifest?.content.scripts?.build);
  const nest = isNest ? planNest() : undefined;
  const build = nest ?? [bundler?.change ?? planManifest(manifest, tsconfig)];
  const changes = [...build, planTsconfig(project, tsconfig, 'class-validator' in dependencies), toolset];
  const generated = relative('.', join(sourceFolder(project), 'toolwright.gen.ts'));
  const register = `The build writes ${generated}. Call its registerSchemas() first thing in ${isNest ? 'main.ts' : 'your entry point'}.`;
  const buildSteps = (nest ?? bundler) ? [bundler?.step ?? []].flat() : [register];
  return { changes, toolset, isNest, needsCompiler: !bundler && !('typescript' in dependencies), buildSteps };
}

/** A tsconfig that only refers to others has no options worth setting. */
function findProject(): Project | undefined {
  if (!existsSync('tsconfig.json')) return undefined;
  const root = loadProject('tsconfig.json');
  const referenced = root.files.length > 0 ? [] : root.references.filter(existsSync).map(loadProject);
  return referenced.find(({ files }) => files.length > 0) ?? root;
}

function planManifest(manifest: JsonFile | undefined, tsconfig: string): Change {
  const file = 'package.json';
  const generate = `toolwright generate${tsconfig === 'tsconfig.json' ? '' : ` --project ${tsconfig.replaceAll(sep, '/')}`}`;
  if (!manifest) {
    const name =
      basename(resolve('.'))
        .toLowerCase()
        .replace(/[^a-z0-9-]+/g, '-')
        .replace(/^-|-$/g, '') || 'tools';
    const text = asJson({ name, private: true, type: 'module', scripts: { prebuild: generate, build: 'tsc' } });
    return { file, action: 'created', detail: 'generate runs before build', text };
  }

  const { scripts = {} } = manifest.content;
  const runsGenerate = (name: string) => scripts[name]?.includes('toolwright generate');
  // `nest start` compiles without going through the build script.
  const compiling = ['build', ...Object.keys(scripts).filter((name) => scripts[name]?.includes('nest start'))];
  const unwired = compiling.filter((name) => !runsGenerate(name) && !runsGenerate(`pre${name}`));
  if (unwired.length === 0) return { file, action: 'kept', detail: 'it already runs generate' };
  for (const name of unwired)
    manifest.set(['scripts', `pre${name}`], [scripts[`pre${name}`], generate].filter(Boolean).join(' && '));
  if (scripts.build === undefined) manifest.set(['scripts', 'build'], 'tsc');
  return { file, action: 'updated', detail: `generate runs before ${unwired.join(', ')}`, text: manifest.text };
}

const codeOf = (path: string) => readFileSync(path, 'utf8').replace(/\/\*[^]*?\*\/|`[^`]*`/g, '');

function planTsconfig(project: Project | undefined, file: string, hasDtos: boolean): Change {
  if (!project) return { file, action: 'created', detail: 'decorators are on', text: asJson(TSCONFIG) };
  const { options, files } = project;
  const keep = (detail: string): Change => ({ file, action: 'kept', detail });
  const missing = DECORATOR_OPTIONS.filter((name) => options[name] !== true);
  if (missing.length === 0) return keep('decorators are already on');

  const refused = missing.find((name) => options[name] === false);
  if (refused) return keep(`${refused} is false. @tool works without it; class-validator DTOs may not`);
  if (!options.experimentalDecorators && !hasDtos && files.some((path) => /^\s*@[\w$]/m.test(codeOf(path)))) {
    return keep('the project uses standard decorators. @tool works with them; class-validator DTOs do not');
  }
  const json = new JsonFile(file);
  for (const name of missing.toReversed()) json.set(['compilerOptions', name], true, true);
  return { file, action: 'updated', detail: `${missing.join(' and ')} set`, text: json.text };
}

function planToolset(project: Project | undefined, isNest: boolean): Change {
  const file = relative('.', join(sourceFolder(project), isNest ? 'greeting.tools.ts' : 'tools.ts'));
  if (existsSync(file)) return { file, action: 'kept', detail: 'it already exists' };
  const own = project?.files.find((path) => /^\s*@tool\(/m.test(codeOf(path)));
  if (own) return { file: relative('.', own), action: 'kept', detail: 'it has tools already' };
  return { file, action: 'created', detail: 'a first toolset', text: firstToolset(isNest) };
}

/** `src`, unless the project keeps its code elsewhere. */
function sourceFolder(project: Project | undefined): string {
  const src = resolve(project?.root ?? '.', 'src');
  const folders = project?.files.map((file) => dirname(resolve(file))) ?? [];
  if (folders.some((folder) => (folder + sep).startsWith(src + sep))) return src;
  return project?.options.rootDir ?? folders.sort((a, b) => a.length - b.length)[0] ?? src;
}
