import { scriptedModel } from 'toolwright/testing';

/** What an agent or a relay is told to do. Its own job comes first, which is how an approver knows the call. */
export const taskOf = ({ job, calls, oneByOne, modelFails }) =>
  JSON.stringify({ job, calls: calls.map(toolCallOf), oneByOne, modelFails });

function scriptOf({ job, calls }) {
  const lines = calls
    .map(toolCallOf)
    .map(({ name, args }) => `said.push(await tools.${name}(${JSON.stringify(args)}).catch(String));`);
  return [`const said = []; // ${job}`, ...lines, 'return said;'].join('\n');
}

export function toolCallOf(call) {
  const { tool: name, kind, job, amount } = call;
  if (!kind) return { name, args: { job, ...(amount !== undefined && { amount }) } };
  return { name, args: kind === 'script' ? { code: scriptOf(call) } : { input: taskOf(call) } };
}

export const resultsIn = (messages) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

/** Makes the calls of its task, numbered from `call_0` as some servers do, and answers with their results. */
export function obedientModel(onRequest) {
  const failed = new Set();
  return scriptedModel(({ messages }) => {
    const start = messages.findLastIndex(({ role }) => role === 'user');
    const { job, calls, oneByOne, modelFails } = JSON.parse(messages[start].content);
    onRequest(job, messages);
    const results = resultsIn(messages.slice(start));
    if (modelFails && results.length > 0 && !failed.has(job)) {
      failed.add(job);
      return new Error('The model is away.');
    }
    const next = calls.slice(results.length, oneByOne ? results.length + 1 : undefined);
    if (next.length === 0) return ['Done.', ...results].join('\n');
    return { toolCalls: next.map((call, index) => ({ ...call, id: `call_${index}` })) };
  });
}
