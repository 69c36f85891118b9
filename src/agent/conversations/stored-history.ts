import { digestOf } from '../../core/ids.js';
import type { Message } from '../../core/message.js';
import { checkpointIn } from '../compaction/view.js';
import type { Entries, StoredEntry } from './entries.js';
import { contentOf, isEmpty } from './entry.js';
import { newestOf } from './trim.js';

interface Window {
  id: string;
  entries: Entries;
  maxMessages: number;
}

const FIRST_READ = 32;

/** Enough entries with a message to fill the limit, and one to spare that shows whether there are more. */
export async function recentEntries({ entries, maxMessages }: Window): Promise<StoredEntry[]> {
  if (maxMessages === Infinity) return await entries.read({});
  for (let last = maxMessages + 1; ; last *= 3) {
    const recent = await entries.read({ last });
    if (recent.length < last || recent.filter((entry) => !isEmpty(entry)).length > maxMessages) return recent;
  }
}

/** Where the entries begin that the newest compaction among them keeps in the prompt, if they are all there. */
function startOfPrompt({ id, maxMessages }: Window, entries: readonly StoredEntry[]): number | undefined {
  let missing: number | undefined;
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index] as StoredEntry;
    if (missing === undefined && !entry.data.includes('"compaction":')) continue;
    const { messages } = contentOf(entry, id);
    const checkpoint = missing === undefined ? checkpointIn(messages, maxMessages) : undefined;
    if (checkpoint) missing = checkpoint.compaction.kept - checkpoint.at;
    else if (missing !== undefined) missing -= messages.length;
    if (missing !== undefined && missing <= 0) return index;
  }
  return undefined;
}

/** The entries that a prompt is made from. What a summary has replaced is not read, however much that is. */
export async function entriesInPrompt(window: Window): Promise<StoredEntry[]> {
  if (window.maxMessages < Infinity) return await recentEntries(window);
  for (let last = FIRST_READ; ; last *= 3) {
    const entries = await window.entries.read({ last });
    const start = startOfPrompt(window, entries);
    if (start !== undefined || entries.length !== last) return entries.slice(start);
  }
}

export async function wholeHistory({ id, entries }: Window): Promise<Message[]> {
  return (await entries.read({})).flatMap((entry) => contentOf(entry, id).messages);
}

/** @param takenIds Call ids of the messages that will follow. */
export function historyOf(
  { id, maxMessages }: Window,
  entries: readonly StoredEntry[],
  takenIds = new Set<string>(),
): { messages: Message[]; isTrimmed: boolean } {
  const runs: Message[][] = [];
  let count = 0;
  for (const entry of entries.toReversed()) {
    const { messages } = contentOf(entry, id);
    runs.push(messages);
    if ((count += messages.length) > maxMessages) break;
  }
  const messages = withDistinctCallIds(newestOf(runs.reverse().flat(), maxMessages), takenIds);
  return { messages, isTrimmed: count > maxMessages };
}

/** Runs that never saw each other may have been given the same ids, by a server that counts from `call_0`. */
function withDistinctCallIds(messages: Message[], taken: Set<string>): Message[] {
  const renamed = new Map<string, string>();
  for (const message of messages) {
    if (message.role === 'tool') message.callId = renamed.get(message.callId) ?? message.callId;
    if (message.role !== 'assistant') continue;
    for (const call of message.toolCalls ?? []) {
      const { id } = call;
      // The same on every load, or the provider's cache would end here.
      while (taken.has(call.id)) call.id = `call_${digestOf(call.id)}`;
      renamed.set(id, call.id);
      taken.add(call.id);
    }
  }
  return messages;
}
