// What durability costs. Needs Linux, a build, and `temporal` on the PATH.
//   node bench/temporal/run.js [--defaults]
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { DurableRuns } from '../../dist/esm/temporal.js';
import { startFleet } from '../../scripts/temporal/fleet.js';
import { agentsIn } from './agents.js';

const [RUNS, AT_ONCE, TURNS] = [300, 50, 50];
const STEPS = 2 * TURNS + 1;

Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'ERROR' } } });
// By default a shard looks for new tasks 20 times a second, so any step takes 100 ms, which hides all other costs.
const config = process.argv.includes('--defaults') ? {} : { 'history.transferProcessorMaxPollRPS': 10_000 };
const fleet = await startFleet(new URL('agents.js', import.meta.url), config);
await fleet.addWorker();
const { client, address, pid } = fleet.server;
const [worker] = fleet.workers;
const runs = new DurableRuns(client);
const connection = await NativeConnection.connect({ address });
const workflowsPath = fileURLToPath(new URL('bare-workflow.js', import.meta.url));
const bareWorker = await Worker.create({
  connection,
  taskQueue: 'bare',
  workflowsPath,
  activities: { nothing: async () => undefined },
});

const durable = async (input, id) => (await runs.start('Bench', input, { id })).result();
const bare = (steps) =>
  client.workflow.execute('bare', { taskQueue: 'bare', workflowId: crypto.randomUUID(), args: [steps] });
const round = (value) => Number(value.toPrecision(3));

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function many(work) {
  let left = RUNS;
  const lane = async () => {
    while ((left -= 1) >= 0) await work();
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}

async function resources() {
  worker.send('usage');
  const [{ cpu, rss }] = await once(worker, 'message');
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  return { workerMs: (cpu.user + cpu.system) / 1000, serverMs: 10 * (user + system), rss };
}

await bareWorker.runUntil(async () => {
  const [agent] = agentsIn();
  const ways = {
    'in process': () => agent.run(`read ${TURNS}`),
    'empty activities': () => bare(STEPS),
    'durable, reads': () => durable(`read ${TURNS}`),
    'durable, writes': () => durable(`write ${TURNS}`),
  };
  const times = Object.fromEntries(Object.keys(ways).map((way) => [way, []]));
  for (let pass = 0; pass < 3; pass += 1) for (const way in ways) times[way].push(await timed(ways[way]));
  console.log(`ms a step, in a run of ${STEPS} (median of 3)`);
  for (const way in ways) console.log(`  ${way}: ${round(times[way].toSorted((a, b) => a - b)[1] / STEPS)}`);

  console.log(`${RUNS} runs of 3 steps, ${AT_ONCE} at once`);
  console.log(`  empty activities: ${round((1000 * RUNS) / (await timed(() => many(() => bare(3)))))} runs a second`);
  const before = await resources();
  console.log(`  durable: ${round((1000 * RUNS) / (await timed(() => many(() => durable('write 1')))))} runs a second`);
  const after = await resources();
  const perStep = (key) => round((after[key] - before[key]) / (3 * RUNS));
  console.log(`  CPU ms a step: worker ${perStep('workerMs')}, server ${perStep('serverMs')}`);
});

console.log('History, with a result of 1,000 characters a turn');
for (const turns of [10, 100, 300]) {
  await durable(`write ${turns}`, `history-${turns}`);
  const { historyLength, historySize, raw } = await client.workflow.getHandle(`history-${turns}`).describe();
  const transitions = Number(raw.workflowExecutionInfo.stateTransitionCount);
  const [events, bytes, changes] = [historyLength, historySize, transitions].map((total) => round(total / turns));
  console.log(`  ${turns} turns: ${events} events, ${bytes} bytes and ${changes} state transitions a turn`);
}

const idle = await resources();
await many(async () => {
  const run = await runs.start('Bench', 'ask 1');
  while ((await run.pending()).length === 0) await sleep(500);
});
const { rss } = await resources();
console.log(`Worker memory: ${round(idle.rss / 1e6)} MB, and ${round(rss / 1e6)} MB with ${RUNS} waiting runs cached`);
await connection.close();
await fleet.stop();
