// Runs each case of a benchmark in a process of its own, so that its peak memory is its own too.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const MIN_RUNS = 5;

async function timed(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** In a child: prints the CPU time of `work` in all threads, and how far its first run raised the process's memory. */
export async function measure(work) {
  const sizes = [process.memoryUsage.rss()];
  const sampler = setInterval(() => sizes.push(process.memoryUsage.rss()), 10);
  const first = await timed(work);
  clearInterval(sampler);
  const rise = (Math.max(...sizes, process.memoryUsage.rss()) - sizes[0]) / 1e6;
  const times = [];
  for (const end = Date.now() + 700; times.length < MIN_RUNS || Date.now() < end;) times.push(await timed(work));
  const figures = { 'first ms': first, 'later ms': times.sort((a, b) => a - b)[times.length >> 1], MB: rise };
  console.log(JSON.stringify(figures, (_key, value) => (typeof value === 'number' ? +value.toPrecision(3) : value)));
}

/** In the parent: runs this script again for each case, with its name and `args`. */
export async function report(names, ...args) {
  const table = {};
  for (const name of names) {
    table[name] = JSON.parse((await promisify(execFile)(process.execPath, [process.argv[1], name, ...args])).stdout);
  }
  console.table(table);
}

export async function succeed(tools, name, args) {
  const result = await tools.call(name, args);
  if (!result.ok) throw result.error;
  return result;
}
