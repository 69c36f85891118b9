// The events that carry a piece of a reply. This file uses nothing of Node.
import type { AssistantMessage } from '../core/message.js';
import type { Entry, Note } from './protocol.js';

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
