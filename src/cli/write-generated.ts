import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';

export interface GeneratedFile {
  path: string;
  text: string;
  tools: number;
  /** The words that tell a file of this kind from one of the project's own. */
  header: string;
  /** Whether a file with other text will do. */
  isAsGood?: (current: string) => boolean;
}

export type Delivery =
  { report: string; isNew: boolean; failure?: undefined } | { report?: undefined; isNew?: undefined; failure: string };

/** Brings a generated file up to date, or with `check` only says whether it is. */
export function writeGenerated({ path, text, tools, header, isAsGood }: GeneratedFile, check: boolean): Delivery {
  const name = relative('.', path);
  const count = `${tools} ${tools === 1 ? 'tool' : 'tools'}`;
  // Git may have changed the line endings, and an editor may have added a byte order mark.
  const current = existsSync(path) ? readFileSync(path, 'utf8').replace(/^\uFEFF|\r/g, '') : undefined;
  const isNew = current === undefined;
  if (current === text || (current && isAsGood?.(current)))
    return { report: `${name} is up to date (${count}).`, isNew };
  if (current?.trim() && !current.includes(header))
    return { failure: `${name} was not written by this command, so it is left alone. Choose another file with --out.` };
  if (check) return { failure: `${name} is ${isNew ? 'missing' : 'stale'}. Run this command without --check.` };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return { report: `Wrote ${name} (${count}).`, isNew };
}
