import { existsSync, readFileSync } from 'node:fs';
import { parseJsonc } from './parse-jsonc.js';

interface NestProject {
  type?: string;
  root?: string;
  compilerOptions?: { tsConfigPath?: string };
}

/** The tsconfig of each application, if the current directory is a Nest monorepo. */
export function nestApps(): string[] {
  if (!existsSync('nest-cli.json')) return [];
  const config = parseJsonc(readFileSync('nest-cli.json', 'utf8')).value as
    { projects?: Record<string, NestProject> } | undefined;
  return Object.values(config?.projects ?? {})
    .filter(({ type }) => type === 'application')
    .map(({ root = '.', compilerOptions }) => compilerOptions?.tsConfigPath ?? `${root}/tsconfig.app.json`);
}
