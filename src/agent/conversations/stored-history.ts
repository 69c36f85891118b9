import { digestOf } from '../../core/ids.js';
import type { Coverage, Message } from '../../core/message.js';
import { Part, around, carrierIn, inPrompt, uncompact, type Loaded } from './coverage.js';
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
async function recentEntries({ entries, maxMessages }: Window): Promise<StoredEntry[]> {
  if (maxMessages === Infinity) return await entries.read({});
  for (let last = maxMessages + 1; ; last *= 3) {
    const recent = await entries.read({ last });
    if (recent.length < last || recent.filter((entry) => !isEmpty(entry)).length > maxMessages) return recent;
  }
}

const partsOf = ({ id }: Window, entries: readonly StoredEntry[], without?: string): Part[] =>
  entries.filter(({ key }) => key !== without).map((entry) => new Part(entry, id));

export const recentParts = async (window: Window, without?: string): Promise<Part[]> =>
  partsOf(window, await recentEntries(window), without);

function whole(parts: Part[]): Loaded {
  uncompact(parts);
  return { parts, summarised: [] };
}

async function loadRecent(window: Window, without: string | undefined): Promise<Loaded> {
  const parts = await recentParts(window, without);
  const carrier = carrierIn(parts, window.maxMessages);
  const arranged = carrier && around(parts, carrier);
  const loaded = arranged ? { parts: [...arranged.seen, ...arranged.rest], summarised: [] } : whole(parts);
  return { ...loaded, after: parts.length > window.maxMessages ? parts[0]?.entry.key : undefined };
}

/**
 * The entries that a prompt is made from. What earlier summaries have replaced is not read, however much that is.
 *
 * @param without The key of an entry to pass over.
 */
export async function load(window: Window, without?: string): Promise<Loaded> {
  if (window.maxMessages < Infinity) return await loadRecent(window, without);
  for (let last = FIRST_READ; ; last *= 3) {
    const entries = await window.entries.read({ last });
    const parts = partsOf(window, entries, without);
    const isAll = entries.length !== last;
    const reaches = ({ after }: Coverage) => (after ? parts.some(({ entry }) => entry.key === after) : isAll);
    // One whose entries cannot be found gives way to an older one.
    const carrier = carrierIn(parts, Infinity, isAll ? reaches : undefined);
    if (carrier && reaches(carrier.covers)) return inPrompt(parts, carrier);
    if (isAll) return whole(parts);
  }
}

export async function wholeHistory({ id, entries }: Window): Promise<Message[]> {
  return (await entries.read({})).flatMap((entry) => contentOf(entry, id).messages);
}

/** @param takenIds Call ids of the messages that will follow. */
export function historyOf(
  { maxMessages }: Window,
  parts: readonly Part[],
  takenIds = new Set<string>(),
): { messages: Message[]; isTrimmed: boolean } {
  const runs: Message[][] = [];
  let count = 0;
  for (const { messages } of parts.toReversed()) {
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
