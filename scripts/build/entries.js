import { existsSync, readFileSync, readdirSync } from 'node:fs';

export const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const targetsOf = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(targetsOf));

/** dist/FORMAT/NAME.js is built from NAME.ts or NAME/index.ts, in src/ or at the top. */
const sourceOf = (name) =>
  [`src/${name}.ts`, `src/${name}/index.ts`, `${name}/index.ts`].find((path) => existsSync(path));

function expand(name) {
  if (!name.endsWith('*')) return [name];
  const folder = name.slice(0, -1);
  return readdirSync(folder)
    .map((child) => folder + child)
    .filter(sourceOf);
}

function entriesIn(targets, format) {
  const built = new RegExp(`^(?:\\./)?dist/${format}/(.+)\\.js$`);
  const names = targetsOf(targets).flatMap((target) => (built.test(target) ? expand(built.exec(target)[1]) : []));
  const lost = names.find((name) => !sourceOf(name));
  if (lost)
    throw new Error(`package.json names dist/${format}/${lost}.js, but there is no src/${lost}.ts or its index.`);
  return Object.fromEntries(names.map((name) => [name, sourceOf(name)]));
}

/** The source of each file that users import, by its name in dist/FORMAT. */
export const subpaths = (format) => entriesIn(manifest.exports, format);

/** The subpaths whose `types` serve both formats. */
export function typedOnce() {
  const shared = Object.values(manifest.exports).filter(({ types }) => types);
  return entriesIn(shared, 'cjs');
}

/** What runs only in a build, or in a process or thread of its own, and so is needed in one format only. */
export const programs = {
  ...entriesIn(manifest.bin, 'esm'),
  'cli/import-hooks': 'src/cli/load/import-hooks.ts',
  'cli/inspector-hooks': 'src/inspector/host/import-hooks.ts',
  'cli/inspector-host': 'src/inspector/host/main.ts',
  generator: 'src/generator/index.ts',
  'generator-child': 'src/generator/child.ts',
};
