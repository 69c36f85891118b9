import { ToolwrightError } from '../../core/errors.js';
import { newId } from '../../core/ids.js';
import { isRecord } from '../../core/json.js';
import type { Coverage, Message } from '../../core/message.js';
import { faultInHistory } from '../history.js';
import { closeTurn, type RunState } from '../loop/loop.js';
import { unseal } from '../stored-state.js';
import type { StoredEntry } from './entries.js';

const ENTRY_VERSION = 1;

interface Content {
  /** Whole by themselves: a call that waits for approval reads as not run. */
  messages: Message[];
  /** Of a run that may go on, without the history before it. */
  state?: RunState;
  /** That state as it was stored and signed. */
  sealed?: RunState;
  appended?: boolean;
}

/** Where a run is stored. It can be resumed only there, and only while that entry stands. */
export interface Place {
  id: string;
  entry: string;
  /** `maxMessages` has left some of the stored history out. */
  isTrimmed?: true;
  /** The entries that its history was made from. */
  covers?: Coverage;
}

export const placeOf = ({ plugins }: RunState): Partial<Place> | undefined => plugins.conversation;

/** A run without the history before it, nor the first `closed` of its own messages. */
export const ownPart = (state: RunState, closed = 0): RunState => ({
  ...state,
  messages: state.messages.slice(state.inputStart + closed),
  inputStart: 0,
});

export const newKey = (): string => newId('entry');

/** For an entry that its run will not write again, though it may end in mid-work. */
export const closedKey = (runMark = ''): string => newId(`closed_${runMark}`);

/** The mark of the run, if this is one of the several entries of a long one. */
export const runOf = ({ key }: StoredEntry): string | undefined => /^closed_([^_]*)_/.exec(key)?.[1];

export const isClosed = (entry: StoredEntry): boolean => runOf(entry) !== undefined;

export function messagesEntry(messages: readonly Message[], key = newKey()): StoredEntry {
  return { key, data: JSON.stringify({ version: ENTRY_VERSION, messages }), resumable: false };
}

const NO_MESSAGES = JSON.stringify({ version: ENTRY_VERSION, messages: [] });

/** A store cannot remove one entry, so a reply that is taken back leaves an empty one. */
export const isEmpty = ({ data }: StoredEntry): boolean => data === NO_MESSAGES;

/** For messages that no run wrote. */
export function appendedEntry(messages: readonly Message[]): StoredEntry {
  return {
    key: newKey(),
    data: JSON.stringify({ version: ENTRY_VERSION, messages, appended: true }),
    resumable: false,
  };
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
    const state = unseal(content.state);
    return { messages: closeTurn(state).messages, state, sealed: content.state as RunState };
  }
  const messages = content.messages as Message[];
  const fault = Array.isArray(messages) ? faultInHistory(messages) : 'the messages are missing';
  if (fault) throw damaged(fault);
  return { messages, appended: content.appended === true };
}
