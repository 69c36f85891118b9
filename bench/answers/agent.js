// The module that run.js gives to `toolwright eval`.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { Agent, ToolRegistry, extractTools, openaiModel } from '../../dist/esm/index.js';
import { DocumentTools } from '../../dist/esm/toolsets/documents.js';
import { FileTools } from '../../dist/esm/toolsets/files.js';
import { SqlTools } from '../../dist/esm/toolsets/sql.js';

const { toolset, path, contender, model, baseURL } = JSON.parse(process.env.ANSWERS_SETUP);
const MAX_TOKENS = 300;
const MAX_TURNS = 10;

const [about, create, mustCall] = {
  sql: ['the database', () => new SqlTools({ sqlite: path }), 'run_query'],
  files: ["the project's files", () => new FileTools({ root: path }), ['read_file', 'search_files']],
  documents: ['the company handbook', () => new DocumentTools({ root: path }), 'search_documents'],
  office: [
    "the shop's spreadsheets and documents",
    () => [new SqlTools({ files: path }), new DocumentTools({ root: path })],
    ['run_query', 'search_documents'],
  ],
}[toolset];
const instructions = `Answer questions about ${about}, using the tools.`;
const tools = new ToolRegistry([create()].flat().flatMap((one) => extractTools(one).tools));

/** The AI SDK's whole run stands in for one reply, so that the same command judges it. */
async function runPeer({ messages }) {
  const peerTool = ({ name, description, inputSchema }) => {
    const execute = async (args) => (await tools.call(name, args)).text;
    return [name, tool({ description, inputSchema: jsonSchema(inputSchema), execute })];
  };
  const { text } = await generateText({
    model: createOpenAICompatible({ name: 'local', baseURL })(model),
    system: instructions,
    prompt: messages[0].content,
    tools: Object.fromEntries(tools.tools.map(peerTool)),
    temperature: 0,
    maxOutputTokens: MAX_TOKENS,
    stopWhen: stepCountIs(MAX_TURNS),
  });
  return { message: { role: 'assistant', content: text }, finishReason: 'stop' };
}

const ours = {
  instructions,
  tools,
  model: openaiModel(model, { baseURL }),
  modelSettings: { temperature: 0, maxTokens: MAX_TOKENS },
};
const config = {
  default: ours,
  'must-call': { ...ours, mustCall },
  // With one turn, the peer's slips are not corrected for it.
  'ai-sdk': { model: { name: model, provider: 'ai-sdk', respond: runPeer }, maxIterations: 1 },
}[contender];

export default new Agent({ name: 'Assistant', ...config });
