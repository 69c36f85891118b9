import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import type { AssistantMessage, ContentPart, Message, ToolCall, ToolMessage } from '../../core/message.js';
import { attachmentLabel, legalPart } from './attachments.js';
import { makerOf } from './origin.js';
import type { HistoryRules, Order, Recipient } from './rules.js';
import { legalArguments, legalName, replacementId } from './tool-calls.js';
import { ToolsMessage } from './tools-message.js';
import { wellFormed } from './well-formed.js';

const GO_ON: Message = { role: 'user', content: 'Continue.' };
const NO_REPLY: Message = { role: 'assistant', content: '…' };
const NOTHING = '(empty)';
const NO_RESULT = `This call has no result. ${OUTCOME_UNKNOWN}`;
/** How LiteLLM joins a Gemini signature to an id. */
const SIGNED_ID = '__thought__';

const isBlank = (text: string): boolean => !/\S/.test(text);

/**
 * Writes a history in a form that its recipient takes. It mends an order of roles by adding turns rather than by joining
 * them, so nothing that it has written depends on what follows, and the provider's cache holds.
 */
export class HistoryWriter {
  readonly #written: Message[] = [];
  #lastRole: Message['role'] | undefined;
  readonly #ids = new Set<string>();
  /** The calls that await results, each with the id that it is stored under. */
  readonly #open: { storedId: string; call: ToolCall }[] = [];
  #attached: ContentPart[] = [];

  constructor(readonly rules: HistoryRules & Recipient) {}

  /** Takes the next messages, which must not part a call from its result, and gives what is sent for them. */
  write(messages: readonly Message[]): Message[] {
    for (const message of messages) {
      if (message instanceof ToolsMessage) {
        this.#endResults();
        this.#written.push(message);
        continue;
      }
      if (message.role === 'tool') {
        this.#result(message);
        continue;
      }
      this.#endResults();
      if (message.role === 'assistant') this.#reply(message);
      else if (message.role === 'user') this.#add({ role: 'user', content: this.#userContent(message.content) });
      else if (!isBlank(message.content)) this.#system(message.content);
    }
    this.#endResults();
    return this.#written.splice(0);
  }

  /** What must follow if the history ends here. */
  ending(): Message[] {
    const last = this.#lastRole;
    if (last === 'user' || last === 'tool') return [];
    return this.#refuses(last === 'assistant' ? 'assistant last' : 'assistant first') ? [GO_ON] : [];
  }

  #refuses(order: Order): boolean {
    return this.rules.refusedOrders.includes(order);
  }

  #add(message: Message): void {
    const { role } = message;
    const last = this.#lastRole;
    if (role === 'user' && (last === 'tool' || last === 'user')) {
      if (this.#refuses(`user after ${last}`)) this.#written.push(NO_REPLY);
    } else if (role === 'assistant' && last !== 'tool' && last !== 'user') {
      if (this.#refuses(last === 'assistant' ? 'assistant after assistant' : 'assistant first'))
        this.#written.push(GO_ON);
    }
    this.#written.push(message);
    this.#lastRole = role;
  }

  #system(content: string): void {
    const hasBegun = this.#lastRole !== undefined && this.#lastRole !== 'system';
    if (hasBegun && this.#refuses('late system')) this.#add({ role: 'user', content: `[System message]\n${content}` });
    else this.#add({ role: 'system', content });
  }

  #userContent(content: string | readonly ContentPart[]): string | ContentPart[] {
    if (typeof content === 'string') return isBlank(content) ? NOTHING : content;
    const parts = content
      .map((part) => legalPart(part, this.rules, 'user'))
      .filter((part) => part.type !== 'text' || !isBlank(part.text));
    return parts.length > 0 ? parts : NOTHING;
  }

  #reply(message: AssistantMessage): void {
    const maker = makerOf(message, this.rules);
    const provider = maker === 'another' ? undefined : message.provider;
    const isReplayed = provider && this.rules.replaysParts;
    const reply: AssistantMessage = {
      role: 'assistant',
      content: isReplayed || !isBlank(message.content) ? message.content : '',
    };
    if (provider) reply.provider = provider;
    if (message.toolCalls?.length) reply.toolCalls = message.toolCalls.map((call) => this.#call(call, maker));
    if (reply.content || reply.toolCalls || isReplayed) this.#add(reply);
  }

  #call(stored: ToolCall, maker: ReturnType<typeof makerOf>): ToolCall {
    const { rules } = this;
    const { id, hosted, provider } = stored;
    const isOwn = maker === 'recipient' || (maker === 'unknown' && id.includes(SIGNED_ID));
    const isLegal = rules.callIds.test(id) || (rules.ownCallIds && isOwn && id !== '');
    const isKept = (hosted && rules.replaysParts) || (isLegal && !this.#ids.has(id));
    const call: ToolCall = {
      id: isKept ? id : replacementId(id, this.#ids, rules),
      name: legalName(stored.name, rules),
      arguments: legalArguments(stored.arguments, rules),
    };
    if (hosted) call.hosted = hosted;
    if (provider && maker !== 'another') call.provider = provider;
    this.#ids.add(call.id);
    this.#open.push({ storedId: id, call });
    return call;
  }

  #result({ callId, name, content, attachments, isError }: ToolMessage): void {
    const parts = attachments?.map((part) => legalPart(part, this.rules, 'tool')) ?? [];
    const index = this.#open.findIndex(({ storedId }) => storedId === callId);
    const call = index < 0 ? undefined : this.#open.splice(index, 1)[0]?.call;
    if (!call) {
      this.#attached.push({ type: 'text', text: `${attachmentLabel(name, callId)}\n${content}` }, ...parts);
      return;
    }
    const result: ToolMessage = { role: 'tool', callId: call.id, name: call.name, content };
    if (isError) result.isError = true;
    for (const part of parts) if (part.type === 'text') result.content += `\n\n${part.text}`;
    const media = parts.filter((part) => part.type !== 'text');
    if (media.length > 0) {
      if (this.rules.resultAttachments) result.attachments = media;
      else this.#attached.push({ type: 'text', text: attachmentLabel(call.name, call.id) }, ...media);
    }
    this.#add(result);
  }

  /** Nothing may come between the results of one turn, so their attachments wait until here. */
  #endResults(): void {
    for (let open; (open = this.#open.shift());) {
      this.#add({ role: 'tool', callId: open.call.id, name: open.call.name, content: NO_RESULT, isError: true });
    }
    if (this.#attached.length === 0) return;
    this.#add({ role: 'user', content: this.#attached });
    this.#attached = [];
  }
}

/** Any history, in a form that a server with these rules takes. The messages given are not changed. */
export function legalHistory(messages: readonly Message[], rules: HistoryRules & Recipient): Message[] {
  const writer = new HistoryWriter(rules);
  const mended = messages.map((message) => (message instanceof ToolsMessage ? message : wellFormed(message)));
  return [...writer.write(mended), ...writer.ending()];
}
