import { agentNamed, handedDown } from '../../agent/index.js';
import type { Decisions, NestedRun, Pause } from '../../agent/loop/loop.js';
import { EARLIER_STEPS } from '../../agent/loop/loop.js';
import { ToolError, type Plugin, type Run, type RunState, type Tool } from '../../index.js';
import { activeSpan } from '../../tracing/index.js';
import type { CallResult, CallStep } from '../protocol.js';
import { isStepped, steppedState, type SteppedPause } from '../stepped.js';
import { guardsInside } from './site.js';

/** Whether a worker that knows only the way to this run would build it as it is: nothing of it may get lost. */
function canBeRebuilt({ root, caller }: Run, outer: Run, callerName: string, tool: Tool, marker: Plugin): boolean {
  const guards = guardsInside(outer, agentNamed(outer.root, callerName), tool);
  const { plugins = [] } = caller;
  const isBuiltIn = ({ name }: { name: string }) => outer.plugins.some((plugin) => plugin.name === name);
  return (
    !root.config.plugins?.some((plugin) => 'run' in plugin) &&
    caller.context === outer.caller.context &&
    caller.request === outer.caller.request &&
    (caller.guards ?? []).every((guard) => guards?.includes(guard)) &&
    plugins.slice(plugins.indexOf(marker) + 1).every(isBuiltIn)
  );
}

/** Stops a call's agent as it starts, for the workflow to run. One that cannot be run there stays in this activity. */
export class HandOver {
  entered?: { state: RunState } & NonNullable<CallResult['entered']>;
  readonly plugin: Plugin;

  /** @param beforeStaying Is called before the agent runs here. */
  constructor(outer: Run, tool: Tool, { state: calling, call, pause }: CallStep, beforeStaying: () => void) {
    const atStart: Plugin = {
      name: 'temporal',
      run: async ({ run, state }, next) => {
        const { root, caller } = run;
        const isOwn = root === tool.agent && caller.parent?.idempotencyKey === `${calling.runId}:${call.id}`;
        if (isOwn && canBeRebuilt(run, outer, calling.agentName, tool, atStart)) {
          const { depthLeft = Infinity, maskErrors } = caller;
          // JSON has no Infinity.
          const inherited = { depthLeft: Math.min(depthLeft, Number.MAX_SAFE_INTEGER), maskErrors, span: activeSpan() };
          this.entered = { state, agentName: root.name, inherited };
          return { status: 'paused', state };
        }
        if (isStepped(pause) && steppedState(pause).runId === state.runId) {
          const error = new ToolError(
            `Its plugins or guards changed while it ran, so it cannot go on. ${EARLIER_STEPS}`,
          );
          return { status: 'failed', error, state };
        }
        if (isOwn) beforeStaying();
        return await next({ run, state });
      },
    };
    this.plugin = { name: 'temporal', tool: (step, next) => next(handedDown(step, atStart)) };
  }
}

/** A paused call goes on when something in it has been decided. For a stepped agent, the workflow has decided that. */
export function goingOn({ stepped: _stepped, ...pause }: SteppedPause, end?: NestedRun): [Pause, Decisions] {
  const id = `${pause.under}/stepped`;
  const pending = [{ id, kind: 'approval' as const, callId: '', name: '', arguments: {}, agentName: '' }];
  return [{ ...pause, pending, runs: end ? pause.runs.with(-1, end) : pause.runs }, { [id]: true }];
}
