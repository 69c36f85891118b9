import { ToolwrightError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import type { PendingCall } from '../../core/decision.js';
import type { RunInput } from '../config.js';
import { messagesOf } from '../history.js';
import { pendingCalls, type RunState } from '../loop/loop.js';
import { contentOf, messagesEntry } from './entry.js';
import type { ConversationStore } from './store.js';
import { historyOf, recentEntries } from './stored-history.js';
import { checkMaxMessages } from './trim.js';

/** Databases refuse NUL, and would give two ids that differ in a lone surrogate the same conversation. */
const VALID_ID = /^[^\0\p{Surrogate}]{1,500}$/u;

export interface ConversationOptions {
  /** The most stored messages that are loaded; all by default. Older ones stay in the store. */
  maxMessages?: number | undefined;
}

/** A run that waits for approval. */
export interface StoredPause {
  pending: PendingCall[];
  /** What `resume` takes, together with this conversation. */
  state: RunState;
}

/**
 * One stored history. A run that is given it starts from that history, and adds its own messages when it ends.
 *
 * @example
 * const conversation = store.conversation('user-42', { maxMessages: 100 });
 * await agent.run('Where is my order?', { conversation });
 */
export class Conversation {
  readonly maxMessages: number;

  constructor(
    readonly store: ConversationStore,
    readonly id: string,
    { maxMessages = Infinity }: ConversationOptions = {},
  ) {
    if (typeof id !== 'string' || !VALID_ID.test(id)) {
      const rule = 'a string of 1 to 500 characters, with no NUL or lone surrogate';
      throw new ToolwrightError('invalid_conversation_id', `store.conversation(id): the id must be ${rule}.`);
    }
    checkMaxMessages(maxMessages);
    this.maxMessages = maxMessages;
  }

  /** The history that the next run would start from. */
  async messages(): Promise<Message[]> {
    return historyOf(this, await recentEntries(this));
  }

  /** The newest run that waits for approval, if there is one. */
  async paused(): Promise<StoredPause | undefined> {
    const entries = await this.store.read(this.id, { resumable: true });
    const state = entries.map((entry) => contentOf(entry, this.id).state).findLast((stopped) => stopped?.turn);
    return state && { pending: pendingCalls(state), state };
  }

  /** Adds messages without a run, and so without guardrails. Every call among them needs its result. */
  async append(input: RunInput): Promise<void> {
    const messages = messagesOf(input);
    if (messages.length > 0) await this.store.append(this.id, messagesEntry(messages));
  }

  /** Removes the history and any pause. */
  delete(): Promise<void> {
    return this.store.delete(this.id);
  }
}
