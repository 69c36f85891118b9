// Runs agents on three workers that are killed at random, restarts the server once, and checks every side effect
// and conversation.
//   npm run chaos [-- RUNS]
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { isGrpcServiceError } from '@temporalio/client';
import { DurableRuns } from 'toolwright/temporal';
import { storeIn } from './chaos-agents.js';
import { startFleet } from './fleet.js';

const RUNS = Number(process.argv[2] ?? 500);
const WORKERS = 3;
const TIME_LIMIT_MS = 20 * 60_000;
const WRITES = { Plain: ['charge'], Nested: ['charge', 'ship'], Gated: ['charge', 'refund'] };
if (!Number.isInteger(RUNS) || RUNS < 1) throw new Error('The number of runs must be a whole number, at least 1.');

const fleet = await startFleet(new URL('chaos-agents.js', import.meta.url));
const runs = new DurableRuns(fleet.server.client);
const addWorkers = () => Promise.all(Array.from({ length: WORKERS }, fleet.addWorker));
const orders = Array.from({ length: RUNS }, (_, n) => ({
  id: `order-${n}`,
  agent: ['Gated', 'Nested'][n % 10] ?? 'Plain',
  conversation: n % 3 === 0 ? `chat-${n}` : undefined,
}));
const gated = orders.filter(({ agent }) => agent === 'Gated');
const began = Date.now();
const say = (text) => console.log(`${((Date.now() - began) / 1000).toFixed(0).padStart(4)} s  ${text}`);
setTimeout(() => {
  say(`FAILED: ${orders.filter(({ output }) => !output).length} runs have not finished.`);
  process.exit(1);
}, TIME_LIMIT_MS).unref();

function effects() {
  const file = join(fleet.folder, 'effects');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  return lines.map((line) => line.split(' ')).map(([order, tool, key]) => ({ order, tool, key }));
}

/** A request fails while the server, or the worker that was to answer it, is down. The run does not. */
async function patiently(request) {
  for (; ; await sleep(1000)) {
    try {
      return await request();
    } catch (error) {
      if (!isGrpcServiceError(error.cause ?? error)) throw error;
    }
  }
}

async function finish(order) {
  const { output, messages } = await patiently(() => runs.get(order.id).result());
  Object.assign(order, { output, messages });
}

/** Takes an order to its end, or to its wait for approval. */
async function advance(order) {
  const { id, agent, conversation } = order;
  const start = () => patiently(() => runs.start(agent, 'Go.', { id, conversation, context: { order: id } }));
  const [run] = await Promise.all([start(), start()]);
  if (order.agent !== 'Gated') return await finish(order);
  while (!(order.pending = (await patiently(() => run.pending()))[0])) await sleep(3000);
}

await addWorkers();
say(`Starting ${RUNS} runs, each twice, on ${WORKERS} workers.`);
let [busy, kills, restarted] = [true, 0, false];
const advancing = Promise.all(orders.map(advance)).then(() => (busy = false));
while (busy || !restarted) {
  await sleep(1000 + Math.random() * 4000);
  await fleet.killWorker([...fleet.workers][Math.floor(Math.random() * WORKERS)]);
  kills += 1;
  await fleet.addWorker();
  if (restarted || effects().length < RUNS) continue;
  say(`Killing the server, with ${orders.filter(({ output }) => !output).length} runs unfinished.`);
  await fleet.server.restart();
  restarted = true;
}
await advancing;

say(`${kills} workers were killed. Replacing all ${WORKERS}, and then approving ${gated.length} refunds.`);
await Promise.all([...fleet.workers].map(fleet.killWorker));
const early = effects().filter(({ tool }) => tool === 'refund');
await addWorkers();
await Promise.all(
  gated.map((order) =>
    runs
      .get(order.id)
      .approve(order.pending.id)
      .then(() => finish(order)),
  ),
);

const faults = early.map(({ order }) => `${order}: refunded before approval`);
const all = effects();
let [unknown, repeated] = [0, 0];
for (const { id, agent, output } of orders) {
  const keysOf = (name) => all.filter(({ order, tool }) => order === id && tool === name).map(({ key }) => key);
  for (const name of WRITES[agent]) {
    const times = keysOf(name).length;
    const isUnknown = new RegExp(`${name}: .*outcome is unknown`).test(output);
    if (isUnknown) unknown += 1;
    const fine = isUnknown ? times <= 1 && name !== 'refund' : times === 1 && output.includes(`${name}: done`);
    if (!fine) faults.push(`${id}: ${name} happened ${times} times, and the model read: ${output}`);
  }
  for (const name of ['look', 'reserve']) {
    const keys = keysOf(name);
    repeated += keys.length - 1;
    if (new Set(keys).size !== 1 || !output.includes(`${name}: done`))
      faults.push(`${id}: ${name} had the keys ${keys}`);
  }
}
const store = storeIn(fleet.folder);
for (const { id, conversation, messages } of orders.filter((order) => order.conversation)) {
  const stored = await store.conversation(conversation).messages();
  if (!isDeepStrictEqual(stored, messages)) faults.push(`${id}: its conversation holds ${JSON.stringify(stored)}`);
}
await store.close();
const writes = orders.flatMap(({ agent }) => WRITES[agent]).length;
say(`All ${RUNS} runs finished. Of ${writes} writes, ${unknown} were interrupted and reported as unknown.`);
say(`${repeated} read-only or idempotent calls were repeated.`);
say(
  faults.length > 0
    ? `FAILED:\n${faults.join('\n')}`
    : 'No write happened twice, every repeat kept its key, and every conversation holds its run once.',
);
await fleet.stop();
process.exit(faults.length > 0 ? 1 : 0);
