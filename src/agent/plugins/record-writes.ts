import { untilAborted } from '../../core/abort.js';
import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { NestedWrite } from '../../core/message.js';
import { inTime } from '../conversations/entries.js';
import { messagesEntry } from '../conversations/entry.js';
import type { Journal } from '../conversations/journal.js';
import { TurnRecord, UNREPORTED, closeTurn, decided, mayWrite, type CallResult, type Outcome } from '../loop/loop.js';
import type { Plugin } from '../plugin.js';
import { toStored } from '../tool-step.js';

const unreported = (writes: NestedWrite[] | undefined): Outcome =>
  writes ? { result: { ...(UNREPORTED.result as CallResult), writes } } : UNREPORTED;

/** Puts each write on record before it starts and after it ends. Reads are only noted, for the next record. */
export function recordWrites(journal: Journal): Plugin {
  const turn = new TurnRecord();
  return {
    name: 'conversation',
    async tool(step, next) {
      const { run, state, agent, call } = step;
      if (!state.turn) return await next(step);
      const record = () => {
        const reached = turn.applyTo(decided(state, run.decisions));
        return journal.record(reached, (open) => messagesEntry(closeTurn(open).messages));
      };

      const tool = agent.tools.get(call.name);
      let writes = !!tool && !run.signal?.aborted && mayWrite(tool, step, run.decisions);
      if (writes) turn.note(state, call, unreported(step.pause?.writes?.map(([, write]) => write)));
      try {
        if (writes) await inTime(record(), run.signal);
      } catch (cause) {
        turn.note(state, call, undefined);
        const message = `${call.name} did not run, since it could not be put on record first: ${messageOf(cause)}`;
        return { pause: step.pause, error: new ToolwrightError('store_failed', message, { cause }) };
      }
      const onWrites = (nested: NestedWrite[]) => {
        writes = true;
        turn.note(state, call, unreported(nested));
        return inTime(record(), run.signal);
      };
      const outcome = await next({ ...step, onWrites });
      turn.note(state, call, toStored(outcome));
      // If this fails, the record still tells the truth. A cancelled run is about to be stored whole.
      if (writes && !run.signal?.aborted) await untilAborted(record(), run.signal).catch(() => undefined);
      return outcome;
    },
  };
}
