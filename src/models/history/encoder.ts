import type { Message } from '../../core/message.js';
import { append } from '../request-json.js';
import { HistoryWriter } from './legal-history.js';
import type { HistoryRules, Recipient } from './rules.js';
import { ToolsMessage } from './tools-message.js';
import { wellFormedJson } from './well-formed.js';

/** Every value that a message's JSON is made from, in a fixed order. */
function forEachSource(message: Message, visit: (value: unknown) => void): void {
  const { role, content } = message;
  visit(role);
  if (typeof content === 'string') visit(content);
  const parts = role === 'tool' ? message.attachments : typeof content === 'string' ? undefined : content;
  if (parts) for (const part of parts) visit(part.type === 'text' ? part.text : part.url);
  if (message instanceof ToolsMessage) for (const tool of message.tools) visit(tool);
  if (role === 'tool') visit(message.callId);
  if (role !== 'assistant') return;
  visit(message.provider);
  for (const { id, name, arguments: args, provider, hosted } of message.toolCalls ?? []) {
    visit(id);
    visit(name);
    visit(args);
    visit(provider);
    visit(hosted);
  }
}

/** Whether these messages still hold those values. Applications do edit histories between runs, such as to redact them. */
function areMadeFrom(messages: readonly Message[], count: number, sources: unknown[]): boolean {
  let matched = 0;
  const match = (value: unknown) => {
    matched = matched >= 0 && sources[matched] === value ? matched + 1 : -1;
  };
  for (let index = 0; index < count; index++) forEachSource(messages[index] as Message, match);
  return matched === sources.length;
}

/** Gives the JSON of legal messages as members of an array. It is `provisional` if the next reply may change it. */
export type Encode = (messages: readonly Message[]) => { json: string; provisional?: boolean };

const byLastMessage = new WeakMap<Message, { writer: HistoryWriter; sources: unknown[]; json: string }>();

/** A history's JSON starts with that of the turn before under the same rules, so only the rest is made legal and encoded. */
export function historyJson(messages: readonly Message[], rules: HistoryRules & Recipient, encode: Encode): string {
  const count = messages.findLastIndex(({ role }) => role === 'assistant');
  const before = messages[count - 1];
  const known = before && byLastMessage.get(before);
  if (before) byLastMessage.delete(before);
  const goesOn = known?.writer.rules === rules && areMadeFrom(messages, count, known.sources);
  const history = goesOn ? known : { writer: new HistoryWriter(rules), sources: [] as unknown[], json: '' };
  const added = goesOn ? messages.slice(count) : messages;
  for (const message of added) forEachSource(message, (value) => history.sources.push(value));
  const { json, provisional } = encode(history.writer.write(added));
  history.json = append(history.json, wellFormedJson(json));
  if (added.length > 0 && !provisional) byLastMessage.set(messages.at(-1) as Message, history);
  const ending = history.writer.ending();
  return ending.length > 0 ? append(history.json, encode(ending).json) : history.json;
}
