import { createHash } from 'node:crypto';

/** What `generate` read in the source that no compiler checks, in a form that can be looked for without one. */
export interface SourceNotes {
  /** The generated module. Paths are from the package's folder. */
  module: string;
  /** The module holds it, which tells this project's source from another's. */
  id: string;
  files: FileNotes[];
}

export interface FileNotes {
  path: string;
  /** The classes, interfaces and type aliases that were read. */
  owners: string[];
  /** The digest of their tags. */
  tags: string;
  /** Each declaration that gives a default, flattened, and how often the file has it. */
  defaults: [excerpt: string, count: number][];
}

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** Drops what a formatter may change: spacing, the kind of quotes, and a comma before a bracket. */
export const flatten = (code: string): string =>
  code
    .replace(/["`]/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/ ?([^\w$ ]) ?/g, '$1')
    .replace(/,(?=[)\]}])/g, '');

/** Counts an excerpt where nothing continues it: `limit=1` is in neither `limit=10` nor `limit=1*2`. */
export function occurrences(flat: string, excerpt: string): number {
  const endsInWord = /[\w$]$/.test(excerpt);
  const continues = endsInWord ? /^([\w$.*+?([|&-]|\/[^/*])/ : /^([.*+?([|&-]|\/[^/*])/;
  return flat
    .split(excerpt)
    .slice(1)
    .filter((after) => !continues.test(after)).length;
}

const HEAD = String.raw`(?:(?:export|default|declare|abstract)\s+)*(?:class|interface|type)\s+([\w$]+)(?=\s*(?:[{<=]|extends|implements))`;
/** A comment or one of class-transformer's marks, with the word after it; or the start of a declaration. */
const LANDMARK = new RegExp(
  String.raw`(/\*\*[^]*?\*/|@(?:Exclude|Expose)\([^()]*\))(?=\s*(?:${HEAD}|(?:@\w+\([^()]*\)\s*)*(?:(?:readonly|async|public)\s+)*([\w$]*)))|\b${HEAD}`,
  'g',
);
const SHAPING_TAG =
  /@(TJS-|items\.|(exclusive)?m(in|ax)|multipleOf|integer|pattern|format|unique|groups|default|Exclude|Expose)/i;

/** A digest of the comments that set limits within some declarations, and of what each is on. */
export function tagsIn(text: string, owners: string[]): string {
  const tags: string[] = [];
  let owner = '';
  for (const [, comment = '', commented, member = '', declared] of text.matchAll(LANDMARK)) {
    owner = commented ?? declared ?? owner;
    if (owners.includes(owner) && SHAPING_TAG.test(comment))
      tags.push(`${owner}.${member} ${comment.replace(/^[ \t]*\*(?!\/)/gm, '').replace(/\s+/g, '')}`);
  }
  return digestOf(tags.sort().join('\n'));
}
