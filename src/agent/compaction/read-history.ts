import { file, image } from '../../core/attachment.js';
import { ToolError } from '../../core/errors.js';
import type { Attachment, Message, ToolCall } from '../../core/message.js';
import { boundary } from '../../core/text.js';
import type { AnyContext, Tool } from '../../core/tool.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import { READ_HISTORY, attachmentsOf, handleOf, wholeText } from './stand-ins.js';
import { isCut } from './view.js';
import { callsIn, hasWrites, nestedLineOf } from './writes.js';

const PAGE_LENGTH = 8000;
const MAX_MATCHES = 15;
const AROUND_MATCH = 150;

interface Query {
  id?: string;
  search?: string;
  offset?: number;
}

const QUERY = {
  type: 'object',
  properties: {
    id: { type: 'string', description: 'The id of one shortened result or message.' },
    search: {
      type: 'string',
      maxLength: 200,
      description: 'Exact text to find, in any case. With no id, it is looked for everywhere.',
    },
    offset: {
      type: 'integer',
      minimum: 0,
      description: 'The character to start from. In a search, how many matches to skip.',
    },
  },
};

/** What is at hand, and then what a store has. The two may overlap. */
export type History = () => AsyncIterable<readonly Message[]>;

/** Whether the caller of `ctx` may still make this call. */
export type Permit = (call: ToolCall, ctx: AnyContext) => Promise<boolean>;

/** A message, and the part of the history that holds it. */
interface Found {
  message: Message;
  part: readonly Message[];
}

const textOf = (message: Message): string =>
  [wholeText(message), ...(hasWrites(message) ? message.writes.map(nestedLineOf) : [])].join('\n');

/** The rest of a cut result is news to the model, so it takes the same leave as a new call would. */
async function readable({ message, part }: Found, mayMake: (call: ToolCall) => Promise<boolean>): Promise<Message> {
  if (!isCut(message)) return message;
  const call = callsIn(part.slice(0, part.indexOf(message))).findLast(({ id }) => id === message.callId);
  return call && (await mayMake(call)) ? message : { ...message, uncut: undefined };
}

const patternOf = (search: string): RegExp =>
  new RegExp(search.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+'), 'giu');

const sliceOf = (text: string, from: number, to: number): string =>
  text.slice(boundary(text, Math.max(from, 0)), boundary(text, to));

const reattached = (it: Attachment) =>
  it.type === 'image' ? image(new URL(it.url)) : file(it.filename, new URL(it.url));

function page(message: Message, id: string, offset: number): unknown {
  const text = textOf(message);
  if (offset > text.length) throw new ToolError(`It has only ${text.length} characters.`);
  const end = boundary(text, Math.min(offset + PAGE_LENGTH, text.length));
  const next =
    end < text.length ? `For more: ${READ_HISTORY} ${JSON.stringify({ id, offset: end })}` : 'That is the end.';
  const shown = `${sliceOf(text, offset, end)}\n[Characters ${offset} to ${end} of ${text.length}. ${next}]`;
  const files = offset === 0 ? attachmentsOf(message).filter(({ url }) => URL.canParse(url)) : [];
  return files.length > 0 ? { text: shown, attached: files.map(reattached) } : shown;
}

const isOwn = (message: Message): boolean =>
  message.role === 'tool'
    ? message.name === READ_HISTORY
    : message.role === 'assistant' &&
      !!message.toolCalls?.every(({ name }) => name === READ_HISTORY) &&
      !message.content;

function identityOf(message: Message): string {
  if (message.role === 'tool') return `result ${message.callId} ${wholeText(message).slice(0, 200)}`;
  return `${message.role} ${(message.role === 'assistant' && message.toolCalls?.[0]?.id) || ''} ${handleOf(message)}`;
}

/** @param messages Each with the form in which it may be read. */
function matches(messages: ReadonlyMap<Message, Message>, pattern: RegExp, skip: number): string {
  const lines: string[] = [];
  let count = 0;
  for (const [message, form] of messages) {
    const text = textOf(form);
    let handle: string | undefined;
    for (const { index, 0: found } of text.matchAll(pattern)) {
      if (count++ < skip || lines.length >= MAX_MATCHES) continue;
      const source = message.role === 'tool' ? `result of ${message.name}` : message.role;
      const excerpt = sliceOf(text, index - AROUND_MATCH, index + Math.min(found.length, 200) + AROUND_MATCH);
      lines.push(`[${source}, id ${(handle ??= handleOf(message))}, offset ${index}] ${excerpt}`);
    }
  }
  const shown = skip + lines.length;
  const more = shown < count ? ` For the next, search again with offset ${shown}.` : '';
  return count === 0 ? 'Nothing matches. Try a shorter text.' : [`Matches: ${count}.${more}`, ...lines].join('\n');
}

async function answer(history: History, query: Query, mayMake: (call: ToolCall) => Promise<boolean>) {
  const { id, search = '', offset = 0 } = query;
  const pattern = search.trim() !== '' && patternOf(search);
  if (!id && !pattern) throw new ToolError('Give the id of what to read, or a text to search for.');
  const distinct = new Map<string, Found>();
  for await (const part of history()) {
    const message = id ? part.findLast((it) => handleOf(it) === id) : undefined;
    if (id && message) {
      const form = await readable({ message, part }, mayMake);
      if (pattern) return matches(new Map([[message, form]]), pattern, offset);
      if (form !== message)
        throw new ToolError('The rest of this result cannot be read: its call is no longer allowed.');
      return page(message, id, offset);
    }
    for (const it of id ? [] : part.toReversed()) if (!isOwn(it)) distinct.set(identityOf(it), { message: it, part });
  }
  if (id || !pattern) throw new ToolError('Nothing in this conversation has that id. Search without an id.');
  const forms = new Map<Message, Message>();
  for (const found of distinct.values())
    if (textOf(found.message).search(pattern) >= 0) forms.set(found.message, await readable(found, mayMake));
  return matches(forms, pattern, offset);
}

/** Pages and searches one conversation. It can reach no other, since it is given none. */
export const historyReader = (history: History, permit: Permit): Tool =>
  createFunctionTool((query: Query, ctx: AnyContext) => answer(history, query, (call) => permit(call, ctx)), {
    name: READ_HISTORY,
    description: 'Read or search earlier results and messages of this conversation that were cut or shortened.',
    schema: QUERY,
    readOnly: true,
  });
