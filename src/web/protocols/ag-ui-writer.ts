import { isDeepStrictEqual } from 'node:util';
import { newId } from '../../core/ids.js';
import type { ChatCall, ChatEvent, Recipient } from '../protocol.js';
import { callMetadata, outcomeOf, reasoningId, replyMessages, resultMessage } from './ag-ui-messages.js';
import { sourcesMessage, stepId, threadMessages } from './ag-ui-messages.js';
import { LiveReply, sourcesOf, type EventOf } from './live-reply.js';
import { deltaFrames, frame } from './wire.js';

const custom = (name: string, value: object): string => frame({ type: 'CUSTOM', name, value });
const endOfCall = (toolCallId: string): string => frame({ type: 'TOOL_CALL_END', toolCallId });

/** The client takes a call with no result for its own to run, even after a snapshot has removed it. */
const withdrawnCall = (toolCallId: string): string =>
  endOfCall(toolCallId) +
  frame({ type: 'TOOL_CALL_RESULT', messageId: newId('withdrawn'), toolCallId, content: 'This call was withdrawn.' });

function spells(text: string, value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(text), value);
  } catch {
    return false;
  }
}

/** Writes one response as AG-UI events. What no event can take back is put right by a snapshot. */
export class AgUiWriter {
  readonly #reply: LiveReply;
  readonly #ids: { threadId: string; runId: string };
  #text: ((delta: string) => string) | undefined;
  #reasoning: ((delta: string) => string) | undefined;
  #stepName: string | undefined;
  /** The client holds something that the reply does not. */
  #isStale: boolean;

  constructor(start: EventOf<'start'>, { chatId, runId = newId('run'), answers }: Recipient) {
    this.#reply = new LiveReply(start);
    this.#ids = { threadId: chatId, runId };
    const previous = this.#reply.before.at(-2);
    // A page adds results under ids of its own, and keeps what it had of a reply that was cut short or passed over.
    this.#isStale = !!answers || (previous?.role === 'assistant' && previous.status !== 'completed');
  }

