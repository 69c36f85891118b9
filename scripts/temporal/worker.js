// One worker process of a fleet.
import { DefaultLogger, NativeConnection, Runtime } from '@temporalio/worker';
import { createWorker } from 'toolwright/temporal';

const [module, address, codePath, folder] = process.argv.slice(2);
const { agentsIn, storeIn } = await import(module);

// The SDK would report each lost connection and each task that a killed worker left behind.
Runtime.install({
  logger: new DefaultLogger('ERROR', () => undefined),
  telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
});
const connection = await NativeConnection.connect({ address });
const [agents, store] = [agentsIn(folder), storeIn?.(folder)];
const worker = await createWorker({ agents, store, connection, workflowBundle: { codePath } });
process.on('disconnect', () => process.exit());
process.on('message', () => process.send({ cpu: process.cpuUsage(), rss: process.memoryUsage.rss() }));
process.send('ready');
await worker.run();
