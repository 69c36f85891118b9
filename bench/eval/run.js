// Runs `toolwright eval` on a sample of BFCL. After a build:
//   node bench/eval/run.js BFCL_DIRECTORY SIZE [options of eval]
// Without --model, it embeds the GGUF file in LOCAL_MODEL, on LIVE_THREADS threads.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sample } from './sample.js';

const SEED = 2027;
const built = (path) => JSON.stringify(import.meta.resolve(`../../dist/esm/${path}`));
const [directory, size, ...options] = process.argv.slice(2);
const { tools, cases } = sample(directory, Number(size), SEED);

const folder = mkdtempSync(join(tmpdir(), 'toolwright-eval-'));
const [module, file] = [join(folder, 'agent.mjs'), join(folder, 'cases.jsonl')];
writeFileSync(file, cases.map((it) => JSON.stringify(it)).join('\n'));
writeFileSync(
  module,
  `import { Agent, createFunctionTool } from ${built('index.js')};
  import { localModel } from ${built('local.js')};
  export default new Agent({
    name: 'BFCL',
    model: localModel(process.env.LOCAL_MODEL, { threads: Number(process.env.LIVE_THREADS ?? 2) }),
    modelSettings: { temperature: 0, maxTokens: 300 },
    tools: ${JSON.stringify(tools)}.map((tool) => createFunctionTool(() => {}, tool)),
  });`,
);
const cli = fileURLToPath(import.meta.resolve('../../dist/esm/cli/main.js'));
const args = [cli, 'eval', module, file, '--min', '0', '--concurrency', '1', ...options];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status;
rmSync(folder, { recursive: true });
