// The demo: a model answers a question about a shop's database. Run it with: npm start -- "your question"
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, ToolwrightError, extractTools } from 'toolwright';
import { SqlTools } from 'toolwright/toolsets/sql';
import { chooseModel } from './choose-model.js';
import { createShop } from './database.js';
import { DEFAULT_QUESTION, LAST_MONTH } from './replay.js';
import { showEvents, showFailure, showHeading } from './screen.js';

const instructions = [
  "You answer questions about a shop's SQLite database.",
  'After list_tables, call run_query at once. Never describe what you are going to do, and never guess a figure.',
  `Last month was ${LAST_MONTH}.`,
  'When you have the result, answer in one or two plain sentences, with names rather than ids.',
].join(' ');

const question = process.argv.slice(2).join(' ').trim() || DEFAULT_QUESTION;

const folder = mkdtempSync(join(tmpdir(), 'toolwright-shop-'));
const path = join(folder, 'shop.db');
createShop(path);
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
    // A small model guesses at the tables unless it is made to look.
    modelSettings: { toolChoice: { name: 'list_tables' } },
  });
  showHeading(label, question);
  await showEvents(agent.stream(question, { signal }), label);
} catch (error) {
  if (signal.aborted) showFailure('Stopped.');
  else if (error instanceof ToolwrightError) showFailure(error.message);
  else throw error;
  process.exitCode = signal.aborted ? 130 : 1;
} finally {
  await sql.close();
  rmSync(folder, { recursive: true });
}
