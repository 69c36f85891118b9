import type { JsonObject } from '../core/json.js';
import { CallAssembler } from './chat-call-assembler.js';
import {
  checkChoice,
  checkCompletion,
  messageExtras,
  readCall,
  readCompletion,
  reasoningOf,
  statedFinish,
  textOf,
  type Choice,
  type Completion,
  type WireMessage,
} from './chat-reply.js';
import { chatBody } from './chat-request.js';
import type { Exchange, StreamReader } from './exchange.js';
import { isNormalFinish } from './finish-reason.js';
import { mergeDelta } from './merge-delta.js';
import { reportedFailure } from './model-errors.js';
import type { StreamListener } from './relay.js';
import { TextEnvelope } from './text-envelope.js';
import type { WireFormat } from './wire-format.js';
import { chatUsage } from './wire-usage.js';

interface Chunk extends Completion {
  usage?: unknown;
  /** Why Groq stopped a stream early. */
  x_groq?: { error?: string | null } | null;
}

class ChatStream implements StreamReader<Completion> {
  state: 'open' | 'finished' | 'closed' = 'open';
  #head: Completion = {};
  #content = '';
  #reasoning = '';
  #refusal = '';
  #ending: Choice = {};
  readonly #annotations: NonNullable<WireMessage['annotations']> = [];
  readonly #extras: JsonObject = {};
  readonly #calls: CallAssembler;
  readonly #envelope = new TextEnvelope();

  constructor(private readonly listener: StreamListener) {
    this.#calls = new CallAssembler(listener);
  }

  pushKnown(data: string): boolean {
    const text = this.#envelope.textIn(data);
    if (text === undefined) return false;
    this.#content += text;
    this.listener.onText(text);
    return true;
  }

  push({ id, model, usage, choices, x_groq }: Chunk, data: string): void {
    if (x_groq?.error) throw reportedFailure(x_groq.error);
    this.#head.id ||= id;
    this.#head.model ||= model;
    const choice = choices?.[0];
    if (!choice || choice.index) return;
    checkChoice(choice);
    const { delta } = choice;
    if (delta) this.#add(delta);
    const isOnlyText = typeof delta?.content === 'string' && Object.keys(delta).length === 1 && !usage;
    if (isOnlyText && !choice.finish_reason) this.#envelope.learn(data, delta.content as string);
    if (!choice.finish_reason) return;
    // A later, blander reason must not hide that the reply was cut off or blocked.
    if (isNormalFinish(statedFinish(this.#ending))) this.#ending = choice;
    this.state = 'finished';
  }

  pushWhole(completion: Completion): void {
    const message = completion.choices?.[0]?.message ?? {};
    this.#add({ ...message, tool_calls: null });
    for (const { id: callId, name, arguments: text } of message.tool_calls?.map(readCall) ?? []) {
      if (text) this.listener.onArguments?.({ callId, name, text });
    }
    this.#head = completion;
  }

  reply(): Completion {
    const message = {
      ...this.#extras,
      content: [{ thinking: this.#reasoning, text: this.#content }],
      refusal: this.#refusal,
      annotations: this.#annotations,
      tool_calls: this.#calls.end(),
    };
    return { choices: [{ ...this.#ending, message }], ...this.#head };
  }

  #add(delta: WireMessage): void {
    const reasoning = reasoningOf(delta);
    if (reasoning) {
      this.#reasoning += reasoning;
      this.listener.onReasoning?.(reasoning);
    }
    const text = textOf(delta);
    if (text) {
      this.#content += text;
      this.listener.onText(text);
    }
    if (delta.refusal) {
      this.#refusal += delta.refusal;
      this.listener.onText(delta.refusal);
    }
    if (delta.annotations) this.#annotations.push(...delta.annotations);
    if (delta.tool_calls) for (const fragment of delta.tool_calls) this.#calls.push(fragment);
    const extras = messageExtras(delta);
    if (extras) mergeDelta(this.#extras, extras);
  }
}

const stream = (listener: StreamListener) => new ChatStream(listener);

/** Chat Completions, as OpenAI and the servers that imitate it speak it. */
export const chatFormat: WireFormat = (request, target, send) => {
  const exchange: Exchange<Completion> = {
    path: '/chat/completions',
    body: chatBody(request, target),
    check: checkCompletion,
    stream,
    usageIn: chatUsage,
    read: (completion, usage) => readCompletion(completion, usage, request.settings),
  };
  return send(exchange, request);
};
