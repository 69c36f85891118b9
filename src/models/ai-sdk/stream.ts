import { cutReply } from '../model-errors.js';
import type { StreamListener } from '../relay.js';
import { isOurCall } from './replay.js';
import type { Generated, Part, StreamPart, Warning } from './specification.js';

/** Passes on the arguments of the application's own calls: in pieces, or whole from a provider that has none. */
function argumentRelay(onArguments: StreamListener['onArguments']): (event: StreamPart) => void {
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

export interface Watcher {
  onEvent(event: StreamPart): void;
  onWarnings(warnings: Warning[] | undefined): void;
}

/** Gathers a stream into the form of a plain reply. */
export async function gather(
  stream: AsyncIterable<StreamPart>,
  listener: Partial<StreamListener>,
  watcher: Watcher,
): Promise<Generated> {
  const content: Part[] = [];
  const open = { text: new Map<unknown, Part>(), reasoning: new Map<unknown, Part>() };
  const relayArguments = argumentRelay(listener.onArguments);
  let response: Generated['response'];
  let ending: StreamPart | undefined;

  function write(type: 'text' | 'reasoning', { id, delta, providerMetadata, type: stage }: StreamPart): void {
    let part = open[type].get(id);
    if (!part) {
      content.push((part = { type, text: '' }));
      open[type].set(id, part);
    }
    if (stage.endsWith('-end')) open[type].delete(id);
    if (providerMetadata) part.providerMetadata = providerMetadata;
    if (!delta) return;
    part.text = (part.text ?? '') + delta;
    (type === 'text' ? listener.onText : listener.onReasoning)?.(delta);
  }

  for await (const event of stream) {
    watcher.onEvent(event);
    const { type } = event;
    if (type === 'raw' || event.kind === 'anthropic.message_start') continue;
    if (type.startsWith('text-')) write('text', event);
    else if (type.startsWith('reasoning-') && type !== 'reasoning-file') write('reasoning', event);
    else if (type === 'error') throw event.error;
    else if (type === 'stream-start') watcher.onWarnings(event.warnings);
    else if (type === 'response-metadata') response = { ...response, ...event };
    else if (type === 'finish') ending = event;
    else {
      relayArguments(event);
      if (!type.startsWith('tool-input-')) content.push(event);
    }
  }
  if (!ending?.finishReason) throw cutReply();
  return { ...ending, finishReason: ending.finishReason, content, response };
}
