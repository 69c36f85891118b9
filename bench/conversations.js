// What a stored conversation and tracing add to a run with one tool call and an instant model.
//
//   npm run bench:setup && scripts/with-postgres.sh node bench/conversations.js
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { Agent, MemoryStore, configureTracing, createFunctionTool } from 'toolwright';
import { PostgresStore, SqliteStore } from 'toolwright/stores';

const respond = async ({ messages }) => {
  const toolCalls =
    messages.at(-1).role === 'user' ? [{ id: '', name: 'find', arguments: '{"input":"x"}' }] : undefined;
  return { message: { role: 'assistant', content: 'word '.repeat(40), toolCalls }, finishReason: 'stop' };
};
const find = createFunctionTool(() => 'row '.repeat(100), {
  name: 'find',
  description: 'Finds.',
  schema: { type: 'object', properties: { input: { type: 'string' } } },
});
const agent = new Agent({ name: 'Bench', model: { name: 'instant', provider: 'bench', respond }, tools: [find] });

/** The median time of a run, in microseconds. */
async function time(runs, optionsOf = () => undefined) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await agent.run('Find it.', optionsOf());
    times.push(performance.now() - start);
  }
  return Math.round(times.sort((a, b) => a - b)[runs >> 1] * 1000);
}

const results = { 'no conversation, no SDK': await time(20_000) };

const folder = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
const url = process.env.TOOLWRIGHT_TEST_POSTGRES;
for (const store of [
  new MemoryStore(),
  new SqliteStore(join(folder, 'bench.db')),
  ...(url ? [new PostgresStore(url)] : []),
]) {
  const { name } = store.constructor;
  const limited = () => ({ conversation: store.conversation('long', { maxMessages: 40 }) });
  results[`${name}, new conversation`] = await time(1000, () => ({
    conversation: store.conversation(crypto.randomUUID()),
  }));
  results[`${name}, last 40 of about 400 messages`] = await time(200, limited);
  await time(4700, limited);
  results[`${name}, last 40 of about 20,000 messages`] = await time(200, limited);
  results[`${name}, all of about 20,000 messages`] = await time(9, () => ({
    conversation: store.conversation('long'),
  }));
  await store.close();
}
rmSync(folder, { recursive: true });

new NodeTracerProvider().register();
results['SDK with no exporter'] = await time(20_000);
configureTracing({ recordContent: true });
results['SDK with no exporter, recording content'] = await time(20_000);

for (const [name, microseconds] of Object.entries(results))
  console.log(`${String(microseconds).padStart(7)} µs  ${name}`);
