import type { Json, JsonObject } from '../core/json.js';
import { argumentsText, isCutOff } from './calls.js';
import type { StreamReader } from './exchange.js';
import { checkList, cutReply, invalidReply, reportedFailure } from './model-errors.js';
import type { StreamListener } from './relay.js';
import { PARAGRAPH_BREAK, joinedText, messagesOf, readCall, reasoningOf, type Item } from './responses-items.js';

export interface WireResponse {
  id?: string;
  model?: string;
  status?: string;
  error?: Json;
  incomplete_details?: { reason?: string } | null;
  output?: Item[] | null;
}

interface WireEvent {
  type?: string;
  delta?: string;
  output_index?: number;
  content_index?: number;
  summary_index?: number;
  item?: Item;
  response?: WireResponse;
}

function checkStatus({ status = 'completed', error, output }: WireResponse): void {
  checkList(output);
  if (error || status === 'failed') throw reportedFailure(error ?? 'the response failed');
  if (status !== 'completed' && status !== 'incomplete') throw cutReply(new Error(`status "${status}"`));
}

export function checkResponse(body: JsonObject): WireResponse {
  checkStatus(body);
  if (!Array.isArray(body.output)) throw invalidReply(JSON.stringify(body));
  return body;
}

export class ResponsesStream implements StreamReader<WireResponse> {
  state: 'open' | 'closed' = 'open';
  #response: WireResponse = {};
  /** Finished items, in the order of the output. */
  readonly #done: { index: number; item: Item }[] = [];
  #announced = 0;
  #textIndex?: number;
  #reasoningPart?: string;
  /** By their place in the output. `heard`: the listener has had some of its arguments. */
  readonly #calls = new Map<number, { callId: string; name: string; heard?: boolean }>();

  constructor(private readonly listener: StreamListener) {}

  push(event: WireEvent): void {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        if (event.delta) this.#say(event.delta, event.output_index ?? 0);
        break;
      case 'response.reasoning_text.delta':
      case 'response.reasoning_summary_text.delta':
        this.#think(event.delta, [event.output_index, event.content_index, event.summary_index].join());
        break;
      case 'response.output_item.added':
        if (event.item) this.#open(event.item, event.output_index ?? this.#done.length);
        break;
      case 'response.function_call_arguments.delta':
        this.#argue(event.delta, event.output_index ?? this.#done.length);
        break;
      case 'response.output_item.done':
        if (event.item) this.#finish(event.item, event.output_index ?? this.#done.length);
        break;
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        this.pushWhole({ status: event.type.slice('response.'.length), ...event.response });
        break;
      case 'error':
        throw reportedFailure(event);
    }
  }

  pushWhole(response: WireResponse): void {
    checkStatus(response);
    // Only an item's own last event is sure to hold all of its encrypted reasoning.
    const done = this.#done.map(({ item }) => item);
    const listed = response.output ?? [];
    const output =
      listed.length > done.length ? listed.map((item) => done.find(({ id }) => id && id === item.id) ?? item) : done;
    this.#response = { ...response, output };
    this.state = 'closed';
    if (this.#reasoningPart === undefined) this.#think(reasoningOf(output), '');
    for (const [index, item] of output.entries()) if (!done.includes(item)) this.#argueWhole(item, index);
    const unsaid = this.#textIndex === undefined && joinedText(messagesOf(output));
    if (unsaid) this.#say(unsaid, 0);
  }

  reply(): WireResponse {
    return this.#response;
  }

  #say(text: string, index: number): void {
    if (index !== (this.#textIndex ?? index)) this.listener.onText(PARAGRAPH_BREAK);
    this.#textIndex = index;
    this.listener.onText(text);
  }

  #think(text: string | undefined, part: string): void {
    if (!text) return;
    if ((this.#reasoningPart ?? part) !== part) this.listener.onReasoning?.(PARAGRAPH_BREAK);
    this.#reasoningPart = part;
    this.listener.onReasoning?.(text);
  }

  #open({ type, call_id, name = '' }: Item, index: number): void {
    if (type === 'function_call') this.#calls.set(index, { callId: call_id ?? '', name });
  }

  #argue(text: string | undefined, index: number): void {
    const call = this.#calls.get(index);
    if (!call || !text) return;
    call.heard = true;
    this.listener.onArguments?.({ callId: call.callId, name: call.name, text });
  }

  /** For a server that does not stream arguments. */
  #argueWhole(item: Item, index: number): void {
    if (item.type !== 'function_call' || this.#calls.get(index)?.heard) return;
    this.#open(item, index);
    this.#argue(argumentsText(item.arguments), index);
  }

  #finish(item: Item, index: number): void {
    this.#argueWhole(item, index);
    this.#done.splice(this.#done.findLastIndex((other) => other.index <= index) + 1, 0, { index, item });
    const { onToolCall } = this.listener;
    if (!onToolCall) return;
    for (let next; (next = this.#done[this.#announced]) && next.index <= this.#announced; this.#announced++) {
      if (next.item.type !== 'function_call') continue;
      const call = readCall(next.item);
      if (next.item.status === 'incomplete' || isCutOff(call.arguments)) return;
      onToolCall(call);
    }
  }
}
