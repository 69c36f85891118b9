import { existsSync, mkdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import pc from 'picocolors';
import { ToolwrightError } from '../core/errors.js';
import { GENERATED_HEADER, type Generated, generate } from '../generator/index.js';

export interface GenerateOptions {
  project: string;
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
  const run = () => {
    const { modules, directories } = generate(options.project, targets);
    const succeeded = modules.map((module) => deliver(module, options.check ?? false));
    process.exitCode = succeeded.every(Boolean) ? 0 : 1;
    return directories;
  };
  const directories = run();
  if (options.watch) rerunOnChange(directories, run);
}

function deliver({ path, text, tools, errors }: Generated, check: boolean): boolean {
  const name = relative('.', path);
  // Git may have changed the line endings, and an editor may have added a byte order mark.
  const current = existsSync(path) ? readFileSync(path, 'utf8').replace(/^\uFEFF|\r/g, '') : undefined;
  const failures = [...errors];
  if (current?.trim() && !current.includes(GENERATED_HEADER)) {
    failures.push(`${name} was not written by toolwright, so it is left alone. Choose another file with --out.`);
  } else if (current !== text && check) {
    failures.push(`${name} is ${current === undefined ? 'missing' : 'stale'}. Run this command without --check.`);
  } else if (current !== text) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  for (const failure of failures) console.error(`${pc.red('error')} ${failure}`);
  if (failures.length > 0) return false;
  const count = `${tools} ${tools === 1 ? 'tool' : 'tools'}`;
  console.log(current === text ? `${name} is up to date (${count}).` : `Wrote ${name} (${count}).`);
  if (current === undefined)
    console.log(pc.dim('Import its registerSchemas(), and call it once before extractTools().'));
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
    for (const directory of directories.filter((it) => !watched.has(it) && existsSync(it))) {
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
