// What a server refused only when it saw it. The reply that came without it says so, and later requests follow that.
import { digestOf } from '../../core/ids.js';
import type { AssistantMessage, Attachment, Message } from '../../core/message.js';
import { memoise } from '../../schema/memoise.js';
import { leftOut } from './attachments.js';
import { legalHistory } from './legal-history.js';
import { isSameOrigin } from './origin.js';
import { ALTERNATING, NINE_CHARACTERS, type HistoryRules, type Origin, type Recipient } from './rules.js';

const WITHHELD = 'withheld';
const REASON = "the model's server refused a request that held it";
const STRICTEST = { refusedOrders: ALTERNATING, callIds: NINE_CHARACTERS, ownCallIds: false };

/** How a request differed from its history. */
export type Withheld = {
  /** The keys of attachments that are left out of the messages before the reply. */
  attachments?: string[];
  /** So is all of their provider data. */
  providerData?: true;
  /** The whole history keeps to the strictest rules for roles and ids. */
  strictTurns?: true;
};

type Note = Withheld & { from: Origin };

export const keyOf = memoise(({ url }: Attachment) => digestOf(url));

export function attachmentsOf(message: Message): readonly Attachment[] {
  if (message.role === 'tool') return message.attachments ?? [];
  return typeof message.content === 'string' ? [] : message.content.filter((part) => part.type !== 'text');
}

function withoutAttachments(message: Message, keys: readonly string[]): Message {
  const isOut = (part: Attachment) => keys.includes(keyOf(part));
  if (!attachmentsOf(message).some(isOut)) return message;
  if (message.role === 'tool') {
    const notes = attachmentsOf(message)
      .filter(isOut)
      .map((part) => leftOut(part, REASON).text);
    const attachments = attachmentsOf(message).filter((part) => !isOut(part));
    return { ...message, content: [message.content, ...notes].join('\n\n'), attachments };
  }
  if (message.role !== 'user' || typeof message.content === 'string') return message;
  const content = message.content.map((part) => (part.type !== 'text' && isOut(part) ? leftOut(part, REASON) : part));
  return { ...message, content };
}

function withoutProviderData(message: Message): Message {
  if (message.role !== 'assistant') return message;
  const toolCalls = message.toolCalls?.map((call) => ({ ...call, provider: undefined }));
  return { ...message, provider: undefined, toolCalls };
}

function without(message: Message, { attachments, providerData }: Withheld): Message {
  const rest = providerData ? withoutProviderData(message) : message;
  return attachments ? withoutAttachments(rest, attachments) : rest;
}

export function noteWithheld(reply: AssistantMessage, withheld: Withheld, from: Origin): void {
  reply.provider = { ...reply.provider, [WITHHELD]: { ...withheld, from } };
}

export const joined = (one: Withheld | undefined, other: Withheld): Withheld => ({
  ...one,
  ...other,
  attachments: [...(one?.attachments ?? []), ...(other.attachments ?? [])],
});

/** The history without `suspect`, and without what its replies say that this model refused. Another model is offered all of it. */
export function asAccepted(
  messages: readonly Message[],
  rules: HistoryRules & Recipient,
  origin: Origin,
  suspect?: Withheld,
): readonly Message[] {
  let accepted: Message[] | undefined;
  let withheld = suspect;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as Message;
    if (withheld) (accepted ??= [...messages])[index] = without(message, withheld);
    const note = message.role === 'assistant' && (message.provider?.[WITHHELD] as Note | undefined);
    if (note && isSameOrigin(note.from, origin)) withheld = joined(withheld, note);
  }
  if (!withheld?.strictTurns) return accepted ?? messages;
  return legalHistory(accepted ?? messages, { ...rules, ...STRICTEST });
}
