// The agent behind a call takes its steps in the workflow. To the call's own activity, that agent has paused as soon as
// it starts, and is later found to have ended. This file uses nothing of Node.
import { nestedPause, type NestedRun, type Pause, type RunState } from '../agent/loop/loop.js';

/** The pause of a call whose agent, the last of its `runs`, is the workflow's to run. */
export interface SteppedPause extends Pause {
  stepped: true;
  under: string;
  runs: NestedRun[];
}

export const isStepped = (pause: Pause | undefined): pause is SteppedPause => !!pause && 'stepped' in pause;

export const steppedState = ({ runs }: SteppedPause): RunState => (runs.at(-1) as NestedRun).state;

/** @param around What else the call has done, and the edit that it started with. */
export function stepping(under: string, around: Pick<Pause, 'edit' | 'calls' | 'runs'>, state: RunState): SteppedPause {
  const { edit, calls } = around;
  const others = around.runs?.filter((run) => run.state.runId !== state.runId) ?? [];
  const runs: NestedRun[] = [...others, { status: 'paused', state }];
  return { ...nestedPause(under, { edit, calls, runs }), stepped: true, under, runs };
}

export const withState = (pause: SteppedPause, state: RunState): SteppedPause => stepping(pause.under, pause, state);
