import { Agent, createFunctionTool } from '../../dist/esm/index.js';

const schema = { type: 'object', properties: {} };
const RESULT = 'x'.repeat(1000);

/** The input names a tool and how often to call it. Model and tools answer at once, so all the time is overhead. */
const model = {
  name: 'instant',
  provider: 'toolwright',
  async respond({ messages }) {
    const [name, turns] = messages[0].content.split(' ');
    if (messages.length > 2 * turns) return { message: { role: 'assistant', content: 'Done.' }, finishReason: 'stop' };
    const toolCalls = [{ id: `call_${messages.length}`, name, arguments: '{}' }];
    return { message: { role: 'assistant', content: '', toolCalls }, finishReason: 'tool_calls' };
  },
};

export function agentsIn() {
  const policies = { read: { readOnly: true }, write: {}, ask: { needsApproval: true } };
  const tools = Object.entries(policies).map(([name, policy]) =>
    createFunctionTool(() => RESULT, { name, description: name, schema, ...policy }),
  );
  return [new Agent({ name: 'Bench', model, tools, maxIterations: Infinity })];
}
