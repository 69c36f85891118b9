import { generateText } from 'ai';
import { toAiSdkTools, toAnthropic, toLangChainTools, toOpenAIAgentsTools } from 'toolwright/interop';
import { toOpenAIChat, toOpenAIResponses } from 'toolwright/interop';

const USAGE = { inputTokens: {}, outputTokens: {} };

/** A model of the AI SDK that makes one call. */
const modelCalling = ({ name, args }) => ({
  specificationVersion: 'v3',
  supportedUrls: {},
  doGenerate: async ({ prompt }) => ({
    content:
      prompt.length > 1
        ? []
        : [{ type: 'tool-call', toolCallId: 'call_0', toolName: name, input: JSON.stringify(args) }],
    finishReason: { unified: 'stop' },
    usage: USAGE,
    warnings: [],
  }),
});

/** Each takes one call to its end, and gives what the model would read. */
export const otherRunners = {
  async 'ai sdk'({ tools, caller, call, yesOrNo }) {
    const settings = { model: modelCalling(call), tools: await toAiSdkTools(tools, caller) };
    const messages = [{ role: 'user', content: 'Go.' }];
    const { content, response } = await generateText({ ...settings, messages });
    const { approvalId } = content.find(({ type }) => type === 'tool-approval-request') ?? {};
    if (!approvalId) return response.messages.slice(1);
    const answer = { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: yesOrNo() }] };
    return (await generateText({ ...settings, messages: [...messages, ...response.messages, answer] })).response
      .messages;
  },

  async langchain({ tools, caller, call, approve }) {
    const adapted = await toLangChainTools(tools, { ...caller, approve });
    const tool = adapted.find(({ name }) => name === call.name);
    return (await tool.invoke({ type: 'tool_call', id: 'call_0', ...call })).content;
  },

  /** Called as the Agents SDK calls it. The SDK itself runs in test/runners.slow.test.ts. */
  async 'agents sdk'({ tools, caller: { context, signal }, call, yesOrNo }) {
    const tool = toOpenAIAgentsTools(tools).find(({ name }) => name === call.name);
    const decision = (await tool.needsApproval({ context }, call.args, 'call_0')) ? yesOrNo() : undefined;
    const run = { context, isToolApproved: () => decision };
    return await tool.invoke(run, JSON.stringify(call.args), { toolCall: { callId: 'call_0' }, signal });
  },

  async 'bare loop'({ tools, caller, call: { name, args }, approve, position }) {
    const called = { name, arguments: JSON.stringify(args) };
    const [adapt, response] = [
      [toOpenAIChat, { choices: [{ message: { tool_calls: [{ id: 'call_0', function: called }] } }] }],
      [toOpenAIResponses, { output: [{ type: 'function_call', call_id: 'call_0', ...called }] }],
      [toAnthropic, { content: [{ type: 'tool_use', id: 'call_0', name, input: args }] }],
    ][position];
    return await (await adapt(tools, { ...caller, approve })).answer(response);
  },
};
