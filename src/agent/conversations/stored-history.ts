import { newId } from '../../core/ids.js';
import type { Message } from '../../core/message.js';
import type { Entries, StoredEntry } from './entries.js';
import { contentOf } from './entry.js';
import { trimMessages } from './trim.js';

interface Window {
  id: string;
  entries: Entries;
  maxMessages: number;
}

/** Every entry holds a message, so these fill the limit, with one to spare that shows whether there are more. */
export function recentEntries({ entries, maxMessages }: Window): Promise<StoredEntry[]> {
  return entries.read(maxMessages === Infinity ? {} : { last: maxMessages + 1 });
}

/** @param takenIds Call ids of the messages that will follow. */
export function historyOf(
  { id, maxMessages }: Window,
  entries: readonly StoredEntry[],
  takenIds = new Set<string>(),
): Message[] {
  const runs: Message[][] = [];
  let count = 0;
  for (const entry of entries.toReversed()) {
    const { messages } = contentOf(entry, id);
    runs.push(messages);
    if ((count += messages.length) > maxMessages) break;
  }
  return withDistinctCallIds(trimMessages(runs.reverse().flat(), maxMessages), takenIds);
}

/** Runs that never saw each other may have been given the same ids, by a server that counts from `call_0`. */
function withDistinctCallIds(messages: Message[], taken: Set<string>): Message[] {
  const renamed = new Map<string, string>();
  for (const message of messages) {
    if (message.role === 'tool') message.callId = renamed.get(message.callId) ?? message.callId;
    if (message.role !== 'assistant') continue;
    for (const call of message.toolCalls ?? []) {
      if (taken.has(call.id)) renamed.set(call.id, (call.id = newId('call')));
      taken.add(call.id);
    }
  }
  return messages;
}
