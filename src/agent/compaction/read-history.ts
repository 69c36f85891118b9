import { file, image } from '../../core/attachment.js';
import { ToolError } from '../../core/errors.js';
import type { Attachment, Message } from '../../core/message.js';
import { boundary } from '../../core/text.js';
import type { Tool } from '../../core/tool.js';
import { createFunctionTool } from '../../registry/function-tool.js';
import { READ_HISTORY, attachmentsOf, handleOf, wholeText } from './stand-ins.js';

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

const sliceOf = (text: string, from: number, to: number): string =>
  text.slice(boundary(text, Math.max(from, 0)), boundary(text, to));

const reattached = (it: Attachment) =>
  it.type === 'image' ? image(new URL(it.url)) : file(it.filename, new URL(it.url));

function page(message: Message, id: string, offset: number): unknown {
  const text = wholeText(message);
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

function matches(messages: readonly Message[], search: string, skip: number): string {
  const pattern = new RegExp(search.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+'), 'giu');
  const lines: string[] = [];
  let count = 0;
  for (const message of messages) {
    const text = wholeText(message);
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

async function answer(history: History, { id, search = '', offset = 0 }: Query): Promise<unknown> {
  const isSearch = search.trim() !== '';
  if (!id && !isSearch) throw new ToolError('Give the id of what to read, or a text to search for.');
  const distinct = new Map<string, Message>();
  for await (const part of history()) {
    const message = id ? part.findLast((it) => handleOf(it) === id) : undefined;
    if (id && message) return isSearch ? matches([message], search, offset) : page(message, id, offset);
    for (const it of id ? [] : part.toReversed()) if (!isOwn(it)) distinct.set(identityOf(it), it);
  }
  if (id) throw new ToolError('Nothing in this conversation has that id. Search without an id.');
  return matches([...distinct.values()], search, offset);
}

/** Pages and searches one conversation. It can reach no other, since it is given none. */
export const historyReader = (history: History): Tool =>
  createFunctionTool((query: Query) => answer(history, query), {
    name: READ_HISTORY,
    description: 'Read or search earlier results and messages of this conversation that were cut or shortened.',
    schema: QUERY,
    readOnly: true,
  });
