import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { type ParseError, applyEdits, modify, parse, printParseErrorCode } from 'jsonc-parser';
import { isRecord } from '../../core/json.js';
import { ToolwrightError } from '../../index.js';

/** The fields of a package.json that `init` reads. */
interface Manifest {
  scripts?: Record<string, string | undefined>;
  dependencies?: Record<string, string | undefined>;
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
    const errors: ParseError[] = [];
    const content: unknown = parse(this.body, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
    const [error] = errors;
    if (error || !isRecord(content)) {
      const line = this.body.slice(0, error?.offset ?? 0).split('\n').length;
      const problem = error ? printParseErrorCode(error.error) : 'not an object';
      const message = `${relative('.', path)}:${line} cannot be read (${problem}). Correct it; nothing was changed.`;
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
