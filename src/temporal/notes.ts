// Events as histories and heartbeats hold them. This file uses nothing of Node.
import type { StepEvent } from '../agent/loop/loop.js';
import type { PendingCall } from '../core/decision.js';
import type { AssistantMessage, ToolMessage } from '../core/message.js';

/** A result as an event holds it: its text, but no original value or error. A chat's run adds what the stored message has. */
export interface NotedResult extends Pick<ToolMessage, 'shownAs' | 'attachments' | 'uncut'> {
  ok: boolean;
  text: string;
}

/** A step's event as it can be stored. */
export type DurableStepEvent = StepEvent<NotedResult>;

export function noted(result: Omit<ToolMessage, 'role' | 'callId' | 'name'>, isInChat = false): NotedResult {
  const { isError, content, shownAs, attachments, uncut } = result;
  return { ok: !isError, text: content, ...(isInChat && { shownAs, attachments, uncut }) };
}

/** An event, with what lets a follower tell that it has seen it live. */
export interface Note {
  event: DurableStepEvent;
  /** The way down to the agent that it is about. */
  hops?: { callId: string; agentName: string }[];
  attempt?: number;
  /** Its place among the events of that attempt. */
  index?: number;
}

export interface Entry extends Omit<Note, 'event'> {
  event: DurableStepEvent | { type: 'paused'; pending: PendingCall[] };
  hops: NonNullable<Note['hops']>;
  /** The id of its activity. */
  step?: string;
}

/** An event that carries a piece of a reply. */
type Delta = Extract<Entry['event'], { type: 'text' | 'reasoning' | 'tool_arguments' }>;

export const isDelta = (event: Entry['event']): event is Delta =>
  event.type === 'text' || event.type === 'reasoning' || event.type === 'tool_arguments';

function wholeOf(delta: Delta, message: AssistantMessage | undefined): string | undefined {
  if (delta.type === 'tool_arguments') return message?.toolCalls?.find(({ id }) => id === delta.callId)?.arguments;
  return delta.type === 'text' ? message?.content : message?.reasoning;
}

const mapText = (notes: Note[], textOf: (delta: Delta) => string): Note[] =>
  notes.map((note) => (isDelta(note.event) ? { ...note, event: { ...note.event, text: textOf(note.event) } } : note));

/** Leaves empty the deltas that repeat a part of the message, so that a history holds a reply once. */
export const withoutRepeats = (notes: Note[], message: AssistantMessage | undefined): Note[] =>
  mapText(notes, (delta) => (delta.text === wholeOf(delta, message) ? '' : delta.text));

export const withRepeats = (notes: Note[], message: AssistantMessage | undefined): Note[] =>
  mapText(notes, (delta) => delta.text || (wholeOf(delta, message) ?? ''));
