import type { AssistantMessage, Message } from '../../core/message.js';
import { append } from '../request-json.js';
import { HistoryWriter } from './legal-history.js';
import type { HistoryRules, Recipient } from './rules.js';
import { ToolsMessage } from './tools-message.js';
import { wellFormedJson } from './well-formed.js';

/** Every value that a history's JSON was made from, in a fixed order. */
class Sources {
  private readonly values: unknown[] = [];
  private at = 0;
  private differs = false;

  /** Whether these messages still hold those values. Applications do edit histories between runs, such as to redact them. */
  areIn(messages: readonly Message[], count: number): boolean {
    const { length } = this.values;
    this.at = 0;
    for (let index = 0; index < count; index++) this.read(messages[index] as Message);
    return !this.differs && this.at === length;
  }

  /** Compares the next message with what is known, or notes it if nothing is. */
  read(message: Message): void {
    const { role, content } = message;
    this.meet(role);
    if (typeof content === 'string') this.meet(content);
    const parts = role === 'tool' ? message.attachments : typeof content === 'string' ? undefined : content;
    if (parts) for (const part of parts) this.meet(part.type === 'text' ? part.text : part.url);
    if (role === 'tool') this.meet(message.callId);
    else if (role === 'assistant') this.readReply(message);
    else if (message instanceof ToolsMessage) for (const tool of message.tools) this.meet(tool);
  }

  private readReply({ provider, toolCalls }: AssistantMessage): void {
    this.meet(provider);
    if (!toolCalls) return;
    for (const call of toolCalls) {
      this.meet(call.id);
      this.meet(call.name);
      this.meet(call.arguments);
      this.meet(call.provider);
      this.meet(call.hosted);
    }
  }

  private meet(value: unknown): void {
    if (this.at === this.values.length) this.values.push(value);
    else if (this.values[this.at] !== value) this.differs = true;
    this.at++;
  }
}

/** Gives the JSON of legal messages as members of an array. It is `provisional` if the next reply may change it. */
export type Encode = (messages: readonly Message[]) => { json: string; provisional?: boolean };

const byLastMessage = new WeakMap<Message, { writer: HistoryWriter; sources: Sources; json: string }>();

/** A history's JSON starts with that of the turn before under the same rules, so only the rest is made legal and encoded. */
export function historyJson(messages: readonly Message[], rules: HistoryRules & Recipient, encode: Encode): string {
  const count = messages.findLastIndex(({ role }) => role === 'assistant');
  const before = messages[count - 1];
  const known = before && byLastMessage.get(before);
  if (before) byLastMessage.delete(before);
  const goesOn = known?.writer.rules === rules && known.sources.areIn(messages, count);
  const history = goesOn ? known : { writer: new HistoryWriter(rules), sources: new Sources(), json: '' };
  const added = goesOn ? messages.slice(count) : messages;
  for (const message of added) history.sources.read(message);
  const { json, provisional } = encode(history.writer.write(added));
  history.json = append(history.json, wellFormedJson(json));
  if (added.length > 0 && !provisional) byLastMessage.set(messages.at(-1) as Message, history);
  const ending = history.writer.ending();
  return ending.length > 0 ? append(history.json, encode(ending).json) : history.json;
}
