import type { Account } from '../billing/meter.js';
import { handedDown, type AgentView, type Plugin, type Run } from '../plugin.js';

const isAccount = ({ prices, onUsage }: Account): boolean => !!(prices ?? onUsage);

/** Outermost first. The started agent's stays in force after a handoff, beside that of the agent in control. */
export function accountsOf({ accounts, root }: Run, agent: AgentView): readonly Account[] {
  const own = [root.config, agent.config];
  return own.some(isAccount) ? [...accounts, ...own.filter(isAccount)] : accounts;
}

/** Has the agents inside a call priced and reported like the run that made it. */
export const billing: Plugin = {
  name: 'billing',
  tool(step, next) {
    const outer = accountsOf(step.run, step.agent);
    if (outer.length === 0) return next(step);
    let fault: Error | undefined;
    const accounts = [...outer, { onFault: (error: Error) => void (fault ??= error) }];
    const inherit: Plugin['run'] = ({ run, state }, start) =>
      start({ run: { ...run, accounts: [...accounts, ...run.accounts] }, state });
    const outcome = next(handedDown(step, { name: 'billing', run: inherit }));
    return outcome.then((end) => (fault ? { ...end, error: fault } : end));
  },
};
