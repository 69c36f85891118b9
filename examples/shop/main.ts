// The demo: a model answers a question about a shop's database. Run it with: npm start -- "your question"
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, RunError, ToolwrightError, extractTools } from 'toolwright';
import { SqlTools } from 'toolwright/toolsets/sql';
import { chooseModel } from './choose-model.js';
import { createShop } from './database.js';
import { DEFAULT_QUESTION, lastMonthOf } from './replay.js';
import { showEvents, showFailure, showHeading } from './screen.js';

const today = new Date();
const instructions = [
  "You answer questions about a shop's database. If it does not hold the answer, say so.",
  `Today is ${today.toISOString().slice(0, 10)}, and last month was ${lastMonthOf(today)}.`,
].join(' ');

/** A small model that rambles would otherwise fill its context, which takes minutes. */
const LOCAL_REPLY_TOKENS = 500;
const GAVE_UP = ['call_required', 'max_iterations', 'output_truncated'];

const question = process.argv.slice(2).join(' ').trim() || DEFAULT_QUESTION;

const folder = mkdtempSync(join(tmpdir(), 'toolwright-shop-'));
const path = join(folder, 'shop.db');
createShop(path, today);
const sql = new SqlTools({ sqlite: path });

const interruption = new AbortController();
const { signal } = interruption;
process.once('SIGINT', () => interruption.abort());

try {
  const { model, label } = await chooseModel(question, signal);
  const agent = new Agent({
    name: 'Analyst',
    instructions,
    model,
    tools: extractTools(sql),
    // No answer is shown until a query has really run.
    mustCall: 'run_query',
    modelSettings: { maxTokens: model.provider === 'llama.cpp' ? LOCAL_REPLY_TOKENS : undefined },
  });
  showHeading(label, question);
  await showEvents(agent.stream(question, { signal }), label);
} catch (error) {
  if (signal.aborted) showFailure('Stopped.');
  else if (error instanceof RunError && GAVE_UP.includes(error.code))
    showFailure('The model could not answer that from the database.');
  else if (error instanceof ToolwrightError) showFailure(error.message);
  else throw error;
  process.exitCode = signal.aborted ? 130 : 1;
} finally {
  await sql.close();
  rmSync(folder, { recursive: true });
}
