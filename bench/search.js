// How often tool search finds the right tool, on the Berkeley Function Calling Leaderboard's questions.
// Run: npm run bench:setup && node bench/search.js BFCL_FOLDER [--embed]. With --embed it downloads a 90 MB model.
import MiniSearch from 'minisearch';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ToolRegistry } from 'toolwright';

const [folder, flag] = process.argv.slice(2);
const lines = (file) => readFileSync(join(folder, file), 'utf8').trim().split('\n').map(JSON.parse);
const legal = (name) => name.replace(/[^\w-]/g, '-').slice(-60);

const functions = new Map();
const questions = readdirSync(folder)
  .filter((file) => file.endsWith('.answers.jsonl'))
  .flatMap((file) => {
    const answers = new Map(lines(file).map(({ id, ground_truth }) => [id, ground_truth]));
    return lines(file.replace('.answers', '')).map(({ id, question, function: offered }) => {
      for (const spec of offered) if (!functions.has(legal(spec.name))) functions.set(legal(spec.name), spec);
      const text = question[0].flatMap(({ role, content }) => (role === 'user' ? content : [])).join(' ');
      return { set: file.split('.')[0], text, wanted: answers.get(id).map((call) => legal(Object.keys(call)[0])) };
    });
  });
const tools = [...functions].map(([name, { description, parameters }]) => ({
  name,
  description,
  inputSchema: parameters,
  execute() {},
}));
const registry = new ToolRegistry(tools);

const sets = [...new Set(questions.map(({ set }) => set))];
console.log(
  `${tools.length} tools, ${questions.length} questions\n\n| Right tool in the top 10 (top 5) | All | ${sets.join(' | ')} |`,
);

async function recall(label, search) {
  const hits = [];
  for (const { set, text, wanted } of questions) {
    const found = (await search(text)).map(({ name }) => name);
    hits.push(...wanted.map((name) => ({ set, place: found.indexOf(name) })));
  }
  const within = (limit, some) =>
    `${((100 * some.filter(({ place }) => place >= 0 && place < limit).length) / some.length).toFixed(1)}%`;
  const share = (some) => `${within(10, some)} (${within(5, some)})`;
  console.log(
    `| ${label} | ${[hits, ...sets.map((set) => hits.filter((hit) => hit.set === set))].map(share).join(' | ')} |`,
  );
}

const plain = new MiniSearch({ idField: 'name', fields: ['name', 'description', 'parameters'], storeFields: ['name'] });
const parameterText = ({ properties }) =>
  Object.entries(properties).map(([key, { description }]) => `${key} ${description}`);
plain.addAll(tools.map((tool) => ({ ...tool, parameters: parameterText(tool.inputSchema).join(' ') })));
await recall('Plain MiniSearch', (text) => plain.search(text).slice(0, 10));
await recall('registry.search', (text) => registry.search(text));

if (flag === '--embed') {
  const { pipeline } = await import('@huggingface/transformers');
  const extract = await pipeline('feature-extraction', 'Xenova/all-MiniLM-L6-v2', { dtype: 'fp32' });
  const embed = async (texts) => (await extract(texts, { pooling: 'mean' })).tolist();
  await recall('registry.search with embed', (text) => registry.search(text, { embed }));
}

for (const length of [1000, 10_000]) {
  const many = new ToolRegistry(
    Array.from({ length }, (_, n) => ({
      ...tools[n % tools.length],
      name: `${tools[n % tools.length].name}_${Math.floor(n / tools.length)}`,
    })),
  );
  const times = [];
  for (const { text } of questions) {
    const start = performance.now();
    await many.search(text);
    times.push(performance.now() - start);
  }
  const [first] = times.splice(0, 1);
  const at = (share) => times.sort((a, b) => a - b)[Math.floor(share * times.length)].toFixed(2);
  console.log(
    `\n${length} tools: first search ${first.toFixed(0)} ms, then median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`,
  );
}
