import type { CallOptions } from '../../core/scope.js';
import type { Usage } from '../../core/usage.js';
import type { AnyAgent } from '../config.js';
import { EARLIER_STEPS, nestedDecisions, nestedPause, pendingCalls, type RunState } from '../loop/loop.js';
import type { Run, ToolWrapper } from '../run.js';
import { tokensLeft } from './limits.js';

/** How an agent that runs as a tool reaches the run that called it. */
interface Parent extends Pick<Run, 'runNested'> {
  resumeFrom?: RunState;
  link(agent: AnyAgent): Partial<Run>;
  charge(usage: Promise<Usage>): void;
}

export interface DelegatedOptions extends CallOptions {
  parent?: Parent;
}

/** What such an agent's tool returns when a call inside it needs approval. */
export class Paused {
  constructor(readonly state: RunState) {}

  toJSON(): string {
    return `Waiting for approval of ${pendingCalls(this.state)
      .map(({ name }) => name)
      .join(', ')}.`;
  }
}

/** Passes events, usage, budgets and approvals between a run and the agents it calls as tools. */
export const delegation: ToolWrapper = async (step, next) => {
  const { run, state, agent, call, pause } = step;
  if (!('delegate' in (agent.tools.get(call.name) ?? {}))) return await next(step);

  const { emit, streaming, demand } = run;
  let spent: Promise<Usage> | undefined;
  const parent: Parent = {
    resumeFrom: pause?.state,
    runNested: run.runNested,
    charge(usage) {
      spent = usage;
    },
    link: ({ name: agentName }) => ({
      streaming,
      demand,
      emit: emit && ((event) => emit({ type: 'nested', callId: call.id, agentName, event })),
      decisions: nestedDecisions(call.id, pause, run.decisions),
      // What it spent before a pause is in both runs' usage, and must count once.
      tokensLeft: tokensLeft(run, state) + (pause?.state?.usage.totalTokens ?? 0),
    }),
  };
  const options: DelegatedOptions = { ...step.options, parent };
  const outcome = await next({ ...step, options });
  if (pause?.state && !spent && outcome.result) {
    // It was refused on resuming, but had already started.
    return { result: { ...outcome.result, text: `${outcome.result.text} ${EARLIER_STEPS}` } };
  }
  const value = outcome.result?.ok && outcome.result.value;
  return {
    ...outcome,
    usage: await spent,
    ...(value instanceof Paused && { pause: nestedPause(call.id, value.state) }),
  };
};
