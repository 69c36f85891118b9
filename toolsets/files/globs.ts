import { runInNewContext } from 'node:vm';
import picomatch from 'picomatch';
import { refuse } from './errors.js';

const MAX_GLOB_LENGTH = 200;
const MAX_PARSE_MS = 1000;

/** Reads `\` as Windows writes it. Besides, picomatch never finishes parsing a glob that ends in four of them. */
const tidied = (glob: string): string => glob.normalize().replaceAll('\\', '/').replace(/\/$/, '');

/**
 * A glob as a test of paths from its folder, in any letter case. One with no `/` matches a name at any depth.
 * Parentheses mean themselves, as in `Plans (2024)`.
 */
function globToRegExp(glob: string): RegExp {
  const escaped = tidied(glob).replace(/[()|]/g, '\\$&');
  const pattern = escaped.includes('/') ? escaped.replace(/^\.?\//, '') : `**/${escaped}`;
  return picomatch.makeRe(pattern || '**', { dot: true, flags: 'is', windows: false });
}

/** Parsing can take exponential time too: POSIX classes are the known way, and the time limit is for any other. */
export function untrustedGlobToRegExp(glob: string): RegExp {
  const advice = `Give a glob of at most ${MAX_GLOB_LENGTH} characters, using only *, **, ?, [a-z] and {a,b}.`;
  if (glob.length > MAX_GLOB_LENGTH || glob.includes('[:')) throw refuse('invalid_pattern', advice);
  try {
    return runInNewContext('parse()', { parse: () => globToRegExp(glob) }, { timeout: MAX_PARSE_MS }) as RegExp;
  } catch (error) {
    throw refuse('invalid_pattern', advice, error);
  }
}

/** Some file systems open the same file whatever invisible characters, last dots or stream name are added. */
const canonical = (path: string): string =>
  path.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}|:[^/]*|(?<![. ])[. ]+(?=[/:]|$)/gu, '');

/** Tests a path against the application's own globs, however it is spelt. `aliases` gives other names for its last. */
export function pathTest(globs: string[], aliases: (name: string) => string[] = () => []): (path: string) => boolean {
  const anyOf = (some: string[]) => new RegExp(some.map((glob) => globToRegExp(glob).source).join('|') || '(?!)', 'is');
  // Most globs concern only the last name, which is much quicker to test.
  const byName = anyOf(globs.filter((glob) => !tidied(glob).includes('/')).map((glob) => `/${glob}`));
  const byPath = anyOf(globs.filter((glob) => tidied(glob).includes('/')));
  const matches = (path: string) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    return byName.test(name) || byPath.test(path) || aliases(name).some((alias) => byName.test(alias));
  };
  return (path) => {
    if (!/[^ -~]|:|[. ](\/|$)/.test(path)) return matches(path);
    return matches(canonical(path)) || matches(path.normalize());
  };
}
