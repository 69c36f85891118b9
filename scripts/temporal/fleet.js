import { fork } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DefaultLogger } from '@temporalio/worker';
import { bundleWorkflow } from 'toolwright/temporal';
import { kill, startDevServer } from './dev-server.js';

/** A server that keeps its state on disk, and worker processes that run the agents which `module` exports. */
export async function startFleet(module, config) {
  const folder = mkdtempSync(join(tmpdir(), 'toolwright-'));
  const bundle = join(folder, 'workflow.js');
  const workers = new Set();
  process.once('exit', () => {
    for (const worker of workers) worker.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  writeFileSync(bundle, (await bundleWorkflow({ logger: new DefaultLogger('ERROR') })).code);
  const server = await startDevServer({ database: join(folder, 'temporal.db'), config });

  return {
    folder,
    server,
    workers,
    async addWorker() {
      const worker = fork(new URL('worker.js', import.meta.url), [module.href, server.address, bundle, folder]);
      workers.add(worker);
      await new Promise((resolve, reject) => {
        worker.once('message', resolve).once('exit', () => reject(new Error('A worker did not start.')));
      });
    },
    async killWorker(worker) {
      workers.delete(worker);
      await kill(worker);
    },
    async stop() {
      await Promise.all([...workers].map((worker) => kill(worker)));
      await server.stop();
    },
  };
}
