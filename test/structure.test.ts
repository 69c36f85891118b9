import { readFileSync, readdirSync } from 'node:fs';
import { relative } from 'node:path';
import ts from 'typescript';
import { subpaths } from '../scripts/build/entries.js';

const { options } = ts.parseJsonConfigFileContent(
  ts.readConfigFile('tsconfig.json', ts.sys.readFile).config,
  ts.sys,
  '.',
);

const sources = ['src', 'toolsets']
  .flatMap((top) => readdirSync(top, { recursive: true, encoding: 'utf8' }).map((path) => `${top}/${path}`))
  .filter((path) => /\.[cm]?tsx?$/.test(path) && !/\.test\.ts$|\/fixtures\//.test(path));

const entryPoints = Object.values<string>(subpaths('esm'));

function importsOf(path: string): string[] {
  const specifiers = ts.preProcessFile(readFileSync(path, 'utf8')).importedFiles.map(({ fileName }) => fileName);
  return specifiers
    .filter((specifier) => specifier.startsWith('.'))
    .flatMap((specifier) => ts.resolveModuleName(specifier, path, options, ts.sys).resolvedModule ?? [])
    .map(({ resolvedFileName }) => relative('.', resolvedFileName));
}

it('has no files that import each other in a circle, even for types', () => {
  const circles: string[] = [];
  const done = new Set<string>();
  function visit(path: string, trail: string[]) {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(' > '));
    else if (!done.has(path)) {
      for (const imported of new Set(importsOf(path))) visit(imported, [...trail, path]);
      done.add(path);
    }
  }
  for (const path of sources) visit(path, []);
  expect(importsOf('src/index.ts')).toContain('src/core/errors.ts');
  expect(circles).toEqual([]);
});

it('names each export of each entry point', () => {
  expect(entryPoints).toEqual(expect.arrayContaining(['src/index.ts', 'toolsets/sql/index.ts']));
  expect(entryPoints.filter((path) => /^export (type )?\*/m.test(readFileSync(path, 'utf8')))).toEqual([]);
});

it('documents each of them', () => {
  // Only the project's own files are needed, and reading the libraries' types would take most of the time.
  const program = ts.createProgram(sources, { ...options, noResolve: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const undocumented = entryPoints.flatMap((path) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)!)!).flatMap((exported) => {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const declarations = symbol.declarations ?? [];
      // The checker would also accept a comment that is inherited.
      if (declarations.some((node) => ts.getJSDocCommentsAndTags(node).some((doc) => doc.comment))) return [];
      return `${exported.name} in ${relative('.', declarations[0]?.getSourceFile().fileName ?? path)}`;
    }),
  );
  expect(undocumented).toEqual([]);
});
