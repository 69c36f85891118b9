import { untilAborted } from '../../core/abort.js';
import { OUTCOME_UNKNOWN, ToolwrightError, messageOf } from '../../core/errors.js';
import { inTime } from '../conversations/entries.js';
import { messagesEntry, ownPart } from '../conversations/entry.js';
import type { Journal } from '../conversations/journal.js';
import { decided } from '../conversations/opening.js';
import { applyOutcomes, closeTurn, errorResult, type Outcome } from '../loop/loop.js';
import type { Plugin } from '../plugin.js';
import { toStored } from '../tool-step.js';
import { mayWrite } from './decisions.js';

const UNREPORTED = errorResult(`This call has not reported back. ${OUTCOME_UNKNOWN}`);

/** Puts each write on record before it starts and after it ends. Reads are only noted, for the next record. */
export function recordWrites(journal: Journal): Plugin {
  let turn = { iteration: 0, outcomes: [] as (Outcome | undefined)[] };
  return {
    name: 'conversation',
    async tool(step, next) {
      const { run, state, agent, call } = step;
      if (!state.turn) return await next(step);
      if (turn.iteration !== state.iteration) turn = { iteration: state.iteration, outcomes: [] };
      const { outcomes } = turn;
      const index = state.turn.message.toolCalls.indexOf(call);
      const record = () => {
        const before = decided(ownPart(state), run.decisions);
        const { messages } = closeTurn(before.turn ? applyOutcomes(before, before.turn, outcomes) : before);
        return journal.write(messagesEntry(messages));
      };

      const tool = agent.tools.get(call.name);
      const writes = !!tool && !run.signal?.aborted && mayWrite(tool, step, run.decisions);
      if (writes) outcomes[index] = { result: UNREPORTED };
      try {
        if (writes) await inTime(record(), run.signal);
      } catch (cause) {
        outcomes[index] = undefined;
        const message = `${call.name} did not run, since it could not be put on record first: ${messageOf(cause)}`;
        return { pause: step.pause, error: new ToolwrightError('store_failed', message, { cause }) };
      }
      const outcome = await next(step);
      outcomes[index] = toStored(outcome);
      // If this fails, the record still tells the truth. A cancelled run is about to be stored whole.
      if (writes && !run.signal?.aborted) await untilAborted(record(), run.signal).catch(() => undefined);
      return outcome;
    },
  };
}
