import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { ORM } from './fixtures/orm.js';
import { scratchProject } from './fixtures/scratch.js';
import { generate } from './generate.js';

const entities = `
  import { Exclude } from 'class-transformer';
  import { IsEmail, IsEmpty, IsInt, IsString, ValidateNested } from 'class-validator';
  import { Entity } from 'typeorm';
  @Entity() export class Author {
    @IsEmail() email!: string;
    @IsString() bio: string = 'None';
    @Exclude() password!: string;
    greet() {}
  }
  @Entity() export class Post { at!: Date; image?: Uint8Array; editor!: Promise<Author>; replies!: Post[] }
  export class Line { @IsEmpty({ groups: ['create'] }) @IsInt({ groups: ['update'] }) id?: number; @IsEmail() to!: string }
  export class Batch { @ValidateNested() lines!: Line[] }`;

// Nothing loads this file, and its constant is made by a call.
const draft = `
  import { MinLength } from 'class-validator';
  const LEAST = Number('3');
  export class Draft { @MinLength(LEAST) title!: string }`;

const tools = `
  import { extractTools, tool } from 'toolwright';
  import type { Create, Decimal, DeepPartial, Linked30 } from 'typeorm';
  import type { Where } from 'typeorm/find-options/where';
  import type { Draft } from './draft';
  import type { Author, Batch, Line, Post } from './entities';
  class Store {
    @tool('.') create(data: Create): unknown { return data; }
    @tool('.') price(amount: Decimal) { return amount.constructor.name + amount.text; }
    @tool('.') patch(author: DeepPartial<Author>): unknown { return { ...author }; }
    @tool('.') pick(author: Pick<Author, 'bio'>): unknown { return { ...author }; }
    @tool('.') edit(post: DeepPartial<Post>) { return post.replies?.[0]?.at instanceof Date; }
    @tool('.') publish(post: Post) { return Object.keys(post); }
    @tool('.') find(where: Where<Author>): unknown { return where; }
    @tool('.') linked(root: Linked30): unknown { return root; }
    @tool('.') save(draft: Draft) { return draft.constructor.name; }
    /** @param line @groups create */
    @tool('.') add(line: Line): unknown { return line; }
    /** @param batch @groups update */
    @tool('.') change(batch: Batch): unknown { return batch; }
  }
  class Ungrouped { @tool('.') add(line: Line) {} }
  export const tools = extractTools(new Store());
  export const ungrouped = () => extractTools(new Ungrouped());`;

const json = { meta: { a: [1, null, { b: 'c' }] }, price: '1.5', views: 2 };
const to = 'ada@example.com';
const calls: [tool: string, args: object, outcome: unknown][] = [
  ['create', json, json],
  ['create', { ...json, logo: {} }, /logo/],
  ['price', { amount: '0.10' }, 'Decimal0.10'],
  ['price', { amount: 'ten' }, /amount/],
  ['patch', { email: to }, { email: to }],
  ['patch', {}, {}],
  ['patch', { email: 'ada' }, /email/],
  ['patch', { password: 'x' }, /password/],
  ['pick', { bio: 'Hi' }, { bio: 'Hi' }],
  ['pick', {}, /bio.*required/],
  ['edit', { replies: [{ at: '2030-01-31T09:00:00Z' }] }, true],
  ['publish', { at: '2030-01-31T09:00:00Z', replies: [] }, ['at', 'replies']],
  ['find', { email: 'ada' }, { email: 'ada' }],
  ['find', { password: 'x' }, /password/],
  ['linked', { a: { b: {} } }, { a: { b: {} } }],
  ['linked', { a: { c: 1 } }, /a\.c/],
  ['save', { title: 'Long' }, 'Draft'],
  ['save', { title: 'No' }, /title/],
  ['add', { to }, { to }],
  ['add', { to, id: 1 }, /id/],
  ['change', { lines: [{ to, id: 1 }] }, { lines: [{ to, id: 1 }] }],
  ['change', { lines: [{ to }] }, /id.*required/],
  ['change', { lines: [{ to: 'ada', id: 1 }] }, /email/],
];

const project = (files) =>
  scratchProject({ ...ORM, 'package.json': { name: 'app' }, ...files }, ['class-validator', 'class-transformer']);

describe('run from source', () => {
  let results, refusal;
  beforeAll(() => {
    const main = `
      import { tools, ungrouped } from './tools';
      let refusal;
      try { ungrouped(); } catch (error) { refusal = error.message; }
      Promise.all(${JSON.stringify(calls)}.map(([name, args]) => tools.call(name, args))).then((all) =>
        console.log(JSON.stringify({ refusal, results: all.map((it) => (it.ok ? it.value : { error: it.text })) })));`;
    const cwd = project({ 'entities.ts': entities, 'draft.ts': draft, 'tools.ts': tools, 'main.ts': main });
    const output = execFileSync(process.execPath, ['-r', resolve('node_modules/tsx/dist/cjs/index.cjs'), 'main.ts'], {
      cwd,
    });
    ({ results, refusal } = JSON.parse(String(output)));
  }, 120_000);

  test.each(calls.map((call, index) => [...call, index] as const))('%s %j', (_, __, outcome, index) => {
    expect(results[index]).toEqual(outcome instanceof RegExp ? { error: expect.stringMatching(outcome) } : outcome);
  });

  test('groups that contradict each other have to be chosen between', () => {
    expect(refusal).toMatch(/Line\.id must be both empty and given.*@groups/);
  });
});

test('generate refuses a field that would be shown, and nothing that is injected or hidden', () => {
  const source = `
    import { IsString } from 'class-validator';
    import { tool, toolset } from 'toolwright';
    export class Upload { bytes!: Uint8Array }
    export class Named { @IsString() name!: string; bytes?: Uint8Array }
    @toolset({ inject: { db: () => new Map() } })
    export class Base { @tool('.') shared(db: Map<string, string>) {} }
    export class Files extends Base {
      @tool('.') inherited(db: Map<string, string>) {}
      @tool('.') beside(db: Map<string, string>, size: bigint) {}
      @tool('.') nested(files: { first: Upload }) {}
      @tool('.') hidden(file: Named) {}
      @tool('.', { inject: { bytes: () => new Uint8Array() } }) filled(file: Upload) {}
    }`;
  const { modules } = generate(join(project({ 'files.ts': source }), 'tsconfig.json'), [{ paths: [] }]);
  expect(modules[0].errors).toEqual([
    expect.stringMatching(/Files\.beside\(size\): .*bigint/),
    expect.stringMatching(/Files\.nested\(files\): in `first\.bytes`.*base64/),
  ]);
}, 120_000);
