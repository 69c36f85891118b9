// A write that got no answer may have been made, or may yet be. Only its run's journal can repeat it without a copy.
import type { Message } from '../../core/message.js';
import type { RunState } from '../loop/loop.js';

const UNSAVED = Symbol.for('toolwright.unsaved');

interface Destination {
  store: object;
  id: string;
}

interface Unsaved extends Destination {
  count: number;
  save: () => Promise<void>;
}

/** Lets a run's last message lead back to the write that failed. It is not enumerable, so it is never stored or sent. */
export function markUnsaved(state: RunState, { store, id }: Destination, save: Unsaved['save']): RunState {
  const value: Unsaved = { store, id, save, count: state.messages.length - state.inputStart };
  const last = Object.defineProperty({ ...state.messages.at(-1) }, UNSAVED, { value }) as Message;
  return { ...state, messages: state.messages.with(-1, last) };
}

/** Repeats that write, if these are the very messages that it was to put there. */
export function saveAgain(messages: readonly Message[], { store, id }: Destination): Promise<void> | undefined {
  const unsaved = (messages.at(-1) as { [UNSAVED]?: Unsaved } | undefined)?.[UNSAVED];
  return unsaved?.store === store && unsaved.id === id && unsaved.count === messages.length
    ? unsaved.save()
    : undefined;
}
