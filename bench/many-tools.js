// CPU time until 1,000 tools that were built ahead are ready. Run: npm run bench:setup && node bench/many-tools.js
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Agent, extractTools, openaiModel } from 'toolwright';
import { buildTools } from './built-tools.js';
import { order, toolName } from './overhead/workloads.js';

const COUNT = 1000;
const PROCESSES = 15;

async function measure() {
  const figures = {};
  async function timed(name, work) {
    const start = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(start);
    figures[name] = (user + system) / 1000;
    return result;
  }
  const { OrderTools } = await timed('Import the class and its schemas', () => import(`./dist/${COUNT}/index.js`));
  const placeOrder = ({ customer }) => ({ confirmed: true, customer, total: 1 });
  const tools = await timed('extractTools', () => extractTools(new OrderTools(placeOrder)));
  await timed('new Agent', () => new Agent({ name: 'Orders', model: openaiModel('m'), tools }));
  figures.Ready = Object.values(figures).reduce((sum, figure) => sum + figure);
  assert((await timed('Then a first call', () => tools.call(toolName(COUNT - 1), order))).ok);
  return figures;
}

if (process.argv[2] === 'measure') {
  console.log(JSON.stringify(await measure()));
} else {
  buildTools(COUNT);
  const fresh = () => JSON.parse(execFileSync(process.execPath, [import.meta.filename, 'measure']));
  const runs = Array.from({ length: PROCESSES }, fresh);
  const median = (name) => runs.map((run) => run[name]).sort((a, b) => a - b)[PROCESSES >> 1];
  console.log(`Median CPU ms of ${PROCESSES} processes, Node ${process.version}`);
  console.table(Object.fromEntries(Object.keys(runs[0]).map((name) => [name, Number(median(name).toFixed(1))])));
}
