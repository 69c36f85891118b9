import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { toolwright } from './fixtures/cli.js';

const SERVER = `
import { Exclude } from 'class-transformer';
import { z } from 'zod';
import { Agent, ToolContext, createFunctionTool, extractTools, tool, toolset } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

interface Order { id: number; placed: Date; owner: { name: string; email: string }; note?: string }
interface Category { name: string; children: Category[] }
export class Account { name = ''; @Exclude() hash = ''; private pin = 0; greet() {} }

@toolset({ prefix: 'shop' })
export class Shop {
  @tool('Refund. */ export const x = 1;\\r\\nReally.', { inject: { userId: () => 'u1' }, omit: ['owner.email'] })
  async refund(orderId: number, userId: string, ctx: ToolContext, before?: Date): Promise<Order> { throw new Error(); }
  @tool('Browse.', { name: 'all-categories' }) categories(): Category[] { return []; }
  @tool('Show the account.') account() { return new Account(); }
  @tool('Count.', { omit: ['secret'] }) stock() { return { big: 1n, secret: '', tags: new Set<string>(), any: {} as unknown }; }
  @tool('Ask.', { external: true }) ask(question: string): 'yes' | 'no' { throw new Error(); }
}

const model = scriptedModel([]);
const find = (schema) => createFunctionTool(() => 1, { name: 'find', description: 'Find.', schema });
const billing = new Agent({ name: 'billing', model, tools: [find(z.object({ invoice: z.string() }))] });
export const agent = new Agent({
  name: 'front desk', model, handoffs: [billing], tools: [extractTools(new Shop()), find(z.object({ id: z.number() }))],
});
`;

const EXACT = `
import type { FrontDeskTools as Tools } from './tools.gen.js';
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const same = <A, B>(verdict: Same<A, B>) => verdict;
same<keyof Tools, 'shop_refund' | 'shop_all-categories' | 'shop_account' | 'shop_stock' | 'shop_ask' | 'find' | 'transfer_to_billing'>(true);
same<Tools['shop_refund']['input'], { orderId: number; before?: string }>(true);
same<Tools['shop_refund']['output'], { id: number; placed: string; owner: { name: string }; note?: string }>(true);
same<Tools['shop_all-categories']['output'][0]['children'][0]['children'][0]['name'], string>(true);
same<Tools['shop_account']['output'], { name: string }>(true);
same<Tools['shop_stock']['output'], { big: string; tags: string[]; any?: unknown }>(true);
same<Tools['find']['input'], { id: number } | { invoice: string }>(true);
`;

const partsIn = (sdk: string) => `
import type { UIDataTypes, UIMessage } from '${sdk}';
import type { FrontDeskTools } from './tools.gen.js';
export type Message = UIMessage<unknown, UIDataTypes, FrontDeskTools>;
export const show = ({ parts }: Message) =>
  parts.map((part) => part.type === 'tool-shop_refund' && part.state === 'output-available' && part.input.orderId + part.output.id);
`;

const HOOK = `
import { type UIMessage, useChat } from '@ai-sdk/react';
import type { FrontDeskTools } from './tools.gen.js';
const { addToolOutput } = useChat<UIMessage<unknown, {}, FrontDeskTools>>();
void addToolOutput({ tool: 'shop_ask', toolCallId: '1', output: 'yes' });
// @ts-expect-error
void addToolOutput({ tool: 'shop_ask', toolCallId: '1', output: 'maybe' });
`;

const project = scratchProject(
  {
    'tsconfig.json': { compilerOptions: { module: 'nodenext', experimentalDecorators: true }, include: ['*.ts'] },
    'server.ts': SERVER,
    'web/tsconfig.json': { compilerOptions: { module: 'nodenext', strict: true, skipLibCheck: true, types: [] } },
    'web/exact.ts': EXACT,
    'web/six.ts': partsIn('ai'),
    'web/seven.ts': partsIn('ai-7'),
    'web/hook.ts': HOOK,
  },
  ['ai', 'ai-7', '@ai-sdk/react', 'zod', 'class-transformer'],
);

