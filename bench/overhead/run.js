// Toolwright beside its peers, each in a process of its own. Run on Node 24: npm run bench [-- WORKLOAD…]
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTools } from '../built-tools.js';
import { chart } from './chart.js';
import { workloads } from './workloads.js';

const peers = { 'ai-sdk': 'AI SDK', 'openai-agents': 'OpenAI Agents', langchain: 'LangChain' };
const runners = { toolwright: 'Toolwright', bare: 'Bare loop', ...peers };
// No key, endpoint or tracing switch of the caller's reaches a runner.
const env = { OPENAI_AGENTS_DISABLE_TRACING: '1', LANGSMITH_TRACING: 'false' };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { repeat: { type: 'string', default: '3' }, chart: { type: 'string' } },
});
if (parseInt(process.versions.node) < 24) throw new Error('The peers need a newer Node. Run this on Node 24.');

const median = (figures) => figures.sort((a, b) => a - b)[figures.length >> 1];
const show = (figure) => Number(figure.toPrecision(3)).toLocaleString('en');

function measure(name) {
  if (workloads[name].built) buildTools(workloads[name].tools);
  const figures = Object.fromEntries(Object.keys(runners).map((runner) => [runner, []]));
  for (let repeat = 0; repeat < Number(values.repeat); repeat++) {
    for (const runner in runners) {
      const output = execFileSync(process.execPath, [join(import.meta.dirname, 'worker.js'), runner, name], { env });
      figures[runner].push(Number(output));
    }
  }
  return Object.fromEntries(Object.entries(figures).map(([runner, all]) => [runners[runner], median(all)]));
}

console.log(
  `| Workload | ${Object.values(runners).join(' | ')} | Best peer ÷ Toolwright |\n| --- |${' --: |'.repeat(6)}`,
);
const rows = (positionals.length > 0 ? positionals : Object.keys(workloads)).map((name) => {
  const { label, unit = 'CPU ms' } = workloads[name];
  const figures = measure(name);
  const ratio = Math.min(...Object.values(peers).map((peer) => figures[peer])) / figures.Toolwright;
  console.log(`| ${label} (${unit}) | ${Object.values(figures).map(show).join(' | ')} | ${ratio.toFixed(1)} |`);
  return { title: `${label} (${unit})`, figures };
});
if (values.chart) writeFileSync(values.chart, chart(rows, show));
