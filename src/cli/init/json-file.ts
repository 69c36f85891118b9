import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { isRecord } from '../../core/json.js';
import { ToolwrightError } from '../../index.js';
import { parseJsonc } from '../parse-jsonc.js';

/** The fields of a package.json that `init` reads. */
interface Manifest {
  scripts?: Record<string, string | undefined>;
  dependencies?: Record<string, string | undefined>;
  devDependencies?: Record<string, string | undefined>;
}

/** A JSON file, with or without comments, that can gain fields and keep the rest of its text. */
export class JsonFile {
  readonly content: Manifest;
  private readonly mark: string;
  private body: string;

  constructor(readonly path: string) {
    const text = readFileSync(path, 'utf8');
    this.mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.body = text.slice(this.mark.length);
    const { value: content = {}, fault } = parseJsonc(this.body);
    if (fault || !isRecord(content)) {
      const { line = 1, cause = 'not an object' } = fault ?? {};
      const message = `${relative('.', path)}:${line} cannot be read (${cause}). Correct it; nothing was changed.`;
      throw new ToolwrightError('invalid_project', message);
    }
    this.content = content;
  }

  get text(): string {
    return this.mark + this.body;
  }

  /** @param first Put a new field before the others, where no trailing comment is parted from its line. */
  set(path: string[], value: unknown, first = false): void {
    const indent = /^[ \t]+(?=")/m.exec(this.body)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: indent.startsWith(' '),
      tabSize: indent.startsWith(' ') ? indent.length : 4,
    };
    const getInsertionIndex = first ? () => 0 : undefined;
    this.body = applyEdits(this.body, modify(this.body, path, value, { formattingOptions, getInsertionIndex }));
  }
}
