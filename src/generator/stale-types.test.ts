import { join } from 'node:path';
import fc from 'fast-check';
import ts from 'typescript';
import { PRELUDE, editedTypes, written } from './fixtures/random-types.js';
import { scratchProject, writeFiles } from './fixtures/scratch.js';
import { generate } from './index.js';

const BASE = { target: 'es2022', module: 'nodenext', experimentalDecorators: true, skipLibCheck: true, types: [] };
const generated = (directory: string) => generate(directory, [{ paths: [] }]).modules[0];

/** The methods that TypeScript 6 says are stale. Any other complaint about the generated module is given whole. */
function refused(directory: string): string[] {
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(join(directory, 'tsconfig.json'), {}, ts.sys);
  const program = ts.createProgram(fileNames, options);
  return program
    .getSemanticDiagnostics(program.getSourceFile(join(directory, 'src/toolwright.gen.ts')))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))
    .map((text) => /\.(\w+) has changed\. Run `npx toolwright generate`/.exec(text)?.[1] ?? text);
}

function project(files, options = {}, packages = []): string {
  const directory = scratchProject(
    { 'tsconfig.json': { compilerOptions: { ...BASE, ...options } }, ...files },
    packages,
  );
  const { text, errors } = generated(directory);
  expect(errors).toEqual([]);
  writeFiles(directory, { 'src/toolwright.gen.ts': text });
  return directory;
}

test('after random edits, the compiler refuses the methods whose schemas changed, and no others', () => {
  const edits = fc.sample(editedTypes, { seed: Number(process.env.SEED ?? 1), numRuns: 150 });
  const files = (when: 'before' | 'after') => {
    const declared = [];
    const types = edits.map((it, n) => `export type A${n} = ${written(it[when], declared)};`);
    const body = when === 'after' ? 'console.log(1);' : '';
    const methods = edits.map((_, n) => {
      const uses = [
        `(value: types.A${n}) { ${body} }`,
        `(): Promise<types.A${n}> { ${body} throw 0; }`,
        `() { ${body} return { found: null as unknown as types.A${n} }; }`,
      ];
      return `@tool('Do.') m${n}${uses[n % 3]}`;
    });
    return {
      'src/types.ts': [PRELUDE, ...declared, ...types].join('\n'),
      'src/tools.ts': `import { tool } from 'toolwright';\nimport * as types from './types.js';
        export class Tools {\n${methods.join('\n')}\n}`,
    };
  };
  const schemas = (text: string) =>
    [...text.matchAll(/^ {4}"m\d+": \{[^]*?^ {4}\}/gm)].map(([it]) => it.replace(/,?"instanceOf":T\d+|\bT\d+/g, ''));

  const directory = project(files('before'), { strict: true });
  const before = schemas(generated(directory).text);
  expect(refused(directory)).toEqual([]);
  writeFiles(directory, files('after'));
  const changed = schemas(generated(directory).text).flatMap((it, n) => (it === before[n] ? [] : [`m${n}`]));
  const stale = refused(directory);
  expect(changed.length).toBeGreaterThan(50);
  expect(changed.filter((name) => !stale.includes(name))).toEqual([]);
  const whole = (tree, declared = []) => [written(tree, declared), ...declared].join('\n');
  const isUntouched = (n: number) => whole(edits[n].before) === whole(edits[n].after);
  expect(edits.filter((_, n) => isUntouched(n)).length).toBeGreaterThan(10);
  expect([...edits.keys()].filter((n) => isUntouched(n) && stale.includes(`m${n}`))).toEqual([]);
});

const ring = Array.from(
  { length: 80 },
  (_, n) => `interface R${n} { next?: R${(n + 1) % 80}; all: R${(n * 7) % 80}[] }`,
);
const AWKWARD = `import { tool, type ToolContext } from 'toolwright';
  import type { Observable } from 'rxjs';
  ${ring.join('\n')}
  type Json = string | null | Json[] | { [key: string]: Json };
  type Nest<T> = { value: T; inner?: Nest<T[]> };
  type Brand = string & { readonly brand: unique symbol };
  enum Level { Low, High }
  interface Order { id: number; note?: string }
  export class Line { sku!: string }
  export abstract class Crud<T> { @tool('Do.') save(item: T) { return item; } }
  export class Orders extends Crud<Order> {
    rows: Order[] = [];
    @tool('Do.') ring(first: R0): R1 { throw first; }
    @tool('Do.') json(value: Json, id: Brand, shout: Uppercase<string>, level = Level.Low): Nest<string> { throw [value, id, shout, level]; }
    @tool('Do.') protected guarded(_ctx: ToolContext, ...lines: Line[]) { return lines.length; }
    @tool('Do.') first() { return this.rows[0] ?? { none: true }; }
    @tool('Do.') evolving() { const found = []; found.push({ at: new Date(), gone: null }); return found; }
    @tool('Do.') async platform() { return { error: new Error(), page: await fetch(''), url: new URL(''), map: new Map<string, Order>(), bytes: new Uint8Array() }; }
    @tool('Do.') observed(): Observable<{ total: number }> { throw 0; }
    @tool('Do.') async *streamed() { yield { step: 1 }; }
    @tool('Do.') mixed(bag: { size: number; [key: string]: number }): { 'a-b': 1n; 10: ''; [key: \`x\${string}\`]: boolean } { throw bag; }
    @tool('Do.') either(flag: boolean) { return flag ? { a: 1 } : { b: [] }; }
  }`;

describe.each([
  ['strict', { strict: true, noUnusedLocals: true, declaration: true, verbatimModuleSyntax: true }],
  ['stricter', { strict: true, noUncheckedIndexedAccess: true, exactOptionalPropertyTypes: true }],
  ['lax', { strict: false }],
])('in a %s project', (_, options) => {
  test('only a change of schema is refused', () => {
    const directory = project({ 'src/tools.ts': AWKWARD }, options, ['rxjs']);
    const harmless = AWKWARD.replace('id: number; note?: string', 'readonly note?: string; id: number')
      .replace(/\bOrder\b/g, 'Purchase')
      .replace('sku!: string', 'sku!: string; private seen = 0; label() { return this.seen; }')
      .replace('return lines.length', 'return lines.length * 2');
    writeFiles(directory, { 'src/tools.ts': harmless });
    expect(refused(directory)).toEqual([]);

    const changed = AWKWARD.replace('note?:', 'note:')
      .replace('R5 { next?', 'R5 { more?: 1; next?')
      .replace('Low, High', 'Low, High, Top')
      .replace('sku!: string', 'sku!: number')
      .replace('total: number', 'total: number; tax: number')
      .replace('step: 1', 'step: 1, of: 2')
      .replace('size: number', 'size: 1')
      .replace(/.*either.*/, '');
    writeFiles(directory, { 'src/tools.ts': changed });
    expect(refused(directory).sort().join(' ')).toBe(
      'either first guarded json mixed observed platform ring save streamed',
    );
  });
});
