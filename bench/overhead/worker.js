// Measures one runner on one workload, and prints the figure.
import assert from 'node:assert/strict';
import { cannedFetch } from './canned-fetch.js';
import { answerOf, order, workloads } from './workloads.js';

const [runner, workloadName] = process.argv.slice(2);
const workload = workloads[workloadName];
const answer = answerOf(workload);

let calls = 0;
function placeOrder({ customer, quantity, address }) {
  assert(customer === order.customer && quantity === order.quantity && address.zip === order.address.zip);
  calls++;
  return { confirmed: true, customer, total: quantity * 12.5 };
}

const { createRunner } = await import(`./runners/${runner}.js`);
const { run, stream } = await createRunner({ ...workload, placeOrder, fetch: cannedFetch(workload) });
const ask = workload.deltas ? stream : run;

async function check(runs, work) {
  calls = 0;
  for (const given of await work()) assert.equal(given, answer);
  assert.equal(calls, runs * workload.turns * workload.calls);
}

async function cpuMsPerRun(runs) {
  const start = process.cpuUsage();
  for (let index = 0; index < runs; index++) await check(1, async () => [await ask()]);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / runs;
}

if (workload.cold) {
  await check(1, async () => [await ask()]);
  const { user, system } = process.cpuUsage();
  console.log((user + system) / 1000);
} else if (workload.atOnce) {
  // At rest, all that a run needs has been loaded.
  await check(1, async () => [await ask()]);
  const atRest = process.memoryUsage.rss();
  await check(workload.atOnce, () => Promise.all(Array.from({ length: workload.atOnce }, () => ask())));
  console.log((process.resourceUsage().maxRSS - atRest / 1024) / 1024);
} else {
  const rounds = [];
  for (let round = 0; round < 7; round++) rounds.push(await cpuMsPerRun(workload.runs));
  // The first rounds warm the compiler up.
  console.log(rounds.slice(4).sort((a, b) => a - b)[1]);
}
