import { Conversation, Entries, Lock, contentOf, messagesEntry } from '../agent/index.js';
import { digestOf } from '../core/ids.js';
import type { ConversationStore, Message } from '../index.js';
import type { Mark } from '../temporal/client/follow.js';
import type { Opening } from './narrator.js';
import type { ChatCaller } from './options.js';
import type { Question } from './protocol.js';

const MAX_ID_LENGTH = 480;
/** Escapes, ids and a page's own fields make its copy of a chat larger than the stored one. */
const GROWTH = 3;

/** What is known of a chat's last run, beside the messages that it has stored. */
export interface Turn {
  /** Without its files. A run stores nothing until the model has replied, and the page must still be shown it. */
  question?: Question | undefined;
  hasFiles?: boolean | undefined;
  hasFailed?: boolean | undefined;
  /** What any server needs to follow a run on Temporal. */
  durable?: { runId: string; purpose: string; opening: Omit<Opening, 'before'>; from?: Mark | undefined } | undefined;
}

/** JSON keeps the two apart whatever they hold, and escapes what a database would refuse. */
function idOf(callerId: ChatCaller['id'], chatId: string): string {
  const id = JSON.stringify([String(callerId), chatId]);
  return id.length > MAX_ID_LENGTH ? digestOf('caller', id) + digestOf('chat', id) : id;
}

/** One caller's chat: its conversation, and the lock that gives it one run at a time. */
export class StoredChat extends Conversation {
  readonly lock: Lock<Turn>;
  private readonly control: Entries;

  constructor(store: ConversationStore, callerId: ChatCaller['id'], chatId: string) {
    const id = idOf(callerId, chatId);
    super(store, `chat:${id}`);
    this.control = new Entries(store, `chat-lock:${id}`);
    this.lock = new Lock(this.control);
  }

  /** The bytes that a client may need to send all of it back. */
  async roomToRepeat(): Promise<number> {
    return GROWTH * (await this.entries.read({})).reduce((sum, { data }) => sum + Buffer.byteLength(data), 0);
  }

  /** Stores a question that got no reply. Like any other, it closes the calls that wait. */
  async keep(question: Message[]): Promise<void> {
    for (const entry of await this.entries.read({ resumable: true })) {
      await this.entries.replace(entry.key, messagesEntry(contentOf(entry, this.id).messages));
    }
    await this.append(question);
  }

  override async delete(): Promise<void> {
    await Promise.all([super.delete(), this.control.delete()]);
  }
}
