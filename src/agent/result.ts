import type { PendingCall } from '../core/decision.js';
import type { Citation, Message } from '../core/message.js';
import { noUsage, spentBetween, type Usage } from '../core/usage.js';
import { errorOfRun } from './errors.js';
import { closeTurn, pendingCalls, type RunEnd, type RunState, type StepEvent } from './loop/loop.js';
import { seal } from './stored-state.js';

interface Ending {
  /** The whole history, ready to be continued. */
  messages: Message[];
  /** Spent since the run started or was last resumed, with the agents inside it. `state.usage` has the whole run's. */
  usage: Usage;
  /** The calls that wait for a decision. */
  pending: PendingCall[];
  /** The sources that hosted tools gave during this run. */
  citations: Citation[];
  /** The agent that was last in control. */
  agentName: string;
  /** What `resume` takes. */
  state: RunState;
}

/** A run that has its answer. */
export interface CompletedRun<Output = string> extends Ending {
  status: 'completed';
  /** The answer's text or, with an `outputSchema`, its validated value. */
  output: Output;
}

/** A run that waits for decisions on its `pending` calls. */
export interface PausedRun extends Ending {
  status: 'paused';
  output: undefined;
}

/** Its `status` tells whether there is an `output`. */
export type RunResult<Output = string> = CompletedRun<Output> | PausedRun;

/** What a stream gives. `done` is always last, unless the run throws. */
export type RunEvent<Output = string> = StepEvent | { type: 'done'; result: RunResult<Output> };

interface Occasion {
  stateSecret?: string | undefined;
  /** The idempotency key of the call that the run is nested in. */
  within?: string | undefined;
  /** What an earlier result or error of this run has reported. */
  reported?: Usage;
}

/** What the caller gets of a run's end: its result, or its error thrown. */
export function resultOf<Output>(
  end: RunEnd,
  { stateSecret, within, reported = noUsage }: Occasion = {},
): RunResult<Output> {
  const state = seal(end.state, stateSecret);
  const usage = spentBetween(reported, state.usage);
  if (end.status === 'failed') throw errorOfRun(end.error, state, usage, within);
  const { messages } = closeTurn(state);
  return {
    status: end.status,
    output: end.status === 'completed' ? end.output : undefined,
    // A copy, so that adding the next question to it leaves the state as it was.
    messages: [...messages],
    usage,
    pending: pendingCalls(state),
    citations: messages
      .slice(state.inputStart)
      .flatMap((message) => (message.role === 'assistant' && message.citations) || []),
    agentName: state.agentName,
    state,
  } as RunResult<Output>;
}
