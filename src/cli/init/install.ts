import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { ToolwrightError } from '../../index.js';
import { builtFile } from '../../core/built-file.js';
import { JsonFile } from './json-file.js';

const OTHER_LOCKFILES = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];

export function isInstalled(name: string): boolean {
  const folders = createRequire(resolve('package.json')).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name, 'package.json')));
}

/** Where this very copy came from: the file or git URL that npx was given, or else its own folder. */
function ownSource(): string {
  const root = builtFile('..');
  const holder = join(root, '..', '..', 'package.json');
  const spec = existsSync(holder) ? new JsonFile(holder).content.dependencies?.toolwright : undefined;
  if (spec?.startsWith('file:')) return resolve(holder, '..', spec.slice('file:'.length));
  return spec && /^(git|https?:)/.test(spec) ? spec : root;
}

/** Adds the package to a project that ran `init` through npx without it. */
export function installSelf(): void {
  const source = ownSource();
  // npm on Windows is a script that needs a shell, but npx says where its own code is.
  const npm = process.env.npm_execpath?.replace(/npx-cli\.js$/, 'npm-cli.js');
  const [command = '', ...start] = npm?.endsWith('npm-cli.js') ? [process.execPath, npm] : ['npm'];
  const isNpmProject = !OTHER_LOCKFILES.some(existsSync);
  const args = [...start, 'install', '--no-audit', '--no-fund', source];
  if (isNpmProject && spawnSync(command, args, { stdio: ['ignore', 2, 2] }).status === 0) return;
  throw new ToolwrightError(
    'not_installed',
    `The project is set up, but does not have toolwright yet. Add ${source} with your package manager.`,
  );
}
