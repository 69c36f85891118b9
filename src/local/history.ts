import type { ChatHistoryItem, ChatModelFunctionCall, ChatModelResponse } from 'node-llama-cpp' with {
  'resolution-mode': 'import',
};
import { ToolwrightError } from '../core/errors.js';
import type { Message, UserMessage } from '../core/message.js';

/**
 * Turns messages into node-llama-cpp's history, where one item holds all that the model said, called and got back
 * between two user messages. It ends with the item that the model is to go on with.
 */
export function toChatHistory(instructions: string | undefined, messages: readonly Message[]): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = instructions ? [{ type: 'system', text: instructions }] : [];
  const calls = new Map<string, ChatModelFunctionCall>();

  function openResponse(): ChatModelResponse['response'] {
    const last = history.at(-1);
    if (last?.type === 'model') return last.response;
    history.push({ type: 'model', response: [] });
    return openResponse();
  }

  for (const message of messages) {
    if (message.role === 'system') history.push({ type: 'system', text: message.content });
    else if (message.role === 'user') history.push({ type: 'user', text: textOf(message) });
    else if (message.role === 'assistant') {
      const response = openResponse();
      if (message.content) response.push(message.content);
      message.toolCalls?.forEach(({ id, name, arguments: text }, index) => {
        const call = { type: 'functionCall', name, params: valueOf(text), result: '', startsNewChunk: !index } as const;
        calls.set(id, call);
        response.push(call);
      });
    } else {
      const call = calls.get(message.callId);
      const note = message.attachments?.length ? '\n[Attachments left out: this model reads only text.]' : '';
      if (call) call.result = valueOf(message.content + note);
    }
  }
  openResponse();
  return history;
}

function textOf({ content }: UserMessage): string {
  if (typeof content === 'string') return content;
  const texts = content.map((part) => {
    if (part.type === 'text') return part.text;
    throw new ToolwrightError(
      'unsupported_attachment',
      `localModel reads only text, and a user message has an attachment (${part.type}). Send its text, or use openaiModel.`,
    );
  });
  return texts.join('\n');
}

/** The prompt format serialises values itself. Text that parsing would alter, such as a 64-bit id, stays text. */
function valueOf(text: string): unknown {
  if (/\d{16}/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
