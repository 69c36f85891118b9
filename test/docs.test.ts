import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';

const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
const read = (path) => readFileSync(path, 'utf8');
const pages = ['README.md', ...filesIn('docs', /\.md$/)];

test('every TypeScript block in the docs compiles, as do the type tests', () => {
  const blocks = new Map();
  for (const page of pages) {
    const text = read(page);
    for (const block of text.matchAll(/^```ts\n([^]*?)^```$/gm)) {
      const line = text.slice(0, block.index).split('\n').length;
      blocks.set(resolve(`${page}.${line}.ts`), `${block[1]}\nexport {};`);
    }
  }
  const { options } = ts.getParsedCommandLineOfConfigFile(
    'tsconfig.json',
    { noEmit: true, types: ['node', 'jest'] },
    ts.sys,
  );
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => blocks.get(path) ?? ts.sys.readFile(path);
  const roots = [...blocks.keys(), resolve('test/fixtures/public-types.ts')];
  const program = ts.createProgram(roots, options, host);
  const faults = roots.flatMap((root) => {
    const file = program.getSourceFile(root);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  });
  expect(blocks.size).toBeGreaterThan(20);
  expect(ts.formatDiagnostics(faults, host)).toBe('');
}, 180_000);

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/^```[^]*?^```$/gm, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('every error code is in the manual', () => {
  const sources = ['src', 'toolsets'].flatMap((folder) => filesIn(folder, /^(?!.*(fixtures|\.test\.)).*\.[cm]?ts$/));
  const codes = sources.flatMap((path) =>
    [...read(path).matchAll(/(?:ToolwrightError\(|RunError\(|refusal\(|\{ code: )\s*'([a-z_]+)'/g)].map(
      ([, code]) => code,
    ),
  );
  const manual = pages.map(read).join('');
  expect([...new Set(codes)].filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
});

test.each(['', '/testing', '/local', '/stores', '/nest', '/mcp', '/interop', '/web', '/temporal'])(
  'docs/api.md names every export of toolwright%s',
  async (subpath) => {
    const names = Object.keys(await import(`toolwright${subpath}`));
    expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(read('docs/api.md')))).toEqual([]);
  },
);
