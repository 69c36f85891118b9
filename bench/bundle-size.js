// The same small agent as a production bundle, beside the AI SDK's. Run: npm run bench:setup && node bench/bundle-size.js
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import { buildTools } from './built-tools.js';

const PROGRAMS = {
  Toolwright: `import { Agent, extractTools } from 'toolwright';
    import { OrderTools } from './tools/index.js';
    const agent = new Agent({ name: 'Orders', model: 'gpt-5-mini', tools: extractTools(new OrderTools(console.log)) });
    console.log((await agent.run('Order.')).output);`,
  'Toolwright, no agent': `import { extractTools } from 'toolwright';
    import { OrderTools } from './tools/index.js';
    console.log(await extractTools(new OrderTools(console.log)).list());`,
  'AI SDK': `import { openai } from '@ai-sdk/openai';
    import { generateText, stepCountIs, tool } from 'ai';
    import { zodOrder } from './zod-order.js';
    const tools = { place_order_0: tool({ description: 'Place an order.', inputSchema: zodOrder(), execute: console.log }) };
    console.log((await generateText({ model: openai('gpt-5-mini'), tools, prompt: 'Order.', stopWhen: stepCountIs(10) })).text);`,
};

// A project of its own, so that no optional peer of this repository's gets into a bundle.
const project = mkdtempSync(join(tmpdir(), 'toolwright-bundle-'));
const npm = (...args) =>
  execFileSync('npm', [...args, '--ignore-scripts', '--silent'], { cwd: project, encoding: 'utf8' }).trim();
const { dependencies } = (await import('./package.json', { with: { type: 'json' } })).default;
writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
const pinned = ['ai', '@ai-sdk/openai', 'zod', 'openai'].map((name) => `${name}@${dependencies[name]}`);
npm('install', '--prefer-offline', '--no-audit', `./${npm('pack', join(import.meta.dirname, '..'))}`, ...pinned);
buildTools(1);
cpSync(join(import.meta.dirname, 'dist/1'), join(project, 'tools'), { recursive: true });
cpSync(join(import.meta.dirname, 'overhead/runners/zod-order.js'), join(project, 'zod-order.js'));

const table = {};
for (const [name, contents] of Object.entries(PROGRAMS)) {
  const options = { bundle: true, minify: true, platform: 'node', format: 'esm', write: false, metafile: true };
  const { outputFiles, metafile } = await build({ stdin: { contents, resolveDir: project }, ...options });
  const [{ contents: bytes }] = outputFiles;
  table[name] = {
    kB: Math.round(bytes.length / 1000),
    gzipped: Math.round(gzipSync(bytes).length / 1000),
    compiler: Object.keys(metafile.inputs).some((path) => path.includes('node_modules/typescript')),
  };
}
console.table(table);
rmSync(project, { recursive: true });
