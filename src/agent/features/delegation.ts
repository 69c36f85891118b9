import type { CallOptions } from '../../core/scope.js';
import type { Usage } from '../../core/usage.js';
import { memoise } from '../../schema/memoise.js';
import type { AnyAgent } from '../config.js';
import { EARLIER_STEPS, nestedDecisions, nestedPause, pendingCalls, type RunState } from '../loop/loop.js';
import type { Run, ToolWrapper } from '../run.js';
import { tokensLeft } from './limits.js';

/** How an agent that runs as a tool reaches the run that called it. */
interface Parent extends Pick<Run, 'runNested'> {
  resumeFrom?: RunState;
  link(agent: AnyAgent): Partial<Run>;
  charge(usage: Promise<Usage>): void;
  /** Gives the tool's interim result. The pause itself does not travel in it, as middleware may change a result. */
  pauseAt(state: RunState): string;
}

export interface DelegatedOptions extends CallOptions {
  parent?: Parent;
}

/** The tokens that each call of an open turn has spent. They reach the state only when the turn is over. */
const ledgerOf = memoise<RunState, Map<string, number>>(() => new Map());

/** Passes events, usage, budgets and approvals between a run and the agents it calls as tools. */
export const delegation: ToolWrapper = async (step, next) => {
  const { run, state, agent, call, pause } = step;
  if (!('delegate' in (agent.tools.get(call.name) ?? {}))) return await next(step);

  const { emit, streaming, demand } = run;
  const ledger = ledgerOf(state);
  let paused: RunState | undefined;
  let spent: Promise<Usage> | undefined;
  const parent: Parent = {
    resumeFrom: pause?.state,
    runNested: run.runNested,
    charge(usage) {
      spent = usage;
    },
    pauseAt(inner) {
      paused = inner;
      const names = pendingCalls(inner).map(({ name }) => name);
      return `Waiting for approval of ${names.join(', ')}.`;
    },
    link: ({ name: agentName }) => ({
      spentBeside(used) {
        ledger.set(call.id, used - (pause?.state?.usage.totalTokens ?? 0));
        return [...ledger].reduce((sum, [id, tokens]) => (id === call.id ? sum : sum + tokens), 0);
      },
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
  const usage = await spent;
  ledger.set(call.id, usage?.totalTokens ?? 0);
  return { ...outcome, usage, ...(paused && { pause: nestedPause(call.id, paused) }) };
};
