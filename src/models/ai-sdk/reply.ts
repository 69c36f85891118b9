import type { Json } from '../../core/json.js';
import type { AssistantMessage, ToolCall } from '../../core/message.js';
import type { ModelRequest, ModelResponse } from '../../core/model.js';
import type { TokenCounts } from '../../core/usage.js';
import { observedFinish } from '../calls.js';
import { cutReply } from '../model-errors.js';
import type { StreamListener } from '../relay.js';
import type { Ending, Generated, Part, StreamPart } from './specification.js';

const REPLAYED = ['text', 'reasoning', 'custom', 'tool-call'];

const isOurCall = (part: Part): boolean => part.type === 'tool-call' && !part.providerExecuted;

const callOf = ({ toolCallId = '', toolName = '', input = '' }: Part): ToolCall => ({
  id: toolCallId,
  name: toolName,
  arguments: input,
});

function countsOf({ inputTokens: input, outputTokens: output, ...plain }: Ending['usage'] = {}): TokenCounts {
  return {
    inputTokens: typeof input === 'object' ? input.total : input,
    outputTokens: typeof output === 'object' ? output.total : output,
    cachedTokens: typeof input === 'object' ? input.cacheRead : plain.cachedInputTokens,
    reasoningTokens: typeof output === 'object' ? output.reasoning : plain.reasoningTokens,
  };
}

function messageOf(content: Part[], key: string): AssistantMessage {
  const message: AssistantMessage = {
    role: 'assistant',
    content: content.map(({ type, text }) => (type === 'text' ? text : '')).join(''),
  };
  const reasoning = content.map(({ type, text }) => (type === 'reasoning' ? text : '')).join('');
  if (reasoning) message.reasoning = reasoning;
  const toolCalls = content.filter(isOurCall).map(callOf);
  if (toolCalls.length > 0) message.toolCalls = toolCalls;
  const citations = content.filter(({ type }) => type === 'source').map(({ url, title }) => ({ url, title }));
  if (citations.length > 0) message.citations = citations;

  const replayed = content
    .filter((part) => REPLAYED.includes(part.type) && !part.providerExecuted)
    .filter((part) => part.text !== '' || part.providerMetadata)
    .map(({ type, text, kind, providerMetadata }) => ({ type, text, kind, providerMetadata }));
  if (replayed.some(({ type, providerMetadata }) => type === 'reasoning' || providerMetadata)) {
    // Providers leave `undefined` in their metadata, and a history is plain JSON.
    message.provider = { [key]: JSON.parse(JSON.stringify(replayed)) as Json };
  }
  return message;
}

export function responseOf(generated: Generated, { settings }: ModelRequest, key: string): ModelResponse {
  const { finishReason, content, response } = generated;
  const reason = typeof finishReason === 'string' ? finishReason : finishReason.unified;
  if (reason === 'error' || reason === 'interrupted') throw cutReply();
  const message = messageOf(content, key);
  const usage = countsOf(generated.usage);
  const stated = reason === 'length' ? reason : reason === 'content-filter' ? 'refusal' : undefined;
  return {
    message,
    finishReason: stated ?? observedFinish(message.toolCalls, usage.outputTokens, settings),
    usage,
    id: response?.id,
    model: response?.modelId,
  };
}

/** When a stream just stops, providers still send a finish, but with no reason from the server. */
const isMadeUp = (reason: Ending['finishReason']): boolean =>
  typeof reason === 'string' ? reason === 'unknown' : reason.unified === 'other' && !reason.raw;

/** Passes on the arguments of the application's own calls: in pieces, or whole from a provider that has none. */
function argumentRelay({ onArguments }: StreamListener): (event: StreamPart) => void {
  const started = new Map<string, { name: string; heard?: boolean }>();
  return (event) => {
    const { type, id = '', toolCallId: callId = id, toolName: name = '', delta, input } = event;
    if (type === 'tool-input-start' && !event.providerExecuted) started.set(callId, { name });
    const call = started.get(callId);
    if (type === 'tool-input-delta' && call && delta) {
      call.heard = true;
      onArguments?.({ callId, name: call.name, text: delta });
    } else if (isOurCall(event) && input && !call?.heard) onArguments?.({ callId, name, text: input });
  };
}

/** Gathers a stream into the form of a plain reply. */
export async function gather(stream: AsyncIterable<StreamPart>, listener: StreamListener): Promise<Generated> {
  const content: Part[] = [];
  const open = new Map<string, Part & { text: string }>();
  const relayArguments = argumentRelay(listener);
  let response: Generated['response'];
  let ending: Ending | undefined;

  for await (const event of stream) {
    relayArguments(event);
    const [, type, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(event.type) ?? [];
    if (type) {
      const key = `${type} ${event.id ?? ''}`;
      const part = open.get(key) ?? { type, text: '' };
      if (!open.has(key)) content.push(part);
      if (stage === 'end') open.delete(key);
      else open.set(key, part);
      part.text += event.delta ?? '';
      part.providerMetadata = event.providerMetadata ?? part.providerMetadata;
      if (event.delta) (type === 'text' ? listener.onText : listener.onReasoning)?.(event.delta);
    } else if (event.type === 'error') {
      throw event.error;
    } else if (event.type === 'response-metadata') {
      response = { ...response, ...event };
    } else if (event.type === 'finish') {
      ending = event as Ending;
    } else if (['tool-call', 'source', 'custom'].includes(event.type)) {
      content.push(event);
    }
  }
  if (!ending || isMadeUp(ending.finishReason)) throw cutReply();
  return { ...ending, content, response };
}
