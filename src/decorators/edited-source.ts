import { existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type FileNotes, type SourceNotes, flatten, occurrences, tagsIn } from '../schema/source-notes.js';
import { type Site, sourceFrames } from './stack-frames.js';

const unchanged = new WeakSet<SourceNotes>();

/** The file in which a limit or a default was edited between generating and building, if the source is at hand. */
export function editedSource(notes: SourceNotes, declared: Site): string | undefined {
  if (unchanged.has(notes)) return undefined;
  const edited = findEdit(notes, declared);
  if (!edited) unchanged.add(notes);
  return edited;
}

function findEdit(notes: SourceNotes, declared: Site): string | undefined {
  try {
    const entry = realpathSync(['', '.js'].map((end) => `${process.argv[1] ?? '.'}${end}`).find(existsSync) ?? '.');
    const root = [...foldersAbove(entry), process.cwd()].find((folder) => {
      const module = join(folder, notes.module);
      return existsSync(module) && readFileSync(module, 'utf8').includes(notes.id);
    });
    if (root === undefined) return undefined;
    // An edit made after the build is not in what runs.
    const isRunning = (path: string) =>
      sourceFrames(declared).length > 0 || statSync(path).mtimeMs <= lastBuilt(dirname(entry));
    return notes.files.find((file) => {
      const path = join(root, file.path);
      return existsSync(path) && differs(readFileSync(path, 'utf8'), file) && isRunning(path);
    })?.path;
  } catch {
    // Some runtimes have no files, or allow none to be read.
    return undefined;
  }
}

function differs(text: string, { owners, tags, defaults }: FileNotes): boolean {
  const flat = defaults.length > 0 ? flatten(text) : '';
  return tagsIn(text, owners) !== tags || defaults.some(([excerpt, count]) => occurrences(flat, excerpt) < count);
}

const foldersAbove = (path: string): string[] =>
  path === dirname(path) ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** An incremental build rewrites only some files, so the newest one tells its time. */
function lastBuilt(folder: string): number {
  return readdirSync(folder, { withFileTypes: true }).reduce((latest, entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? latest : Math.max(latest, lastBuilt(path));
    return /\.[cm]?js$/.test(path) ? Math.max(latest, statSync(path).mtimeMs) : latest;
  }, 0);
}
