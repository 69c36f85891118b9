import { ToolwrightError } from '../../core/errors.js';
import { newId } from '../../core/ids.js';
import { isRecord } from '../../core/json.js';
import type { Message } from '../../core/message.js';
import { faultInHistory } from '../history.js';
import { closeTurn, type RunState } from '../loop/loop.js';
import { unseal } from '../stored-state.js';
import type { StoredEntry } from './store.js';

const ENTRY_VERSION = 1;

interface Content {
  /** Whole by themselves: a call that waits for approval reads as not run. */
  messages: Message[];
  /** Of a run that may go on, without the history before it. */
  state?: RunState;
}

export const newKey = (): string => newId('entry');

export function messagesEntry(messages: readonly Message[], key = newKey()): StoredEntry {
  return { key, data: JSON.stringify({ version: ENTRY_VERSION, messages }), resumable: false };
}

export function stateEntry(state: RunState, key: string): StoredEntry {
  return { key, data: JSON.stringify({ version: ENTRY_VERSION, state }), resumable: true };
}

export function contentOf({ key, data }: StoredEntry, conversationId: string): Content {
  const damaged = (fault: string) =>
    new ToolwrightError(
      'conversation_damaged',
      `Conversation "${conversationId}" cannot be read. In ${key}, ${fault}. Restore or remove that entry.`,
    );
  let content: unknown;
  try {
    content = JSON.parse(data);
  } catch {
    // The parser's message would quote the conversation.
    throw damaged('the text is not JSON');
  }
  if (!isRecord(content) || typeof content.version !== 'number') throw damaged('the version is missing');
  if (content.version !== ENTRY_VERSION) {
    throw new ToolwrightError(
      'unsupported_conversation_version',
      `Conversation "${conversationId}" has format version ${content.version}, and this release reads ${ENTRY_VERSION}. Upgrade toolwright.`,
    );
  }
  if (content.state) {
    return { messages: closeTurn(unseal(content.state, undefined)).messages, state: content.state as RunState };
  }
  const messages = content.messages as Message[];
  const fault = Array.isArray(messages) ? faultInHistory(messages) : 'the messages are missing';
  if (fault) throw damaged(fault);
  return { messages };
}
