import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { SOURCE_FILE, mayNeedSchemas } from '../../core/may-need-schemas.js';
import { ts } from '../compiler.js';
import { type Project, createProgram, loadProject } from '../project.js';
import type { Dependencies } from './dependencies.js';

/** Changes whenever the file does. A missing file has one too. */
function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}` : '';
}

/** One project's program, kept for a whole build. It goes by the disk, so no watcher has to tell it of a change. */
export class LiveProgram {
  private program: ts.Program | undefined;
  private readonly parsed = new Map<string, { stamp: string; file: ts.SourceFile }>();
  /** What the build gave for a file, which an earlier plugin may have edited. */
  private readonly given = new Map<string, { stamp: string; text: string }>();
  /** How each file stood when the program first relied on it. */
  private stamps = new Map<string, string>();

  constructor(public project: Project) {}

  /** A program that has this text for the file. Other files may be out of date: see {@link isCurrent}. */
  with(path: string, text: string): { program: ts.Program; file: ts.SourceFile } {
    this.given.set(path, { stamp: stampOf(path), text });
    const kept = this.program?.getSourceFile(path)?.text === text ? this.program : undefined;
    const program = kept ?? this.rebuild();
    return { program, file: program.getSourceFile(path) as ts.SourceFile };
  }

  /** Whether these files are as the program took them to be. */
  isCurrent({ dependencies, missing }: Dependencies): boolean {
    // Each is looked at, so that the next call has a stamp to compare with.
    const changed = dependencies.filter((path) => {
      const stamp = stampOf(path);
      if (!this.stamps.has(path)) this.stamps.set(path, stamp);
      return this.stamps.get(path) !== stamp;
    });
    const hasAppeared = (path: string) => stampOf(path) !== (this.stamps.get(path) ?? '');
    return changed.length === 0 && !missing.some(hasAppeared);
  }

  rebuild(): ts.Program {
    const [tsconfig] = this.project.configs;
    if (this.program && tsconfig) this.project = loadProject(tsconfig);
    const stamps = new Map(this.project.configs.map((path) => [resolve(path), stampOf(path)]));
    // Taking them all at once spares a new program for each.
    const likely = this.project.files.filter(
      (path) => SOURCE_FILE.test(path) && mayNeedSchemas(ts.sys.readFile(path) ?? ''),
    );
    const asked = this.given.keys();
    this.program = createProgram(
      this.project,
      [...new Set([...likely.map((it) => resolve(it)), ...asked])],
      undefined,
      {
        program: this.program,
        sourceFile: (name, parse) => this.sourceFile(resolve(name), parse, stamps),
      },
    );
    this.stamps = stamps;
    return this.program;
  }

  private sourceFile(path: string, parse: (text: string) => ts.SourceFile, stamps: Map<string, string>) {
    const stamp = stampOf(path);
    stamps.set(path, stamp);
    const [before, given] = [this.parsed.get(path), this.given.get(path)];
    if (before?.stamp === stamp && given?.stamp !== stamp) return before.file;
    const text = given?.stamp === stamp ? given.text : ts.sys.readFile(path);
    if (text === undefined) return undefined;
    const file = before?.file.text === text ? before.file : parse(text);
    this.parsed.set(path, { stamp, file });
    return file;
  }
}
