// The shorter forms of a message. Each says how to read the whole.
import { digestOf } from '../../core/ids.js';
import type { Attachment, Message, ToolMessage } from '../../core/message.js';
import { boundary, clip } from '../../core/text.js';

export const READ_HISTORY = 'read_history';
const STUB_LENGTH = 100;
/** A pointer is about this long, so nothing is gained by cutting less. */
const POINTER_LENGTH = 120;
/** The most that is shown of what a person or the model wrote, once its results are stubs. */
const OLD_TEXT_LENGTH = 4000;

/** Works once for each message, or again after the application has edited it, as to redact it. */
function remembered<T>(work: (message: Message) => T): typeof work {
  const known = new WeakMap<Message, { sources: unknown[]; result: T }>();
  return (message) => {
    const { content } = message;
    const sources: unknown[] = typeof content === 'string' ? [content] : content.flatMap(Object.values);
    if (message.role === 'assistant') for (const call of message.toolCalls ?? []) sources.push(call.arguments);
    let entry = known.get(message);
    if (entry?.sources.length !== sources.length || entry.sources.some((source, index) => source !== sources[index]))
      known.set(message, (entry = { sources, result: work(message) }));
    return entry.result;
  };
}

/** Where the note on a result's cut begins. */
const endOfShown = ({ content }: ToolMessage): number => content.lastIndexOf('\n[');

/** A result that was edited after it was cut is only what it says now. */
function uncutOf(message: ToolMessage): string | undefined {
  const { content, uncut } = message;
  return uncut && endOfShown(message) >= 0 && uncut.startsWith(content.slice(0, endOfShown(message)))
    ? uncut
    : undefined;
}

/** All that a message says. */
export function wholeText(message: Message): string {
  if (message.role === 'tool') return uncutOf(message) ?? message.content;
  if (typeof message.content !== 'string')
    return message.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  return [message.content, ...calls.map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join('\n');
}

export function attachmentsOf(message: Message): readonly Attachment[] {
  if (message.role === 'tool') return message.attachments ?? [];
  return typeof message.content === 'string' ? [] : message.content.filter((part) => part.type !== 'text');
}

/** From the content, since servers repeat call ids and some never show them to the model. */
export const handleOf = remembered((message) =>
  digestOf(wholeText(message), ...attachmentsOf(message).map(({ url }) => url)).slice(0, 8),
);

function pointer(message: Message, offset: number, lacksFiles = false): string {
  const files = lacksFiles ? ` and ${attachmentsOf(message).length} attached` : '';
  const args = JSON.stringify({ id: handleOf(message), offset: offset || undefined });
  const fullLength = message.role === 'tool' && uncutOf(message) ? message.fullLength : undefined;
  return `\n[Of ${fullLength ?? wholeText(message).length} characters${files}. For more: ${READ_HISTORY} ${args}]`;
}

/** A result that was cut when it was made. */
const pointing = remembered((message): Message => {
  const { uncut: _uncut, fullLength: _length, ...shown } = message as ToolMessage;
  return uncutOf(message as ToolMessage)
    ? { ...shown, content: shown.content + pointer(message, endOfShown(shown)) }
    : shown;
});

export const withPointer = (message: Message): Message =>
  message.role === 'tool' && message.uncut !== undefined ? pointing(message) : message;

function cutTo(message: Message, length: number, keepsFiles: boolean): Message {
  const isLong = (text: string) => text.length > length + POINTER_LENGTH;
  if (message.role === 'system') return message;
  if (message.role === 'assistant') {
    const { content, toolCalls } = message;
    if (!isLong(content) && !toolCalls?.some((call) => isLong(call.arguments))) return message;
    const shorter = (text: string) => (isLong(text) ? clip(text, length) + pointer(message, 0) : text);
    // A provider's own data repeats the text, and its signatures would not fit any other.
    const calls = toolCalls?.map(({ id, name, arguments: args, hosted }) => ({
      id,
      name,
      arguments: isLong(args) ? JSON.stringify({ shortened: shorter(args) }) : args,
      ...(hosted && { hosted }),
    }));
    return { role: 'assistant', content: shorter(content), ...(calls && { toolCalls: calls }) };
  }
  const text = message.role === 'tool' ? message.content : wholeText(message);
  const files = attachmentsOf(message);
  const lacksFiles = !keepsFiles && files.length > 0;
  if (!isLong(text) && !lacksFiles) return withPointer(message);
  const end = Math.min(boundary(text, length), text.length);
  const content = text.slice(0, end) + pointer(message, lacksFiles ? 0 : end, lacksFiles);
  if (message.role === 'user') {
    return {
      ...message,
      content: lacksFiles || files.length === 0 ? content : [{ type: 'text', text: content }, ...files],
    };
  }
  const { uncut: _uncut, fullLength: _length, attachments: _attachments, ...result } = message;
  return { ...result, content, ...(!lacksFiles && files.length > 0 && { attachments: [...files] }) };
}

/** A message as text alone, with a pointer to whatever that lacks. */
export const inText = (message: Message, length: number): string =>
  wholeText(cutTo(message, Math.min(length, wholeText(message).length), false));

/** The form of an old message. */
export const stubbed = remembered((message): Message => {
  const stub = cutTo(message, message.role === 'tool' ? STUB_LENGTH : OLD_TEXT_LENGTH, false);
  return 'foundTools' in stub ? { ...stub, foundTools: undefined } : stub;
});

const formsOf = remembered(() => new Map<number, Message>());

/** The form of a recent message that is too long. Files go when there is little room even for text. */
export function shortened(message: Message, maxLength: number): Message {
  const forms = formsOf(message);
  const form =
    forms.get(maxLength) ?? cutTo(message, maxLength, maxLength > OLD_TEXT_LENGTH * attachmentsOf(message).length);
  forms.set(maxLength, form);
  return form;
}
