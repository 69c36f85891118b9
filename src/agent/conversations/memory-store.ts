import { ConversationStore } from './conversation-store.js';
import type { EntryFilter, StoredEntry } from './entries.js';

/**
 * Keeps conversations until they are deleted or the process ends.
 *
 * @example
 * const conversation = new MemoryStore().conversation('user-42');
 * await agent.run('My name is Ada.', { conversation });
 * await agent.run('What is my name?', { conversation });
 */
export class MemoryStore extends ConversationStore {
  private readonly conversations = new Map<string, StoredEntry[]>();

  read(conversationId: string, { last = Infinity, resumable }: EntryFilter): Promise<StoredEntry[]> {
    const entries = this.conversations.get(conversationId) ?? [];
    return Promise.resolve((resumable ? entries.filter((entry) => entry.resumable) : entries).slice(-last));
  }

  append(conversationId: string, entry: StoredEntry): Promise<void> {
    const entries = this.conversations.get(conversationId) ?? [];
    entries.push(entry);
    this.conversations.set(conversationId, entries);
    return Promise.resolve();
  }

  replace(conversationId: string, key: string, entry: StoredEntry): Promise<boolean> {
    const entries = this.conversations.get(conversationId) ?? [];
    const index = entries.findLastIndex((stored) => stored.key === key);
    if (index >= 0) entries[index] = entry;
    return Promise.resolve(index >= 0);
  }

  delete(conversationId: string): Promise<void> {
    this.conversations.delete(conversationId);
    return Promise.resolve();
  }
}
