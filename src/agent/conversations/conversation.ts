import { ToolwrightError } from '../../core/errors.js';
import type { Message } from '../../core/message.js';
import type { PendingCall } from '../../core/decision.js';
import { fingerprint } from '../../schema/fingerprint.js';
import { messagesOf, type RunInput } from '../history.js';
import { pendingCalls, type RunState } from '../loop/loop.js';
import { Entries, type Storage } from './entries.js';
import { appendedEntry, contentOf, messagesEntry } from './entry.js';
import { historyOf, recentParts } from './stored-history.js';
import { checkMaxMessages } from './trim.js';
import { saveAgain } from './unsaved.js';

/** Databases refuse NUL, and would give two ids that differ in a lone surrogate the same conversation. */
const VALID_ID = /^[^\0\p{Surrogate}]{1,500}$/u;

/** What `store.conversation` takes. */
export interface ConversationOptions {
  /** The most stored messages that are loaded; all by default. Older ones stay in the store. */
  maxMessages?: number | undefined;
}

/** A run that waits for a decision. */
export interface StoredPause {
  pending: PendingCall[];
  /** What `resume` takes, together with this conversation. */
  state: RunState;
}

/**
 * One stored history. A run that is given it starts from that history, and adds its own messages.
 *
 * @example
 * const conversation = store.conversation('user-42', { maxMessages: 100 });
 * await agent.run('Where is my order?', { conversation });
 */
export class Conversation {
  readonly maxMessages: number;
  /** @internal */
  readonly entries: Entries;

  constructor(
    readonly store: Storage,
    readonly id: string,
    { maxMessages = Infinity }: ConversationOptions = {},
  ) {
    if (typeof id !== 'string' || !VALID_ID.test(id)) {
      const rule = 'a string of 1 to 500 characters, with no NUL or lone surrogate';
      throw new ToolwrightError('invalid_conversation_id', `store.conversation(id): the id must be ${rule}.`);
    }
    checkMaxMessages(maxMessages);
    this.maxMessages = maxMessages;
    this.entries = new Entries(store, id);
  }

  /** The stored history, or as much of it as `maxMessages` allows. Compaction leaves it whole. */
  async messages(): Promise<Message[]> {
    return historyOf(this, await recentParts(this)).messages;
  }

  /** The newest run that waits for a decision, if there is one. */
  async paused(): Promise<StoredPause | undefined> {
    const entries = await this.entries.read({ resumable: true });
    const { state, sealed } = entries.map((entry) => contentOf(entry, this.id)).findLast((it) => it.state?.turn) ?? {};
    return state && sealed && { pending: pendingCalls(state), state: sealed };
  }

  /**
   * Adds messages without a run, and so without guardrails. Every call among them needs its result. The messages of a
   * run that is partly on record take the place of that record.
   */
  async append(input: RunInput): Promise<void> {
    const messages = messagesOf(input);
    if (messages.length === 0) return;
    const stored = messages.some(({ role }) => role === 'tool') ? await this.entries.read({}) : [];
    const record = stored.findLast((entry) => {
      const content = contentOf(entry, this.id);
      return !content.appended && isStartOf(content.messages, messages);
    });
    if (record && (await this.entries.replace(record.key, messagesEntry(messages)))) return;
    await (saveAgain(messages, this) ?? this.entries.append(appendedEntry(messages)));
  }

  /** Removes the history and any pause. */
  delete(): Promise<void> {
    return this.entries.delete();
  }
}

/** A run's calls tell it from every other, and its results may have changed since they were recorded. */
function isStartOf(start: Message[], whole: Message[]): boolean {
  const isAlike = (message: Message, index: number) =>
    message.role === 'tool' || fingerprint(message) === fingerprint(whole[index]);
  return start.some(({ role }) => role === 'tool') && start.every(isAlike);
}