  write(event: ChatEvent): string {
    switch (event.type) {
      case 'text':
        return event.text && this.#addText(event.text);
      case 'reasoning':
        return event.text && this.#addReasoning(event.text);
      case 'start':
        return frame({ type: 'RUN_STARTED', ...this.#ids });
      case 'step':
        return this.#closeStep() + this.#openStep();
      case 'retry':
        return this.#withdraw();
      case 'arguments':
        return this.#draft(event);
      case 'call':
        return this.#endProse() + this.#call(event);
      case 'progress':
        return custom('progress', { toolCallId: event.callId, message: event.message });
      case 'outcome':
        return this.#outcome(event);
      case 'waiting': {
        const frames = this.#call(event);
        this.#reply.note(event).waiting = event.waiting;
        return frames;
      }
      case 'citation':
        this.#reply.step.citations.push(event.citation);
        return '';
      case 'handoff':
        return custom('handoff', { from: event.from, to: event.to });
      case 'end':
        return (this.#reply.isLostBy(event) ? this.#withdraw() : '') + this.#closeStep() + this.#end(event);
    }
  }

  get #id(): string {
    return stepId(this.#reply.id, this.#reply.index);
  }

  #addText(text: string): string {
    this.#reply.step.text += text;
    if (this.#text) return this.#text(text);
    const messageId = this.#id;
    const frames = this.#endProse() + frame({ type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' });
    return frames + (this.#text = deltaFrames({ type: 'TEXT_MESSAGE_CONTENT', messageId }))(text);
  }

  #addReasoning(text: string): string {
    this.#reply.step.reasoning += text;
    if (this.#reasoning) return this.#reasoning(text);
    const messageId = reasoningId(this.#id);
    const start = frame({ type: 'REASONING_START', messageId });
    const frames = start + frame({ type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' });
    return frames + (this.#reasoning = deltaFrames({ type: 'REASONING_MESSAGE_CONTENT', messageId }))(text);
  }

  #endProse(): string {
    const reasoning = this.#reasoning ? ['REASONING_MESSAGE_END', 'REASONING_END'] : [];
    const text = this.#text ? frame({ type: 'TEXT_MESSAGE_END', messageId: this.#id }) : '';
    this.#text = this.#reasoning = undefined;
    return reasoning.map((type) => frame({ type, messageId: reasoningId(this.#id) })).join('') + text;
  }

  #startOfCall(call: Omit<ChatCall, 'input'>): string {
    const fields = { toolCallId: call.callId, toolCallName: call.name, parentMessageId: this.#id };
    return frame({ type: 'TOOL_CALL_START', ...fields, metadata: callMetadata(call) });
  }

  #draft(event: EventOf<'arguments'>): string {
    const start = this.#reply.drafts.has(event.callId) ? '' : this.#startOfCall(event);
    if (!this.#reply.addToDraft(event)) return '';
    return start + frame({ type: 'TOOL_CALL_ARGS', toolCallId: event.callId, delta: event.text });
  }

  #call(call: ChatCall): string {
    const { callId: toolCallId, name, input } = call;
    const [draft, known] = [this.#reply.drafts.get(toolCallId), this.#reply.find(toolCallId)];
    if (known && !isDeepStrictEqual(known.input, input)) this.#isStale = true;
    this.#reply.note(call);
    if (known) return '';
    if (draft && (draft.name !== name || !spells(draft.text, input))) this.#isStale = true;
    if (draft) return endOfCall(toolCallId);
    const whole = frame({ type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(input) });
    return this.#startOfCall(call) + whole + endOfCall(toolCallId);
  }

  #outcome({ callId, outcome }: EventOf<'outcome'>): string {
    const call = this.#reply.find(callId);
    if (!call) return '';
    call.outcome = outcome;
    if (this.#reply.offered.has(callId)) return '';
    const { id, ...result } = resultMessage(this.#id, callId, outcome);
    return frame({ type: 'TOOL_CALL_RESULT', messageId: id, ...result });
  }

  #endParts(): string {
    const drafts = [...this.#reply.drafts.keys()];
    this.#reply.drafts.clear();
    this.#isStale ||= drafts.length > 0;
    return this.#endProse() + drafts.map(withdrawnCall).join('');
  }

  #snapshot(extra: object[] = []): string {
    this.#isStale = false;
    const messages = [...threadMessages(this.#reply.before), ...replyMessages(this.#reply), ...extra];
    return frame({ type: 'MESSAGES_SNAPSHOT', messages });
  }

  #withdraw(): string {
    const frames = this.#endParts();
    const { reasoning, text } = this.#reply.step;
    this.#reply.withdraw();
    // A client keeps its reasoning through a snapshot that has none.
    if (reasoning) return frames + this.#snapshot([{ id: reasoningId(this.#id), role: 'reasoning', content: '' }]);
    return text || this.#isStale ? frames + this.#snapshot() : frames;
  }

  #openStep(): string {
    this.#reply.nextStep();
    this.#stepName = `step-${this.#reply.steps.length}`;
    return frame({ type: 'STEP_STARTED', stepName: this.#stepName });
  }

  #closeStep(): string {
    let frames = this.#endParts();
    if (this.#isStale) frames += this.#snapshot();
    return this.#stepName ? frames + frame({ type: 'STEP_FINISHED', stepName: this.#stepName }) : frames;
  }

  #end(event: EventOf<'end'>): string {
    const { id, impasse, step, steps } = this.#reply;
    if (event.status === 'failed') return frame({ type: 'RUN_ERROR', message: event.error, code: event.code });
    if (impasse) return frame({ type: 'RUN_ERROR', message: impasse, code: 'invalid_decision' });
    const { id: messageId, activityType, content } = sourcesMessage(id, sourcesOf(steps, event.status));
    const sources = content.citations.length > 0 && { type: 'ACTIVITY_SNAPSHOT', messageId, activityType, content };
    const outcome = event.status === 'interrupted' ? { type: 'cancelled' } : outcomeOf(step.calls);
    return (sources ? frame(sources) : '') + frame({ type: 'RUN_FINISHED', ...this.#ids, outcome });
  }
}
