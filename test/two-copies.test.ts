// One process may load both builds, as when an ES module application uses a CommonJS toolset.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import ts from 'typescript';

test('context, secrets and approvals pass between the ESM and the CommonJS copy', () => {
  const script = `
    import { createRequire } from 'node:module';
    import * as esm from 'toolwright';
    import { scriptedModel } from 'toolwright/testing';
    const cjs = createRequire(import.meta.url)('toolwright');
    const agentOf = ({ Agent }, name, tool, args) => new Agent({ name, tools: [tool], model: scriptedModel([
      { toolCalls: [{ name: tool.name, args }] },
      ({ messages }) => messages.at(-1).content,
    ]) });

    esm.registerSecret('sk-live');
    const options = { name: 'pay', description: 'Pay.', schema: { type: 'object' }, needsApproval: true };
    const inner = agentOf(cjs, 'inner', cjs.createFunctionTool((_, ctx) => ctx.context + ' sk-live', options), {});
    let innerOutput;
    const extractOutput = ({ output }) => (innerOutput = output);
    const outer = agentOf(esm, 'outer', inner.asTool({ extractOutput }), { input: 'Pay.' });
    const { state, pending } = await outer.run('Go.');
    await outer.resume(state, { [pending[0].id]: true }, { context: 'ada' });
    console.log(esm.Agent !== cjs.Agent, innerOutput);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  expect(printed).toBe('true ada [redacted]\n');
}, 60_000);

test('their declarations fit each other, under the options that tsc --init writes', () => {
  const path = resolve('test/two-copies.mts');
  const source = `
    import { Agent, openaiModel } from 'toolwright';
    import type * as cjs from 'toolwright' with { 'resolution-mode': 'require' };
    declare const tools: cjs.ToolRegistry, other: cjs.Agent, store: cjs.MemoryStore, signal: AbortSignal | undefined;
    const model = openaiModel('m', { apiKey: process.env.KEY, baseURL: process.env.URL });
    const agent = new Agent({ name: 'A', model, tools, handoffs: [other], stateSecret: process.env.SECRET });
    await agent.run('Hi', { signal, conversation: store.conversation('c') });
    await tools.call('t', {}, { signal });`;
  const options = { strict: true, exactOptionalPropertyTypes: true, module: ts.ModuleKind.NodeNext, types: ['node'] };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === path ? source : ts.sys.readFile(name));
  const program = ts.createProgram([path], options, host);
  expect(ts.formatDiagnostics(program.getSemanticDiagnostics(program.getSourceFile(path)), host)).toBe('');
  // An application need not have any integration's library.
  const loaded = program.getSourceFiles().map(({ fileName }) => fileName);
  expect(
    loaded.filter((name) =>
      /node_modules\/(?!typescript|@types\/node|undici-types|reflect-metadata|openai)/.test(name),
    ),
  ).toEqual([]);
}, 120_000);
