// A call's step holds none of the run's messages, since few calls need them and the history would store them each time.
import { READ_HISTORY, agentNamed } from '../../agent/index.js';
import type { Plugin, Run, RunState } from '../../index.js';
import type { CallStep } from '../protocol.js';
import { read } from '../transfer.js';
import type { Attempt } from './attempt.js';
import { wrapsCalls } from './routes.js';

async function fillIn(state: RunState, { workflow, id }: Attempt): Promise<void> {
  const { messages, turn } = await read(workflow, { of: 'state', id });
  Object.assign(state, { messages, turn });
}

/** Puts the messages into the state for the plugins that read them: the application's always, ours after a failure. */
export async function withHistory(run: Run, { state, call }: CallStep, attempt: Attempt): Promise<Run> {
  if (call.name === READ_HISTORY || wrapsCalls(run, agentNamed(run.root, state.agentName))) {
    await fillIn(state, attempt);
    return run;
  }
  const afterFailure: Plugin = {
    name: 'temporal',
    async tool(step, next) {
      const outcome = await next(step);
      const hasFailed = outcome.result?.ok === false && !('pending' in outcome.result);
      // They only add advice to the result, which must not be lost for want of that.
      if (hasFailed && state.iteration > 1) await fillIn(state, attempt).catch(() => undefined);
      return outcome;
    },
  };
  return { ...run, plugins: [...run.plugins, afterFailure] };
}
