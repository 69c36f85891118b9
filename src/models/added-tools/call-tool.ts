// For a model that takes no tools part of the way through a prompt: they are described in the messages, and called
// through one tool that never changes. Nothing outside this file sees that tool.
import type { Message, ToolCall } from '../../core/message.js';
import type { AddedTools, Model, ModelRequest, ModelResponse } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import { toPortableSchema } from '../../schema/index.js';
import { memoise } from '../../schema/memoise.js';
import { PLAIN_RULES } from '../history/rules.js';
import { legalArguments } from '../history/tool-calls.js';
import { WrappedCall } from './wrapped-call.js';

export const CALL_TOOL = 'call_tool';

/** The tool that finds others. */
export const FINDER = {
  name: 'find_tools',
  description: 'Search for more tools, when none of those that you have been shown fits.',
};

const HOW_TO_CALL = `These are ready to use. Call one like this: {"name": "${CALL_TOOL}", "arguments": {"name": <its name>, "arguments": <its arguments>}}`;

export const CALLER: ToolSpec = {
  name: CALL_TOOL,
  description:
    'Call one of the tools that are listed in the conversation, inside <more_tools>. If none of them fits, search for ' +
    `more with the name ${FINDER.name} and the arguments {"query": "what you need to do"}.`,
  inputSchema: {
    type: 'object',
    properties: {
      name: { type: 'string', description: 'The name of that tool.' },
      arguments: { type: 'object', description: 'Its arguments, as its parameters say.', additionalProperties: true },
    },
    required: ['name', 'arguments'],
  },
  strict: false,
};

/** A server's grammar allows only listed names. Were the finder one, a small model would take it for the tool that it wants. */
const listedOf = ({ tools }: ModelRequest): ToolSpec[] => [
  CALLER,
  ...tools.filter(({ name, description }) => name !== FINDER.name || description !== FINDER.description),
];

const definitionOf = memoise(({ name, description, inputSchema }: ToolSpec) =>
  JSON.stringify({ name, description, parameters: toPortableSchema(inputSchema) }),
);

function listing({ tools, guidance }: AddedTools): string {
  return [
    '<more_tools>',
    ...tools.map(definitionOf),
    ...(guidance ? [guidance] : []),
    '</more_tools>',
    HOW_TO_CALL,
  ].join('\n');
}

/** A question stays the last thing that the model reads. */
function joined(message: Message | undefined, text: string): Message[] {
  if (message?.role === 'tool') return [{ ...message, content: `${message.content}\n\n${text}` }];
  if (message?.role !== 'user') return [...(message ? [message] : []), { role: 'user', content: text }];
  const { content } = message;
  return [
    {
      ...message,
      content: typeof content === 'string' ? `${text}\n\n${content}` : [{ type: 'text', text }, ...content],
    },
  ];
}

/** Its id and provider data stay, since a signature belongs to the call as the model made it. */
function wrapped(call: ToolCall): ToolCall {
  const args = legalArguments(call.arguments, PLAIN_RULES);
  return { ...call, name: CALL_TOOL, arguments: `{"name":${JSON.stringify(call.name)},"arguments":${args}}` };
}

const unwrapped = (call: ToolCall): ToolCall =>
  call.name === CALL_TOOL ? { ...call, ...new WrappedCall().read(call.arguments).call } : call;

function historyOf(messages: readonly Message[], tools: readonly ToolSpec[], added: readonly AddedTools[]): Message[] {
  const listed = new Set(tools.map(({ name }) => name));
  const listings = new Map(added.map((addition) => [addition.at, listing(addition)]));
  const isAdded = ({ name, hosted }: ToolCall) => !hosted && !listed.has(name);
  const history: Message[] = [];
  let calls: ToolCall[] = [];
  for (let at = 0; at <= messages.length; at++) {
    const [message, text] = [messages[at], listings.get(at)];
    if (text) history.push(...joined(history.pop(), text));
    if (message?.role === 'assistant') calls = message.toolCalls?.filter(isAdded) ?? [];
    if (message?.role === 'assistant' && calls.length > 0)
      history.push({ ...message, toolCalls: message.toolCalls?.map((call) => (isAdded(call) ? wrapped(call) : call)) });
    else if (message?.role === 'tool' && calls.some(({ id }) => id === message.callId))
      history.push({ ...message, name: CALL_TOOL });
    else if (message) history.push(message);
  }
  return history;
}

function listenersOf({ onArguments, onToolCall, onRestart }: ModelRequest): Partial<ModelRequest> {
  const streamed = new Map<string, WrappedCall>();
  return {
    onToolCall: onToolCall && ((call) => onToolCall(unwrapped(call))),
    onRestart:
      onRestart &&
      ((reason) => {
        streamed.clear();
        onRestart(reason);
      }),
    onArguments:
      onArguments &&
      ((delta) => {
        const { callId, name, text } = delta;
        if (name !== CALL_TOOL) {
          onArguments(delta);
          return;
        }
        const call = streamed.get(callId) ?? new WrappedCall();
        const news = call.read(text).news();
        // Some servers give every call the same id.
        if (call.isClosed) streamed.delete(callId);
        else streamed.set(callId, call);
        if (news) onArguments({ callId, ...news });
      }),
  };
}

/**
 * Asks any model, whether or not it takes a request's `addedTools`. A model that wraps another sees the real calls so.
 *
 * @example
 * const wrapper: Model = { name, provider, addsTools: true, respond: (request) => respondWithAddedTools(inner, request) };
 */
export async function respondWithAddedTools(model: Model, request: ModelRequest): Promise<ModelResponse> {
  const { addedTools, ...rest } = request;
  if (!addedTools || model.addsTools) return await model.respond(request);
  const tools = listedOf(request);
  const messages = historyOf(request.messages, tools, addedTools);
  const response = await model.respond({ ...rest, ...listenersOf(request), messages, tools });
  const { message } = response;
  return message.toolCalls
    ? { ...response, message: { ...message, toolCalls: message.toolCalls.map(unwrapped) } }
    : response;
}
