import picomatch from 'picomatch';

/**
 * A glob as a test of paths from its folder, in any letter case. One with no `/` matches a name at any depth.
 * Parentheses mean themselves, as in `Plans (2024)`.
 */
export function globToRegExp(glob: string): RegExp {
  const trimmed = glob
    .normalize()
    .replace(/\/$/, '')
    .replace(/(?<!\\)[()|]/g, '\\$&');
  const pattern = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  return picomatch.makeRe(pattern || '**', { dot: true, flags: 'is', windows: false });
}

/** Some file systems open the same file whatever invisible characters, last dots or stream name are added. */
const canonical = (path: string): string =>
  path.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}|:[^/]*|(?<![. ])[. ]+(?=[/:]|$)/gu, '');

/** Tests a path against the application's own globs, however the path is spelt. */
export function pathTest(globs: string[]): (path: string) => boolean {
  const anyOf = (some: string[]) => new RegExp(some.map((glob) => globToRegExp(glob).source).join('|') || '(?!)', 'is');
  // Most globs concern only the last name, which is much quicker to test.
  const byName = anyOf(globs.filter((glob) => !glob.includes('/')).map((glob) => `/${glob}`));
  const byPath = anyOf(globs.filter((glob) => glob.includes('/')));
  const matches = (path: string) => byName.test(path.slice(path.lastIndexOf('/') + 1)) || byPath.test(path);
  return (path) => {
    if (!/[^ -~]|:|[. ](\/|$)/.test(path)) return matches(path);
    return matches(canonical(path)) || matches(path.normalize());
  };
}
