import { untilAborted } from '../../core/abort.js';
import { ToolwrightError, messageOf } from '../../core/errors.js';
import { inTime } from '../conversations/entries.js';
import { messagesEntry } from '../conversations/entry.js';
import type { Journal } from '../conversations/journal.js';
import { TurnRecord, UNREPORTED, closeTurn, decided, mayWrite } from '../loop/loop.js';
import type { Plugin } from '../plugin.js';
import { toStored } from '../tool-step.js';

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
      const writes = !!tool && !run.signal?.aborted && mayWrite(tool, step, run.decisions);
      if (writes) turn.note(state, call, UNREPORTED);
      try {
        if (writes) await inTime(record(), run.signal);
      } catch (cause) {
        turn.note(state, call, undefined);
        const message = `${call.name} did not run, since it could not be put on record first: ${messageOf(cause)}`;
        return { pause: step.pause, error: new ToolwrightError('store_failed', message, { cause }) };
      }
      const outcome = await next(step);
      turn.note(state, call, toStored(outcome));
      // If this fails, the record still tells the truth. A cancelled run is about to be stored whole.
      if (writes && !run.signal?.aborted) await untilAborted(record(), run.signal).catch(() => undefined);
      return outcome;
    },
  };
}
