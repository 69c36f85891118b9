// Times `toolwright call` and `lint` on a TypeScript module, beside a script that makes the same call under tsx.
// It prints CPU time, children included. After a build: node bench/cli.js
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const CLI = `node ${resolve('dist/esm/cli/main.js')}`;
const COMMANDS = {
  call: `${CLI} call tools.ts read0 '{"id":"a"}'`,
  lint: `${CLI} lint tools.ts`,
  'tsx script': `node ${resolve('node_modules/tsx/dist/cli.mjs')} script.ts`,
};

function project(size) {
  const folder = mkdtempSync(join(tmpdir(), 'toolwright-cli-'));
  const methods = Array.from(
    { length: size },
    (_, n) => `@tool('Read gauge ${n}.') read${n}(id: string, limit = 5) {}`,
  );
  const files = {
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{ "compilerOptions": { "experimentalDecorators": true, "emitDecoratorMetadata": true } }',
    'tools.ts': `import { tool } from 'toolwright';\nexport class Gauges {\n${methods.join('\n')}\n}`,
    'script.ts': `import { extractTools } from 'toolwright';\nimport { Gauges } from './tools.js';
      await extractTools(new Gauges()).call('read0', { id: 'a' });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/toolwright'));
  return folder;
}

function seconds(cwd, command) {
  const { status, stderr } = spawnSync('bash', ['-c', `TIMEFORMAT='%U %S'; time ${command} >/dev/null`], {
    cwd,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const [user, system] = stderr.trim().split(/\s+/).slice(-2).map(Number);
  return Number((user + system).toFixed(2));
}

const rows = [10, 1000].flatMap((tools) =>
  Object.entries(COMMANDS).map(([name, command]) => {
    const folder = project(tools);
    const [first, ...later] = Array.from({ length: 4 }, () => seconds(folder, command));
    rmSync(folder, { recursive: true });
    return { tools, command: name, 'first run (s)': first, 'later runs (s)': Math.min(...later) };
  }),
);
console.table(rows);
