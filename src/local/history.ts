import type { ChatHistoryItem, ChatModelFunctionCall, ChatModelResponse } from 'node-llama-cpp' with {
  'resolution-mode': 'import',
};
import { parseExactly } from '../core/exact-json.js';
import type { Message, UserMessage } from '../core/message.js';
import { ALTERNATING, PLAIN_RULES, checkNewAttachments, legalHistory, type HistoryRules } from '../models/index.js';

/** What the strictest chat templates take. */
const RULES: HistoryRules = {
  ...PLAIN_RULES,
  brokenArguments: false,
  refusedOrders: ALTERNATING,
  mediaTypes: [],
  links: [],
};

/**
 * Turns messages into node-llama-cpp's history, where one item holds all that the model said, called and got back
 * between two user messages. It ends with the item that the model is to go on with.
 */
export function toChatHistory(instructions: string | undefined, messages: readonly Message[]): ChatHistoryItem[] {
  checkNewAttachments(messages, RULES, 'localModel');
  const history: ChatHistoryItem[] = [];
  const calls = new Map<string, ChatModelFunctionCall>();

  function openResponse(): ChatModelResponse['response'] {
    const last = history.at(-1);
    if (last?.type === 'model') return last.response;
    history.push({ type: 'model', response: [] });
    return openResponse();
  }

  const opening: Message[] = instructions ? [{ role: 'system', content: instructions }] : [];
  for (const message of legalHistory([...opening, ...messages], RULES)) {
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
      if (call) call.result = valueOf(message.content);
    }
  }
  openResponse();
  return history;
}

function textOf({ content }: UserMessage): string {
  if (typeof content === 'string') return content;
  return content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}

/** The prompt format serialises values itself, so JSON is given as a value. */
function valueOf(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}
