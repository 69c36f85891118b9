import { memoise } from '../../schema/memoise.js';
import type { AgentView, Plugin } from '../plugin.js';
import { application } from './application.js';
import { billing } from './billing.js';
import { spendingBudget, timeBudget, turnLimit } from './budget.js';
import { compaction } from './compaction.js';
import { conversations } from './conversations.js';
import { cutOffReplies } from './cut-off.js';
import { earlyReads } from './early-reads.js';
import { events } from './events.js';
import { guardInput, guardOutput, guardToolCalls } from './guardrails.js';
import { guidance } from './guidance.js';
import { handoffs } from './handoffs.js';
import { hostedApprovals } from './hosted-approvals.js';
import { modelChoice } from './model-choice.js';
import { mustCall } from './must-call.js';
import { pauses } from './pauses.js';
import { malformedCalls } from './slips/malformed-call.js';
import { repeatedCalls } from './slips/repeated-call.js';
import { thinkTags } from './slips/think-tags.js';
import { unmadeCalls } from './slips/unmade-call.js';
import { structuredOutput } from './structured-output.js';
import { foundTools, toolSearch } from './tool-search.js';
import { runSpan } from './tracing.js';

type Option = keyof AgentView['config'];

/**
 * Outermost first, each with the option that it serves, if it serves only one. Whatever the application's plugins do
 * is inside its guardrails, budgets and stored history.
 */
export const allBuiltIns = (): [Plugin, Option?][] => [
  [runSpan],
  [timeBudget],
  [earlyReads],
  [conversations],
  [spendingBudget],
  [billing],
  [turnLimit],
  [guardInput, 'guardrails'],
  [events],
  [guardOutput, 'guardrails'],
  [handoffs, 'handoffs'],
  [guardToolCalls, 'guardrails'],
  [structuredOutput, 'outputSchema'],
  [mustCall, 'mustCall'],
  [application, 'plugins'],
  [hostedApprovals],
  [compaction],
  [toolSearch],
  [guidance],
  [unmadeCalls],
  [repeatedCalls],
  [cutOffReplies],
  [malformedCalls],
  [modelChoice],
  [foundTools],
  [thinkTags],
  [pauses],
];

/** Those that have work in this agent's runs. After a handoff, any of them may. */
export const builtInPlugins = memoise(({ config }: AgentView): readonly Plugin[] => {
  const hasWork = (option?: Option) => !option || config.handoffs !== undefined || config[option] !== undefined;
  return allBuiltIns().flatMap(([plugin, option]) => (hasWork(option) ? plugin : []));
});
