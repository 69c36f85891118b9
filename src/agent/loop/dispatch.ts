import type { ToolCall } from '../../core/message.js';
import type { Outcome, Pause, Slot, Turn } from './state.js';

export interface Dispatch {
  call: ToolCall;
  /** Why it stopped last time. */
  pause?: Pause;
  /** It is queued behind a paused call. It must not run, but should say now if it needs approval too. */
  held: boolean;
}

/** Neighbouring concurrent calls form one batch, and every other call a batch of its own. */
function batchesOf(slots: readonly Slot[]): number[][] {
  const batches: number[][] = [];
  slots.forEach((slot, index) => {
    const joins = slot.concurrent && slots[index - 1]?.concurrent;
    if (!joins) batches.push(slot.result ? [] : [index]);
    else if (!slot.result) batches.at(-1)?.push(index);
  });
  return batches;
}

/** Dispatches a turn's unanswered calls: each batch together, up to `limit` at once, and nothing overtakes a batch. */
export async function dispatchTurn(
  { message, slots }: Turn,
  limit: number,
  dispatch: (call: Dispatch) => Promise<Outcome>,
): Promise<(Outcome | undefined)[]> {
  const outcomes: (Outcome | undefined)[] = [];
  let paused = false;
  let failed = false as boolean;
  const take = (index: number, held: boolean): Promise<void> =>
    dispatch({ call: message.toolCalls[index] as ToolCall, pause: slots[index]?.pause, held }).then((outcome) => {
      outcomes[index] = outcome;
      if (outcome.pause) paused = true;
      if (outcome.error) failed = true;
    });
  const work = async (queue: number[], held: boolean): Promise<void> => {
    while (queue.length > 0 && !failed) await take(queue.shift() as number, held);
  };
  const together = (queue: number[], held: boolean) =>
    Promise.all(Array.from({ length: Math.min(limit, queue.length) }, () => work(queue, held)));
  for (const queue of batchesOf(slots)) {
    await (queue.length === 1 ? take(queue[0] as number, paused) : together(queue, paused));
    if (failed) break;
  }
  return outcomes;
}
