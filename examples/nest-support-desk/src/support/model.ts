import { setTimeout as sleep } from 'node:timers/promises';
import type { Model } from 'toolwright';
import { replyByRules } from './stand-in-rules.js';

const PAUSE_MS = 35;

/** Fixed rules behind a model's interface, so that the desk can be tried with no key. All else is real. */
const standIn: Model = {
  name: 'stand-in',
  provider: 'support-desk',
  async respond({ messages, onText, signal }) {
    const { text, call } = replyByRules(messages);
    for (const word of text.match(/\s*\S+/g) ?? []) {
      await sleep(PAUSE_MS, undefined, { signal });
      onText?.(word);
    }
    const toolCalls = call && [{ id: '', name: call.name, arguments: JSON.stringify(call.input) }];
    return { message: { role: 'assistant', content: text, toolCalls }, finishReason: call ? 'tool_calls' : 'stop' };
  },
};

/** A real model if there is a key or a server for one. */
export function chooseModel(): Model | string {
  const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = 'gpt-5.4-mini' } = process.env;
  return OPENAI_API_KEY || OPENAI_BASE_URL ? OPENAI_MODEL : standIn;
}
