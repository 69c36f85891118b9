// What a turn costs in a 32,000-token window as the stored history grows, on SQLite and through Chat Completions.
// Run: npm run bench:setup && node --expose-gc bench/compaction.js
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, createFunctionTool, openaiModel } from 'toolwright';
import { SqliteStore } from 'toolwright/stores';

const WINDOW = 32_000;
const MARKS = [500, 5000];
const SAMPLE = 250;

const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const tools = [
  createFunctionTool(({ n }) => `const line${n} = ${n};\n`.repeat(120), {
    name: 'read',
    description: 'Read a file.',
    schema,
    readOnly: true,
  }),
  createFunctionTool(({ n }) => `Wrote file ${n}.`, { name: 'write', description: 'Write a file.', schema }),
];

/** A server that never says how large its window is, until it refuses a request. */
function serverThat(answers, onTurn) {
  const counts = { turns: 0, refusals: 0, summaries: 0 };
  async function fetch(_url, { body }) {
    const tokens = Math.ceil(body.length / 3);
    if (tokens > WINDOW) {
      counts.refusals++;
      return Response.json({ error: { code: 'context_length_exceeded', message: 'Too long.' } }, { status: 400 });
    }
    const isSummary = !body.includes('"tools":');
    const n = isSummary ? ++counts.summaries : ++counts.turns;
    if (!isSummary) onTurn(n);
    const call = {
      id: `call_${n}`,
      type: 'function',
      function: { name: n % 5 ? 'read' : 'write', arguments: `{"n":${n}}` },
    };
    const message = isSummary || answers(n) ? { content: 'All is in order.' } : { tool_calls: [call] };
    return Response.json({
      choices: [{ message, finish_reason: 'stop' }],
      usage: { prompt_tokens: tokens, completion_tokens: 9 },
    });
  }
  return { counts, model: openaiModel('small', { baseURL: 'http://127.0.0.1/v1', fetch }) };
}

async function measure(label, answers) {
  const folder = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
  const store = new SqliteStore(join(folder, 'store.db'));
  const cells = [];
  let since;
  const { counts, model } = serverThat(answers, (turn) => {
    if (MARKS.includes(turn + SAMPLE)) since = process.cpuUsage();
    if (!MARKS.includes(turn)) return;
    const { user, system } = process.cpuUsage(since);
    globalThis.gc();
    cells.push(
      `${((user + system) / 1000 / SAMPLE).toFixed(2)} ms, ${(process.memoryUsage().heapUsed / 2 ** 20).toFixed(0)} MiB`,
    );
  });
  const agent = new Agent({ name: 'Coder', model, tools, maxIterations: Infinity });
  while (counts.turns < MARKS.at(-1))
    await agent.run(`Go on from ${counts.turns}.`, { conversation: store.conversation('c') });
  console.log(`| ${label} | ${cells.join(' | ')} | ${counts.refusals} | ${counts.summaries} |`);
  await store.close();
  rmSync(folder, { recursive: true });
}

console.log(`| CPU a turn, and heap | ${MARKS.map((turn) => `At turn ${turn}`).join(' | ')} | Overflows | Summaries |`);
await measure('Questions of four turns', (turn) => turn % 4 === 0);
await measure('One run', (turn) => turn >= MARKS.at(-1));
