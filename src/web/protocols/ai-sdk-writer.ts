import type { ChatEvent, Recipient } from '../protocol.js';
import { fileParts, proseId, sourcePart, toolPart, type ToolPart } from './ai-sdk-parts.js';
import { askedOf, isBlank, LiveReply, sourcesOf, type EventOf } from './live-reply.js';
import { deltaFrames, frame } from './wire.js';

type Prose = 'text' | 'reasoning';

const WITHDRAWN = { withdrawn: true };
const FINISH_REASONS = { completed: 'stop', waiting: 'tool-calls', interrupted: 'other' };

const inputFrame = ({ type, toolCallId, input, providerExecuted, toolMetadata }: ToolPart): string =>
  frame({ type: 'tool-input-available', toolCallId, toolName: type.slice(5), input, providerExecuted, toolMetadata });

/** Takes a part that has its input to its state. */
function stateFrame(part: ToolPart): string {
  const { state, toolCallId, output, errorText, providerExecuted, toolMetadata, approval } = part;
  if (state === 'input-available') return '';
  if (state === 'approval-requested')
    return frame({ type: 'tool-approval-request', toolCallId, approvalId: approval?.id });
  // That chunk sets only the state, and a call that the page declined to run must stop counting as the page's.
  if (state === 'output-denied') return inputFrame(part) + frame({ type: 'tool-output-denied', toolCallId });
  return frame({ type: `tool-${state}`, toolCallId, output, errorText, providerExecuted, toolMetadata });
}

const wholePart = (part: ToolPart): string => inputFrame(part) + stateFrame(part);

const notice = (name: string, data: object): string => frame({ type: `data-${name}`, data, transient: true });

/** Writes one response as the AI SDK's UI message stream. */
export class AiSdkWriter {
  readonly #reply: LiveReply;
  readonly #recipient: Recipient;
  /** The text and reasoning parts that are open. A part can only be marked as withdrawn until it is ended. */
  readonly #open: Partial<Record<Prose, (delta: string) => string>> = {};
  #hasStep: boolean;
  #hasFiles: boolean;
  #isStepOpen = false;

