import type { Attachment } from '../../core/message.js';

/** An order of roles that some server refuses. A late system message is any but the very first. */
export type Order =
  | 'late system'
  | 'assistant first'
  | 'assistant last'
  | 'user after tool'
  | 'user after user'
  | 'assistant after assistant';

/** What a server takes in a history. */
export interface HistoryRules {
  /** Other ids are replaced. It must match either `call_` and 32 hex digits, or any nine letters and digits. */
  callIds: RegExp;
  /** An id that the server gave goes back whatever its form, since a gateway may have packed a signature into it. */
  ownCallIds: boolean;
  /** Other names are rewritten as up to 64 letters, digits and underscores. */
  toolNames: RegExp;
  /** Takes arguments that are not a JSON object, so that the model can see its slip. */
  brokenArguments: boolean;
  refusedOrders: readonly Order[];
  /** The media types that it takes as data, such as `'image/png'` or `'audio/*'`. Text of any other type goes as text. */
  mediaTypes: readonly string[];
  /** Sends data under its label when its first bytes show no type at all, and leaves the server to judge it. */
  trustsLabels: boolean;
  /** The attachments that it fetches from a link. */
  links: readonly Attachment['type'][] | ((attachment: Attachment) => boolean);
  maxImageBytes: number;
  maxFileBytes: number;
}

/** Who made a reply. */
export type Origin = { server: string; model: string };

/** What depends on the wire format and on the very server, rather than on its kind. */
export interface Recipient {
  /** Provider data that is marked with another origin is left out. */
  origin?: Origin;
  /** Provider data from any model of the same server goes back. */
  anyModel?: boolean;
  /** Provider data with no mark of its origin is left out too. */
  markedOnly?: boolean;
  /** A reply is replayed from its provider data, so it counts without text, and its hosted calls keep their ids. */
  replaysParts?: boolean;
  /** A result carries its own attachments. Otherwise they follow the turn's results in a user message. */
  resultAttachments?: boolean;
}

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
export const PDF = 'application/pdf';
export const NINE_CHARACTERS = /^[a-z\d]{9}$/i;
export const MB = 1024 * 1024;

/** What OpenAI's description of Chat Completions allows. */
export const PLAIN_RULES: HistoryRules = {
  callIds: /^[\w-]{1,40}$/,
  ownCallIds: false,
  toolNames: /^[\w-]{1,64}$/,
  brokenArguments: false,
  refusedOrders: [],
  mediaTypes: [...IMAGE_TYPES, PDF],
  trustsLabels: false,
  links: ['image'],
  maxImageBytes: 20 * MB,
  maxFileBytes: 32 * MB,
};

/** For chat templates that insist on a user's turn, then the assistant's, and so on. */
export const ALTERNATING: readonly Order[] = [
  'late system',
  'assistant first',
  'assistant last',
  'user after tool',
  'user after user',
  'assistant after assistant',
];
