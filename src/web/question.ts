import { digestOf } from '../core/ids.js';
import type { Attachment, UserMessage } from '../core/message.js';
import { tooLarge } from './errors.js';
import { badRequest, type ChatFile, type Intent, type Question } from './protocol.js';

const ID = /^[!-~]{1,128}$/;
const DATA_URL = /^data:([\w.+-]{1,100}\/[\w.+-]{1,100})?(?:;[\w-]{1,50}=[\w.-]{1,50}){0,3};base64,/;
const NOT_BASE64 = /[^\w+/=-]/;
const MAX_FILES = 20;
const MAX_FILENAME_LENGTH = 255;
const MAX_DEPTH = 64;
const REPLY = 'reply_';

export const isId = (id: unknown): id is string => typeof id === 'string' && ID.test(id);

export const replyIdOf = ({ id }: Pick<Question, 'id'>): string => REPLY + digestOf(id);

export function checkId(id: unknown, of: string): asserts id is string {
  if (!isId(id)) throw badRequest(`The ${of} id must be 1 to 128 ASCII characters, with no spaces.`);
}

function checkFile({ url, filename = '' }: ChatFile): void {
  const head = DATA_URL.exec(url)?.[0];
  // A link would be fetched by the server or the provider, with their access and not the user's.
  if (!head || NOT_BASE64.test(url.slice(head.length))) throw badRequest('A file must be a base64 data: URL.');
  if (filename.length > MAX_FILENAME_LENGTH)
    throw badRequest(`A file's name may have ${MAX_FILENAME_LENGTH} characters.`);
}

const isDeeperThan = (value: unknown, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1)));

export function checkIntent(intent: Intent, maxBytes: number): void {
  checkId(intent.chatId, 'chat');
  if (intent.type === 'continue') {
    if (isDeeperThan(intent.answers, MAX_DEPTH)) throw badRequest('An answer is nested too deeply.');
    const isTooLarge = intent.answers.some(({ decision }) => Buffer.byteLength(JSON.stringify(decision)) > maxBytes);
    if (isTooLarge) throw tooLarge('An answer', maxBytes);
    return;
  }
  const { id, text, files } = intent.question;
  checkId(id, 'message');
  if (id.startsWith(REPLY)) throw badRequest(`A user message's id must not start with "${REPLY}".`);
  if (!/\S/.test(text) && files.length === 0) throw badRequest('The message is empty.');
  if (files.length > MAX_FILES) throw badRequest(`A message may have ${MAX_FILES} files.`);
  if (files.reduce((sum, { url }) => sum + url.length, Buffer.byteLength(text)) > maxBytes) {
    throw tooLarge('The message', maxBytes);
  }
  files.forEach(checkFile);
}

export function fileOf(attachment: Attachment): ChatFile {
  const { url } = attachment;
  const mediaType = DATA_URL.exec(url)?.[1] ?? (attachment.type === 'image' ? 'image/*' : 'application/octet-stream');
  return attachment.type === 'file' ? { url, mediaType, filename: attachment.filename } : { url, mediaType };
}

function attachmentOf({ url, filename = 'attachment' }: ChatFile): Attachment {
  return url.startsWith('data:image/') ? { type: 'image', url } : { type: 'file', url, filename };
}

export function messageOf({ id, text, files }: Question): UserMessage {
  const said = text ? [{ type: 'text', text } as const] : [];
  return { role: 'user', id, content: files.length === 0 ? text : [...said, ...files.map(attachmentOf)] };
}

/** The same for a question as it was posted, and as it is read back. */
export const digestOfQuestion = ({ id, text, files }: Question): string =>
  digestOf(id, text, ...files.map(({ url }) => url));