  constructor(start: EventOf<'start'>, recipient: Recipient) {
    const { step } = (this.#reply = new LiveReply(start));
    this.#recipient = recipient;
    this.#hasStep = !isBlank(step);
    this.#hasFiles = this.#hasStep && step.calls.every((call) => call.outcome);
  }

  write(event: ChatEvent): string {
    switch (event.type) {
      case 'text':
      case 'reasoning':
        return this.#prose(event.type, event.text);
      case 'start':
        return frame({ type: 'start', messageId: event.replyId }) + this.#catchUp();
      case 'step':
        return this.#nextStep();
      case 'retry':
        return this.#withdraw();
      case 'arguments':
        return this.#draft(event);
      case 'call':
        return this.#enter() + this.#endProse() + inputFrame(toolPart(this.#reply.note(event)));
      case 'progress':
        return notice('progress', { toolCallId: event.callId, message: event.message });
      case 'outcome': {
        const call = this.#reply.find(event.callId);
        if (!call) return '';
        const part = toolPart(Object.assign(call, { outcome: event.outcome }));
        // Of a step that an earlier response began, a stale page may lack a call, or have its old arguments.
        return this.#isStepOpen ? stateFrame(part) : wholePart(part);
      }
      case 'waiting':
        this.#reply.note(event).waiting = event.waiting;
        return this.#enter();
      case 'citation':
        this.#reply.step.citations.push(event.citation);
        return '';
      case 'handoff':
        return notice('handoff', { from: event.from, to: event.to });
      case 'end':
        return `${this.#reply.isLostBy(event) ? this.#withdraw() : ''}${this.#end(event)}data: [DONE]\n\n`;
    }
  }

  /**
   * A page that goes on may have missed the end of its last step, and may even lack some of the calls. An answer to a
   * call that has ended elsewhere would be sent again and again.
   */
  #catchUp(): string {
    const ended = new Set(this.#recipient.ended);
    for (const { callId = '' } of this.#recipient.answers ?? []) ended.delete(callId);
    const missed = this.#reply.step.calls.filter(({ callId, outcome }) => outcome && !ended.has(callId));
    return missed.map((call) => wholePart(toolPart(call))).join('');
  }

  /** A step is begun by its first part, so that an empty one leaves no trace. */
  #enter(): string {
    if (this.#hasStep) return '';
    this.#hasStep = this.#isStepOpen = true;
    return frame({ type: 'start-step' });
  }

  #prose(type: Prose, text: string): string {
    if (!text) return '';
    this.#reply.step[type] += text;
    const open = this.#open[type];
    if (open) return open(text);
    const id = proseId(type, this.#reply.index);
    const write = (this.#open[type] = deltaFrames({ type: `${type}-delta`, id }));
    return (
      this.#enter() +
      (type === 'text' ? this.#endPart('reasoning') : '') +
      frame({ type: `${type}-start`, id }) +
      write(text)
    );
  }

  #endPart(type: Prose, isWithdrawn = false): string {
    const write = this.#open[type];
    if (!write) return '';
    this.#open[type] = undefined;
    const end = { type: `${type}-end`, id: proseId(type, this.#reply.index) };
    if (!isWithdrawn) return frame(end);
    return write('\n\n[The above was withdrawn.]\n\n') + frame({ ...end, providerMetadata: { toolwright: WITHDRAWN } });
  }

  #endProse(isWithdrawn = false): string {
    return this.#endPart('reasoning', isWithdrawn) + this.#endPart('text', isWithdrawn);
  }

  #draft(event: EventOf<'arguments'>): string {
    const isBegun = this.#reply.drafts.has(event.callId);
    if (!this.#reply.addToDraft(event)) return '';
    const { callId: toolCallId, name: toolName, text } = event;
    const delta = frame({ type: 'tool-input-delta', toolCallId, inputTextDelta: text });
    if (isBegun) return delta;
    const start = { type: 'tool-input-start', toolCallId, toolName, providerExecuted: true, toolMetadata: {} };
    return this.#enter() + frame(start) + delta;
  }

  #dropDrafts(): string {
    const ids = [...this.#reply.drafts.keys()];
    this.#reply.drafts.clear();
    const failure = { type: 'tool-output-error', errorText: 'This call was withdrawn.', toolMetadata: WITHDRAWN };
    return ids.map((toolCallId) => frame({ ...failure, toolCallId })).join('');
  }

  /** Version 6 cannot remove a part, and fails on `reset-step`. A request does not tell which version sent it. */
  #withdraw(): string {
    const marks = this.#endProse(true) + this.#dropDrafts();
    this.#reply.withdraw();
    return marks && this.#recipient.resetsSteps ? frame({ type: 'reset-step' }) : marks;
  }

  #closeStep(): string {
    const files = this.#hasFiles ? [] : fileParts(this.#reply.step);
    const frames = this.#endProse() + this.#dropDrafts() + files.map(frame).join('');
    const finish = this.#isStepOpen ? frame({ type: 'finish-step' }) : '';
    this.#isStepOpen = this.#hasFiles = false;
    return frames + finish;
  }

  #nextStep(): string {
    if (isBlank(this.#reply.step)) return this.#withdraw();
    const frames = this.#closeStep();
    this.#reply.nextStep();
    this.#hasStep = false;
    return frames;
  }

  #end(event: EventOf<'end'>): string {
    const { calls } = this.#reply.step;
    const asked = askedOf(calls);
    const { impasse } = this.#reply;
    const parts = calls.filter((call) => !call.outcome).map((call) => toolPart(call, asked));
    if (impasse) for (const part of parts) part.providerExecuted = true;
    const frames = parts.map(wholePart).join('') + this.#closeStep();
    if (event.status === 'failed') return frames + frame({ type: 'error', errorText: event.error });
    if (impasse) return frames + frame({ type: 'error', errorText: impasse });
    const sources = sourcesOf(this.#reply.steps, event.status).map(sourcePart);
    return frames + sources.map(frame).join('') + frame({ type: 'finish', finishReason: FINISH_REASONS[event.status] });
  }
}
