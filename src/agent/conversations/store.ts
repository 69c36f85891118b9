import { Conversation, type ConversationOptions } from './conversation.js';

/** All that one run added to a conversation. A store keeps the fields as they are and never looks inside `data`. */
export interface StoredEntry {
  /** Random, and new with every write, so it names one revision of one entry. */
  key: string;
  /** JSON text, with no NUL and no lone surrogate. */
  data: string;
  /** Its run paused or failed, and may still go on. */
  resumable: boolean;
}

export interface EntryFilter {
  /** Only this many of the newest entries. */
  last?: number;
  /** Only the resumable entries. */
  resumable?: true;
}

/**
 * Keeps each conversation as a list of entries. To keep them somewhere new, write the four abstract methods; each must
 * take effect wholly or not at all.
 *
 * @example
 * const store: ConversationStore = new MemoryStore();
 * await agent.run('Hello', { conversation: store.conversation('user-42') });
 */
export abstract class ConversationStore {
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