const types = (...flags) => toolwright(project, ['types', 'server.ts', '--out', 'web/tools.gen.ts', ...flags]);
const generated = () => readFileSync(join(project, 'web/tools.gen.ts'), 'utf8');
const buildPage = () =>
  new Promise<string>((done) => {
    const command = [resolve('node_modules/typescript/bin/tsc'), '-p', 'web', '--noEmit'];
    execFile(process.execPath, command, { cwd: project }, (error, stdout) => done(stdout || (error?.message ?? '')));
  });

test('a page has the types of the wire, in AI SDK 6 and 7, until a rename fails the check and then its build', async () => {
  expect(await types()).toMatchObject({ status: 0, stdout: expect.stringContaining('(7 tools)') });
  expect(generated()).not.toMatch(/import|email|userId|hash|secret/);
  expect(await buildPage()).toBe('');
  expect((await types('--check')).status).toBe(0);

  const before = generated();
  writeFiles(project, { 'server.ts': SERVER.replace('orderId', 'orderNumber').replace(' ask(', ' enquire(') });
  expect(await types('--check')).toMatchObject({ status: 1, stderr: expect.stringContaining('is stale') });
  expect(generated()).toBe(before);

  await types();
  const errors = await buildPage();
  expect(errors).toMatch(/six\.ts.*'orderId' does not exist/);
  expect(errors).toMatch(/seven\.ts.*'orderId' does not exist/);
  expect(errors).toMatch(/hook\.ts.*"shop_ask"/);
}, 240_000);

test('a module with no agent gives Tools, and a file of the project is never overwritten', async () => {
  const source = `import { tool } from 'toolwright';\nexport class Mail { constructor(key: string) {} @tool('Send.') send(to: string) {} }`;
  const directory = scratchProject({ 'mail.ts': source });
  await toolwright(directory, ['types', 'mail.ts', '--out', 'tools.gen.ts']);
  expect(readFileSync(join(directory, 'tools.gen.ts'), 'utf8')).toMatch(/type Tools = {[^]*input: { to: string };/);
  expect(await toolwright(directory, ['types', 'mail.ts', '--out', 'mail.ts'])).toMatchObject({ status: 1 });
  expect(readFileSync(join(directory, 'mail.ts'), 'utf8')).toBe(source);
}, 120_000);

test('a file is typed as the note in its place, and nested tools are there if they can wait', async () => {
  const source = `
    import { Agent, extractTools, image, tool } from 'toolwright';
    import { scriptedModel } from 'toolwright/testing';
    import { CodeTools } from 'toolwright/toolsets/code';
    export class Ledger { @tool('Book.', { needsApproval: true }) book(cents: number) {} @tool('Peek.') peek() {} }
    export class Form { @tool('Ask.', { external: true }) ask(): string { throw new Error(); } }
    export class Scans { @tool('Scan.') scan() { return { pages: [image(new URL('https://example.com/a.png'))] }; } }
    const model = scriptedModel([]);
    const clerk = new Agent({ name: 'Clerk', model, tools: extractTools(new Ledger()) });
    const code = new CodeTools({ tools: extractTools(new Form()) });
    export const desk = new Agent({ name: 'Desk', model, tools: [clerk.asTool(), extractTools(code), extractTools(new Scans())] });`;
  const directory = scratchProject({ 'desk.ts': source });
  expect(await toolwright(directory, ['types', 'desk.ts', '--out', 'tools.gen.ts'])).toMatchObject({ status: 0 });
  const text = readFileSync(join(directory, 'tools.gen.ts'), 'utf8');
  expect(text.match(/(?<=^ {2})\w+(?=: {)/gm)).toEqual(['clerk', 'run_javascript', 'scan', 'book', 'ask']);
  expect(text).toContain('output: { pages: string[] };');
}, 120_000);
