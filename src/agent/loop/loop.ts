// This folder uses nothing of Node, so that the same loop also runs inside a workflow engine's sandbox.
import { addUsage } from '../../core/usage.js';
import { decided } from './decisions.js';
import { dispatchTurn, type Dispatch } from './dispatch.js';
import type { Decisions, NoReply, Outcome, Reply, RunEnd, RunState } from './state.js';
import { applyOutcomes, applyReply, closeTurn } from './transitions.js';

export { decided, decisionOn, mayWrite } from './decisions.js';
export type { Dispatch } from './dispatch.js';
export { afterCall, afterReply, beforeCall, beforeReply, ofCall, type StepEvent } from './events.js';
export { nestedDecisions, nestedPause } from './nesting.js';
export type * from './state.js';
export { EARLIER_STEPS, closeTurn, errorResult, nestedIn, pendingCalls, showsWaits, waitedIn } from './transitions.js';
export { TurnRecord, UNREPORTED } from './turn-record.js';
export { upgrade, upgradePause } from './upgrade.js';

/** The two things a run does to the world. Every feature is a plugin around one of them, or around the loop. */
export interface Steps {
  /** Never rejects. */
  ask(state: RunState): Promise<Reply | NoReply>;
  /** Never rejects: an error that ends the run is part of the outcome, so that its siblings' results are kept. */
  call(state: RunState, dispatch: Dispatch): Promise<Outcome>;
  /** Those that have been given on the calls that wait in this state. */
  decisions(state: RunState): Decisions;
  maxConcurrency: number;
}

/** The one loop behind plain, streamed, resumed and durable runs. It never rejects. */
export async function runLoop(start: RunState, steps: Steps): Promise<RunEnd> {
  let state = start;
  const failed = (error: unknown): RunEnd => ({
    status: 'failed',
    error,
    state: closeTurn(decided(state, steps.decisions(state))),
  });

  for (;;) {
    if (state.turn) {
      const outcomes = await dispatchTurn(state.turn, steps.maxConcurrency, (call) => steps.call(state, call));
      state = applyOutcomes(state, state.turn, outcomes);
      const error = outcomes.find((outcome) => outcome?.error)?.error;
      if (error) return failed(error);
      if (state.turn?.slots.some((slot) => slot.pause)) return { status: 'paused', state };
      state = closeTurn(state);
    }

    const reply = await steps.ask(state);
    if ('failure' in reply) {
      state = { ...state, usage: addUsage(state.usage, reply.usage) };
      return failed(reply.failure);
    }
    state = applyReply(state, reply);
    if (reply.error) return failed(reply.error);
    if (!state.turn && !reply.followUp) return { status: 'completed', output: reply.output, state };
  }
}
