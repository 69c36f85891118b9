import { transformSync } from '@swc/core';
import { type BuildOptions, buildSync } from 'esbuild';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchProject } from '../src/generator/fixtures/scratch.js';

const source = readFileSync('test/fixtures/dto-app/app.ts', 'utf8');
const compiled = transformSync(source, {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
}).code;
const PACKAGES = ['class-validator', 'class-transformer', 'reflect-metadata', 'tsx'];

const node = (cwd: string, ...args: string[]) =>
  execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

function bundled(options: BuildOptions): string {
  const cwd = scratchProject({ 'app.js': compiled }, PACKAGES);
  const common = { bundle: true, minify: true, platform: 'node', logLevel: 'error' } as const;
  buildSync({ entryPoints: [join(cwd, 'app.js')], outfile: join(cwd, 'bundle.cjs'), ...common, ...options });
  return node(cwd, 'bundle.cjs');
}

describe.each<[string, () => string]>([
  ['emitted metadata alone', () => node(scratchProject({ 'app.js': compiled }, PACKAGES), 'app.js')],
  [
    'source, with no emitted metadata',
    () => node(scratchProject({ 'app.ts': source }, PACKAGES), '--import=tsx', 'app.ts'),
  ],
  ['a minified bundle', () => bundled({})],
  // webpack's default, which gives the application another build of class-transformer than Node would.
  ['a bundle of the `module` builds', () => bundled({ mainFields: ['module', 'main'] })],
  ['a bundle of the `es2015` builds', () => bundled({ mainFields: ['es2015', 'main'] })],
])('%s', (_name, run) => {
  let schema: any;
  let texts: string[];
  beforeAll(() => {
    ({ schema, texts } = JSON.parse(run()));
  });

  test('shows the DTO', () => {
    expect(schema.required).toEqual(['order_id', 'reason', 'confirm', 'lines', 'to']);
    expect(JSON.stringify(schema)).toContain('"count":{"type":"integer","minimum":1,"default":1}');
    expect(schema.properties).toEqual({
      order_id: { type: 'string', description: 'Must name an open order.' },
      reason: { type: 'string', enum: ['late', 'damaged'] },
      confirm: { type: 'boolean' },
      at: { type: 'string', format: 'date-time' },
      lines: { type: 'array', items: { $ref: expect.stringMatching(/^#\/\$defs\//) } },
      to: {
        anyOf: [
          expect.objectContaining({ required: ['kind', 'last4'] }),
          expect.objectContaining({ required: ['kind', 'iban'] }),
        ],
      },
    });
  });

  test('gives the method instances, and the model no excluded field', () => {
    expect(JSON.parse(texts[0]!)).toEqual({
      seen: {
        built: [true, true, true],
        keys: ['at', 'confirm', 'lines', 'orderId', 'reason', 'tenant', 'to'],
        year: 2030,
        dto: {
          tenant: 'acme',
          order_id: 'o1',
          reason: 'late',
          confirm: false,
          at: '2030-01-31T09:00:00.000Z',
          lines: [{ sku: 'A', count: 1, parts: [{ sku: 'B', count: 2 }] }],
          to: { kind: 'bank', iban: 'DE89370400440532013000' },
        },
      },
    });
  });

  test('reports the faults of the schema and of the validators together', () => {
    expect(texts[1]!.match(/^- .*/gm)!.sort()).toEqual([
      expect.stringMatching(/^- approved: is not a known key/),
      '- lines[0].count: must be at least 1',
      '- order_id: must name an open order',
      '- to.iban: must be an IBAN',
    ]);
  });
});

test("a field that a subclass declares required is required, whatever its parent's @IsOptional() says", () => {
  const dto = `import { IsOptional, IsString } from 'class-validator';
    export class Draft {
      @IsOptional() @IsString() title?: string;
      @IsOptional() @IsString() note?: string;
      @IsOptional() @IsString() loose!: string;
    }
    export class Post extends Draft { declare title: string; }`;
  const app = `import { extractTools, tool } from 'toolwright';
    import { Post } from './dto.js';
    export class Blog { @tool('Publish.') publish(post: Post) { return post.title; } }
    console.log(JSON.stringify(extractTools(new Blog()).get('publish')!.inputSchema));`;
  const schema = JSON.parse(node(scratchProject({ 'app.ts': app, 'dto.ts': dto }, PACKAGES), '--import=tsx', 'app.ts'));
  expect([schema.required, schema.properties.title]).toEqual([['title'], { type: 'string' }]);
});

test('a bundle that hides class-transformer from Toolwright is refused', () => {
  expect(() => bundled({ external: ['toolwright'] })).toThrow(
    /Bundle toolwright, class-validator and class-transformer together/,
  );
});

describe.each(['cjs', 'esm'] as const)('a %s bundle with only @Exclude', (format) => {
  const app = `import { Exclude } from 'class-transformer';
    import { ToolRegistry, createFunctionTool } from 'toolwright';
    class User { id = 1; hash = 'secret'; }
    Exclude()(User.prototype, 'hash');
    const tool = createFunctionTool((_input) => new User(), { name: 'user', description: 'A user.' });
    new ToolRegistry([tool]).call('user', { input: '' }).then(({ text, error }) => console.log(error?.code ?? text));`;
  function run(external: string[]) {
    const cwd = scratchProject({ 'app.js': app }, PACKAGES);
    const outfile = join(cwd, format === 'cjs' ? 'bundle.cjs' : 'bundle.mjs');
    buildSync({
      entryPoints: [join(cwd, 'app.js')],
      outfile,
      bundle: true,
      minify: true,
      platform: 'node',
      format,
      external,
    });
    const { stdout, stderr } = spawnSync(process.execPath, [outfile], { encoding: 'utf8' });
    return stdout + stderr;
  }

  test('is refused when class-transformer is inside and Toolwright is not', () => {
    expect(run(['toolwright'])).toContain('transformer_unreachable');
  });

  test('is honoured when both are outside', () => {
    expect(run(['toolwright', 'class-transformer']).trim()).toBe('{"id":1}');
  });
});

test('an application without DTOs loads neither library', () => {
  const script = `const { createFunctionTool, ToolRegistry } = require('toolwright');
    class Row { id = 1; }
    const tool = createFunctionTool((_input) => new Row(), { name: 'row', description: 'A row.' });
    new ToolRegistry([tool]).call('row', { input: '' }).then(({ text }) => {
      console.log(text, Object.keys(require.cache).filter((file) => /class-(validator|transformer)/.test(file)).length);
    });`;
  expect(node(scratchProject({ 'app.cjs': script }), 'app.cjs').trim()).toBe('{"id":1} 0');
});
