import { existsSync, watch } from 'node:fs';
import pc from 'picocolors';
import { ToolwrightError } from '../core/errors.js';
import { GENERATED_HEADER, type Generated, generate, sameSchemas } from '../generator/index.js';
import { nestApps } from './nest-apps.js';
import { writeGenerated } from './write-generated.js';

export interface GenerateOptions {
  project?: string;
  out?: string;
  each?: boolean;
  check?: boolean;
  watch?: boolean;
}

/** `toolwright generate`. */
export function runGenerate(paths: string[], options: GenerateOptions): void {
  if (options.each && (options.out !== undefined || paths.length === 0)) {
    throw new ToolwrightError(
      'invalid_arguments',
      '--each writes a module inside each path. Give it paths, and no --out.',
    );
  }
  const targets = options.each ? paths.map((path) => ({ paths: [path] })) : [{ paths, out: options.out }];
  const projects = projectsOf(paths, options);
  const run = () => {
    const results = projects.map((project) => generate(project, targets));
    const succeeded = results.flatMap(({ modules }) => modules).map((it) => deliver(it, options.check ?? false));
    process.exitCode = succeeded.every(Boolean) ? 0 : 1;
    return results.flatMap(({ directories }) => directories);
  };
  const directories = run();
  if (options.watch) rerunOnChange(directories, run);
}

/** A Nest monorepo's own tsconfig holds every application, and one module for all would load them into each other. */
function projectsOf(paths: string[], { project, out }: GenerateOptions): string[] {
  const apps = project === undefined && paths.length === 0 ? nestApps() : [];
  if (apps.length > 1 && out !== undefined) {
    const message = `Each application gets a module of its own. With --out, name one: --project ${apps[0] ?? ''}`;
    throw new ToolwrightError('invalid_arguments', message);
  }
  return apps.length > 0 ? apps : [project ?? 'tsconfig.json'];
}

function deliver({ path, text, tools, hint, errors }: Generated, check: boolean): boolean {
  const isAsGood = (current: string) => check && sameSchemas(current, text);
  const { report, failure, isNew } = writeGenerated({ path, text, tools, header: GENERATED_HEADER, isAsGood }, check);
  const failures = failure ? [...errors, failure] : errors;
  for (const message of failures) console.error(`${pc.red('error')} ${message}`);
  if (failures.length > 0) return false;
  console.log(report);
  if (isNew && hint) console.log(pc.dim(hint));
  return true;
}

function rerunOnChange(initial: string[], run: () => string[]): void {
  const watched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const rerun = () => {
    try {
      follow(run());
    } catch (error) {
      if (!(error instanceof ToolwrightError)) throw error;
      console.error(`${pc.red('error')} ${error.message}`);
    }
  };
  const onChange = (_event: string, name: string | null) => {
    // A name with no extension may be a new directory.
    if (name && (name.endsWith('.gen.ts') || !/\.[cm]?tsx?$|^tsconfig.*\.json$|^[^.]+$/.test(name))) return;
    clearTimeout(timer);
    timer = setTimeout(rerun, 100);
  };
  const follow = (directories: string[]) => {
    // Watchers stay open from one run to the next, or a file saved during a run would go unseen.
    for (const directory of new Set(directories.filter((it) => !watched.has(it) && existsSync(it)))) {
      watched.add(directory);
      const watcher = watch(directory, (event, name) => {
        if (!existsSync(directory) && watched.delete(directory)) watcher.close();
        onChange(event, name);
      });
    }
  };
  follow(initial);
  console.log(pc.dim('Watching for changes.'));
}
