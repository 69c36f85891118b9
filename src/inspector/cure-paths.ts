import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Fault } from './protocol.js';

/** A source file as an error names it: heading a line, in a stack frame, or in quotes. */
const PLACE = /(?:^(?:at )?|\(|')([^\n(']+\.[cm]?[jt]sx?)(?=:\d|')/gm;
const MISSING = /Cannot find (?:module|package) '([^'\n]+)'/g;
const MOST_FOLDERS = 300;

function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    const own = entries.filter((it) => it.isDirectory() && it.name !== 'node_modules' && !it.name.startsWith('.'));
    return own.map(({ name }) => join(folder, name));
  } catch {
    // A folder that cannot be read holds nothing that could be imported.
    return [];
  }
}

/** Nearest first. */
function projectFolders(): string[] {
  const folders = [resolve()];
  for (const folder of folders) if (folders.length < MOST_FOLDERS) folders.push(...foldersIn(folder));
  return folders.slice(0, MOST_FOLDERS);
}

/** What to watch after a failure. The cure may be in a file that never loaded, or in one that does not exist yet. */
export function curePaths({ message, stack = '' }: Fault, loaded: Iterable<string>): string[] {
  const matches = (pattern: RegExp) => [...`${message}\n${stack}`.matchAll(pattern)].map(([, path = '']) => path);
  const files = [...loaded, ...matches(PLACE).map((path) => resolve(path))];
  const folders = [...new Set(files.map((path) => dirname(path)))];
  // The error does not say which file asked, or which extension it will have. An alias may lead anywhere.
  const missing = matches(MISSING).flatMap((name) => folders.map((folder) => resolve(folder, name)));
  const elsewhere = missing.length > 0 ? projectFolders() : [];
  return [...files, ...folders, ...missing, ...missing.map((path) => dirname(path)), ...elsewhere];
}
