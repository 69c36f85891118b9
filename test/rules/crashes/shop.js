// Plain JavaScript, so that a child process starts without a compiler.
import { appendFileSync } from 'node:fs';
import { Agent, createFunctionTool } from 'toolwright';
import { PostgresStore, SqliteStore } from 'toolwright/stores';
import { scriptedModel } from 'toolwright/testing';

export const openStore = (location) => new (location.startsWith('postgres://') ? PostgresStore : SqliteStore)(location);

export const approveAll = ({ pending }) => Object.fromEntries(pending.map(({ id }) => [id, true]));

/** For "pay:a look:b, clerk:pay:c" it calls `pay` and `look` in one turn, and gives "pay:c" to `clerk` in the next. */
function reply({ messages }) {
  const start = messages.findLastIndex(({ role }) => role === 'user');
  const since = messages.slice(start + 1);
  const turn = messages[start].content.split(', ')[since.filter(({ toolCalls }) => toolCalls).length];
  if (!turn?.includes(':')) return ['Done.', ...since.map(({ content }) => content)].join(' ');
  const callOf = ([name, ...rest]) => ({ name, args: { input: rest.join(':').replaceAll('+', ' ') } });
  return { toolCalls: turn.split(' ').map((call) => callOf(call.split(':'))) };
}

/** @param step Wraps every model request and write. Each write adds a line to the file `ledger`. */
export function shopAgent(ledger, step = (_name, work) => work()) {
  const schema = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };
  const toolOf = (name, run, options) => createFunctionTool(run, { name, description: name, schema, ...options });
  const write = ({ input }) => step('write', () => (appendFileSync(ledger, `${input}\n`), `Wrote ${input}.`));
  const tools = [
    toolOf('look', () => 'Seen.', { readOnly: true }),
    toolOf('pay', write),
    toolOf('refund', write, { needsApproval: true }),
  ];
  const model = scriptedModel((request) => step('model request', () => reply(request)));
  return new Agent({ name: 'Shop', model, tools: [...tools, new Agent({ name: 'clerk', model, tools }).asTool()] });
}
