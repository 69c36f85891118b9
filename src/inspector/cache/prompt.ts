import { digestOf } from '../../core/ids.js';
import type { Message } from '../../core/message.js';
import type { ModelRequest } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import type { Operations } from '../../tracing/index.js';
import { shown } from '../host/fault.js';

/** The conversation of the inspector's own chat. */
export const CHAT = 'chat';

/** The tool that every shortened message names. */
export const READ_HISTORY = 'read_history';

export interface Part {
  name: string;
  /** Fit to show, so it may lack what `digest` covers. */
  text: string;
  digest: string;
  bytes: number;
  /** A message that says it was shortened. */
  isStandIn?: boolean;
}

/** An answered request, in the order in which caches read it. */
export interface Prompt {
  conversation: string;
  agentName?: string;
  model: string;
  tools: Part[];
  outputSchema: Part;
  instructions: Part;
  messages: Part[];
  /** What tool search has added, each after `at` messages. */
  found: (Part & { at: number })[];
  /** As the provider counted them, or 0. */
  inputTokens: number;
  cachedTokens: number;
  /** What each token that was not cached cost above one that was. */
  premium?: number;
}

export function textOf(message: Message | undefined): string {
  if (!message) return '';
  const { content } = message;
  if (typeof content !== 'string')
    return content.map((it) => (it.type === 'text' ? it.text : `[${it.type}]`)).join('\n');
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  return [content, ...calls.map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join('\n');
}

const partOf = (name: string, text = ''): Part => ({
  name,
  text: shown(text),
  digest: digestOf(name, text),
  bytes: Buffer.byteLength(text),
});

const STAND_IN = new RegExp(`(For more:|Search all of it with) ${READ_HISTORY}\\b`);

function partOfMessage(message: Message): Part {
  const text = textOf(message);
  const name = message.role === 'tool' ? `a result of ${message.name}` : `from the ${message.role}`;
  const rest =
    message.role === 'tool'
      ? [message.callId, message.attachments]
      : message.role === 'assistant' && message.toolCalls?.map(({ id }) => id);
  const digest = digestOf(name, text, JSON.stringify([typeof message.content !== 'string' && message.content, rest]));
  return { name, text: shown(text), digest, bytes: Buffer.byteLength(text), isStandIn: STAND_IN.test(text) };
}

const partOfTool = (it: ToolSpec): Part => partOf(it.name, `${it.description}\n${JSON.stringify(it.inputSchema)}`);

const foundIn = ({ addedTools = [] }: ModelRequest): Prompt['found'] =>
  addedTools.flatMap(({ at, tools, guidance }) =>
    [...tools.map(partOfTool), ...(guidance ? [partOf('guidance', guidance)] : [])].map((part) => ({ ...part, at })),
  );

type Asked = Operations['model']['start'];

function premiumOf({ bill }: Asked): number | undefined {
  const step = bill.steps.at(-1);
  if (!step || step.inputTokens <= step.cachedTokens) return undefined;
  const { inputTokens, outputTokens, cachedTokens, responseModel } = step;
  try {
    const asSent = bill.priceOf({ ...step, cost: undefined }, responseModel);
    const ifCached = bill.priceOf({ inputTokens, outputTokens, cachedTokens: inputTokens }, responseModel);
    if (asSent === undefined || ifCached === undefined) return undefined;
    return Math.max(asSent - ifCached, 0) / (inputTokens - cachedTokens);
  } catch {
    // The run reports a fault in its prices.
    return undefined;
  }
}

export function promptOf(asked: Asked, conversation: string): Prompt {
  const { model, request, agentName, bill } = asked;
  const { inputTokens = 0, cachedTokens = 0 } = bill.steps.at(-1) ?? {};
  return {
    ...{ conversation, agentName, inputTokens, cachedTokens, premium: premiumOf(asked) },
    model: `${model.provider}/${model.name}`,
    tools: [
      ...request.tools.map(partOfTool),
      ...(request.hostedTools ?? []).map(({ definition }) => ({
        // A definition may hold the token of a hosted server.
        ...partOf(definition.type, JSON.stringify(definition)),
        text: '',
      })),
    ],
    outputSchema: partOf('output schema', JSON.stringify(request.outputSchema)),
    instructions: partOf('instructions', request.instructions),
    messages: request.messages.map(partOfMessage),
    found: foundIn(request),
  };
}
