// What bundling and minifying the package must leave as it is.
import { execFileSync } from 'node:child_process';
import { subpaths } from '../scripts/build/entries.js';

const LOADERS = { esm: '(id) => import(id)', cjs: 'createRequire(import.meta.url)' };

function evaluate(format: string, code: string) {
  const script = `import { createRequire } from 'node:module';
    const load = ${LOADERS[format]};
    console.log(JSON.stringify(await (async () => { ${code} })()));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }));
}

describe.each(Object.keys(LOADERS))('as %s', (format) => {
  test('exported functions and classes keep their names', () => {
    const ids = Object.keys(subpaths(format))
      .filter((name) => !name.startsWith('plugin'))
      .map((name) => (name === 'index' ? 'toolwright' : `toolwright/${name}`));
    const names = evaluate(
      format,
      `const all = (await Promise.all(${JSON.stringify(ids)}.map((id) => load(id)))).flatMap(Object.entries);
      return all.filter(([, value]) => typeof value === 'function').map(([key, { name }]) => [key, name]);`,
    );
    expect(names).toContainEqual(['SqlTools', 'SqlTools']);
    expect(names.filter(([key, name]) => key !== name)).toEqual([]);
  });

  test('subpaths share their classes, and a stack names its functions', () => {
    const [isShared, stack] = evaluate(
      format,
      `const [root, stores] = [await load('toolwright'), await load('toolwright/stores')];
      try {
        new stores.SqliteStore(':memory:', { table: '?' });
      } catch (error) {
        return [error instanceof root.ToolwrightError, error.stack];
      }`,
    );
    expect(isShared).toBe(true);
    expect(stack).toMatch(/^ToolwrightError: .*\n +at new SqlStore .*\n +at new SqliteStore /);
  });

  test('Nest builds a subclass of a ready-made toolset that was compiled without metadata, as by tsx', () => {
    const names = evaluate(
      format,
      `const [{ Module }, { NestFactory }] = [await import('@nestjs/common'), await import('@nestjs/core')];
      const bases = [
        [(await load('toolwright/toolsets/sql')).SqlTools, { files: 'docs' }],
        [(await load('toolwright/toolsets/files')).WritableFileTools, { root: 'docs' }],
        [(await load('toolwright/toolsets/documents')).DocumentTools, { root: 'docs' }],
        [(await load('toolwright/toolsets/code')).CodeTools, {}],
      ];
      const providers = bases.map(([Base, options]) => class extends Base { constructor() { super(options); } });
      class App {}
      Module({ providers })(App);
      const app = await NestFactory.createApplicationContext(App, { logger: false, abortOnError: false });
      return providers.map((Own) => Object.getPrototypeOf(app.get(Own).constructor).name);`,
    );
    expect(names).toEqual(['SqlTools', 'WritableFileTools', 'DocumentTools', 'CodeTools']);
  });

  test('the root loads only the packages that every run needs', () => {
    const files = evaluate(
      format,
      `const { Agent, openaiModel } = await load('toolwright');
      const reply = { choices: [{ message: { role: 'assistant', content: 'Hi' }, finish_reason: 'stop' }] };
      const model = openaiModel('m', { baseURL: 'http://127.0.0.1/v1', fetch: async () => Response.json(reply) });
      await new Agent({ name: 'A', model }).run('Hi');
      return Object.keys(createRequire(import.meta.url).cache);`,
    );
    const packages = files.flatMap((file) => /node_modules[\\/]([^\\/]+)/.exec(file)?.[1] ?? []);
    expect(packages).toContain('reflect-metadata');
    expect(packages.filter((name) => /^(openai|ajv|class-|yaml|minisearch|typescript)/.test(name))).toEqual([]);
  });
});
