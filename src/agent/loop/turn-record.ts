import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import type { ToolCall } from '../../core/message.js';
import type { Outcome, RunState } from './state.js';
import { applyOutcomes, errorResult } from './transitions.js';

/** What is on record of a write from just before it starts until it has ended. */
export const UNREPORTED: Outcome = { result: errorResult(`This call has not reported back. ${OUTCOME_UNKNOWN}`) };

/** How far the calls of a run's open turn have come. Its state learns that only when all of them are back. */
export class TurnRecord {
  private iteration = 0;
  private outcomes: (Outcome | undefined)[] = [];

  note({ iteration, turn }: RunState, call: ToolCall, outcome: Outcome | undefined): void {
    if (this.iteration !== iteration) [this.iteration, this.outcomes] = [iteration, []];
    if (turn) this.outcomes[turn.message.toolCalls.indexOf(call)] = outcome;
  }

  applyTo(state: RunState): RunState {
    return state.turn ? applyOutcomes(state, state.turn, this.outcomes) : state;
  }
}
