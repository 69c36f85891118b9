import { memoise } from '../../schema/memoise.js';
import type { Conversation } from '../conversations/conversation.js';
import type { AgentView, Plugin } from '../plugin.js';
import { application } from './application.js';
import { billing } from './billing.js';
import { spendingBudget, timeBudget, turnLimit } from './budget.js';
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
import { toolSearch } from './tool-search.js';
import { modelSpans, runSpan } from './tracing.js';

type Option = keyof AgentView['config'];

/**
 * Outermost first, each with the option that it serves, if it serves only one. Whatever the application's plugins do
 * is inside its guardrails, budgets and stored history.
 */
export const allBuiltIns = (conversation?: Conversation): [Plugin, Option?][] => [
  [runSpan(conversation?.id)],
  [timeBudget],
  [earlyReads],
  [conversations(conversation)],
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
  [toolSearch],
  [guidance],
  [unmadeCalls],
  [repeatedCalls],
  [cutOffReplies],
  [malformedCalls],
  [hostedApprovals],
  [modelChoice],
  [thinkTags],
  [pauses],
  [modelSpans],
];

/** Those that have work in this agent's runs. After a handoff, any of them may. */
function needed({ config }: AgentView, conversation?: Conversation): Plugin[] {
  const hasWork = (option?: Option) => !option || config.handoffs !== undefined || config[option] !== undefined;
  return allBuiltIns(conversation).flatMap(([plugin, option]) => (hasWork(option) ? plugin : []));
}

/** One list for most of an agent's runs, so that it is wrapped only once. */
const usual = memoise((root: AgentView) => needed(root));

export const builtInPlugins = (root: AgentView, conversation?: Conversation): readonly Plugin[] =>
  conversation === undefined ? usual(root) : needed(root, conversation);
