// The input tokens billed for 40 questions in one conversation over BFCL's tools, each with one call and 20 rows back.
// Run: npm run bench:setup && node bench/bill.js BFCL_FOLDER [SEED]
import { createOpenAI } from '@ai-sdk/openai';
import * as agents from '@openai/agents';
import * as ai from 'ai';
import OpenAI from 'openai';
import { Agent, MemoryStore, ToolRegistry, createFunctionTool, openaiModel } from 'toolwright';
import { readBfcl } from './bill-bfcl.js';
import { Provider } from './bill-provider.js';

const TOOLS = 901;
const QUESTIONS = 40;
const INSTRUCTIONS = 'Answer with the help of your tools.';
const NAMESPACE_SIZE = 10;
const [folder, seed = 1] = process.argv.slice(2);
const { tools, questions } = readBfcl(folder, TOOLS, Number(seed));

let calls = 0;
function rows() {
  calls++;
  return Array.from({ length: 20 }, (_, row) => ({
    id: calls * 100 + row,
    name: `Item ${row} of batch ${calls}`,
    status: row % 3 ? 'open' : 'closed',
    amount: ((calls * 37 + row * 101) % 9000) / 10,
    date: `2026-03-${10 + row}`,
  }));
}

const connection = ({ fetch }) => ({ baseURL: 'http://127.0.0.1/v1', apiKey: 'none', fetch });
const own = tools.map(({ name, description, schema }) => createFunctionTool(rows, { name, description, schema }));

const toolwright = (name, toolSearch) => (provider) => {
  const model = openaiModel(name, { ...connection(provider), profile: 'openai', api: 'responses' });
  const agent = new Agent({ name: 'Bill', instructions: INSTRUCTIONS, model, tools: own, toolSearch });
  const conversation = new MemoryStore().conversation('bill');
  return (text) => agent.run(text, { conversation });
};

const aiSdk = (search, deferral) => (provider) => {
  const openai = createOpenAI(connection(provider));
  const entries = tools.map(({ name, description, schema }, index) => [
    name,
    ai.tool({ description, inputSchema: ai.jsonSchema(schema), execute: rows, ...deferral(index) }),
  ]);
  const set = { ...Object.fromEntries(entries), search: search(openai) };
  const options = { model: openai('gpt-5.4'), tools: set, stopWhen: ai.isStepCount(5), instructions: INSTRUCTIONS };
  const messages = [];
  return async (text) => {
    messages.push({ role: 'user', content: text });
    const result = await ai.generateText({ ...options, messages, providerOptions: { openai: { store: false } } });
    messages.push(...result.responseMessages);
  };
};

/** BFCL's tools have no groups, so neighbours by name share a namespace, which is described by their names. */
const sorted = tools.map(({ name }) => name).sort();
function namespaceOf({ name }) {
  const group = Math.floor(sorted.indexOf(name) / NAMESPACE_SIZE);
  return {
    name: `group_${group}`,
    description: sorted.slice(group * NAMESPACE_SIZE, (group + 1) * NAMESPACE_SIZE).join(', '),
  };
}

const openaiAgents = (grouped) => (provider) => {
  agents.setTracingDisabled(true);
  const deferred = ({ name, description, schema }) =>
    agents.tool({ name, description, parameters: schema, strict: false, deferLoading: true, execute: rows });
  const groups = new Map();
  for (const tool of tools) groups.set(namespaceOf(tool).name, [...(groups.get(namespaceOf(tool).name) ?? []), tool]);
  const set = grouped
    ? [...groups.values()].flatMap((group) =>
        agents.toolNamespace({ ...namespaceOf(group[0]), tools: group.map(deferred) }),
      )
    : tools.map(deferred);
  const model = new agents.OpenAIResponsesModel(new OpenAI(connection(provider)), 'gpt-5.4');
  const agent = new agents.Agent({
    name: 'Bill',
    instructions: INSTRUCTIONS,
    model,
    tools: [...set, agents.toolSearchTool()],
  });
  const session = new agents.MemorySession();
  return (text) => agents.run(agent, text, { session });
};

const hosted = (openai) => openai.tools.toolSearch();
const inNamespace = (index) => ({
  providerOptions: { openai: { deferLoading: true, namespace: namespaceOf(tools[index]) } },
});
const SETUPS = {
  'Toolwright, through call_tool': toolwright('gpt-5-mini'),
  'Toolwright, additional_tools': toolwright('gpt-5.4'),
  'Toolwright, every tool sent': toolwright('gpt-5.4', { above: Infinity }),
  'AI SDK, toolSearch()': aiSdk(
    () => ai.toolSearch(),
    () => ({ deferLoading: true }),
  ),
  'AI SDK, hosted search in namespaces': aiSdk(hosted, inNamespace),
  'OpenAI Agents, hosted search': openaiAgents(false),
  'OpenAI Agents, hosted search in namespaces': openaiAgents(true),
};

// A few of BFCL's answers do not fit their own tool's schema.
const registry = new ToolRegistry(own);
const asked = [];
for (const question of questions) {
  if (asked.length < QUESTIONS && (await registry.call(question.name, question.args)).ok) asked.push(question);
}

console.log(`${tools.length} tools, ${asked.length} questions\n`);
console.log('| Set-up | Requests | Calls run | Rewrites | Sent | Cached | Bill |\n|---|--:|--:|--:|--:|--:|--:|');
for (const [label, start] of Object.entries(SETUPS)) {
  const provider = new Provider();
  const ask = start(provider);
  calls = 0;
  for (const question of asked) {
    provider.expect(question);
    await ask(question.text);
  }
  const { requests, rewrites, sent, cached, bill } = provider;
  const cells = [label, requests, calls, rewrites, sent, `${Math.round((100 * cached) / sent)}%`, bill];
  console.log(`| ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`);
}
