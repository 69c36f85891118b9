import { existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type SourceNotes, digestOf } from '../schema/source-notes.js';
import { cachedReport } from './source-cache.js';
import { type Site, sourceFrames } from './stack-frames.js';

const known = new WeakMap<SourceNotes, string[]>();

/**
 * The tools, each as `Class.method`, whose schemas were edited between generating and building, if the source is at
 * hand. The generator is asked only if a file that it read has changed.
 */
export function editedTools(notes: SourceNotes, declared: Site): string[] {
  const edited = known.get(notes) ?? findEdits(notes, declared);
  known.set(notes, edited);
  return edited;
}

function findEdits(notes: SourceNotes, declared: Site): string[] {
  try {
    const entry = realpathSync(['', '.js'].map((end) => `${process.argv[1] ?? '.'}${end}`).find(existsSync) ?? '.');
    const root = [...foldersAbove(entry), process.cwd()].find((folder) => isRootOf(notes, folder));
    if (root === undefined) return [];
    const place = (path: string) => join(root, path);
    const saved = Object.entries(notes.files).flatMap(([file, digest]) => {
      const path = place(file);
      return existsSync(path) && digestOf(readFileSync(path, 'utf8')) !== digest ? [statSync(path).mtimeMs] : [];
    });
    if (saved.length === 0) return [];
    // After a later edit, the source no longer says what runs.
    if (sourceFrames(declared).length === 0 && Math.max(...saved) > lastBuilt(dirname(entry))) return [];
    const { tools } = cachedReport({
      files: [place(notes.module)],
      tsconfig: place(notes.tsconfig),
      paths: notes.paths.map(place),
    });
    return Object.keys(tools).filter((tool) => tools[tool]?.some((digest) => !notes.tools[tool]?.includes(digest)));
  } catch {
    // Some runtimes have no files, allow none to be read, or start no process.
    return [];
  }
}

function isRootOf({ name, tsconfig }: SourceNotes, folder: string): boolean {
  if (!existsSync(join(folder, tsconfig))) return false;
  const manifest = join(folder, 'package.json');
  return (existsSync(manifest) ? (JSON.parse(readFileSync(manifest, 'utf8')) as { name?: string }) : {}).name === name;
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
