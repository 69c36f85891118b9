import { Conversation, type ConversationOptions } from './conversation.js';
import type { EntryFilter, Storage, StoredEntry } from './entries.js';

/**
 * Keeps each conversation as a list of entries. To keep them somewhere new, write the four abstract methods; each must
 * take effect wholly or not at all.
 *
 * @example
 * const store: ConversationStore = new MemoryStore();
 * await agent.run('Hello', { conversation: store.conversation('user-42') });
 */
export abstract class ConversationStore implements Storage {
  /** How long one read or write may take, with its retries. */
  timeoutMs = 10_000;

  /** A handle, which costs nothing. A conversation exists once something is stored in it. */
  conversation(id: string, options?: ConversationOptions): Conversation {
    return new Conversation(this, id, options);
  }

  /** Oldest first. */
  abstract read(conversationId: string, filter: EntryFilter): Promise<StoredEntry[]>;

  abstract append(conversationId: string, entry: StoredEntry): Promise<void>;

  /** Puts `entry` in the place of the one with this key, if it is still there. Of two callers, only one gets `true`. */
  abstract replace(conversationId: string, key: string, entry: StoredEntry): Promise<boolean>;

  abstract delete(conversationId: string): Promise<void>;

  /** Releases the connections that the store opened itself. */
  close(): Promise<void> {
    return Promise.resolve();
  }
}
