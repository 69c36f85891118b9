import type { Conversation } from '../conversations/conversation.js';
import type { Plugin } from '../plugin.js';
import { application } from './application.js';
import { timeBudget, tokenBudget, turnLimit } from './budget.js';
import { conversations } from './conversations.js';
import { cutOffReplies } from './cut-off.js';
import { earlyReads } from './early-reads.js';
import { events } from './events.js';
import { guardInput, guardOutput, guardToolCalls } from './guardrails.js';
import { guidance } from './guidance.js';
import { handoffs } from './handoffs.js';
import { hostedApprovals } from './hosted-approvals.js';
import { mustCall } from './must-call.js';
import { pauses } from './pauses.js';
import { repeatedCalls } from './slips/repeated-call.js';
import { thinkTags } from './slips/think-tags.js';
import { unmadeCalls } from './slips/unmade-call.js';
import { structuredOutput } from './structured-output.js';
import { toolSearch } from './tool-search.js';
import { modelSpans, runSpan } from './tracing.js';

/** Outermost first. Whatever the application's plugins do is inside its guardrails, budgets and stored history. */
export const builtInPlugins = (conversation?: Conversation): Plugin[] => [
  runSpan(conversation?.id),
  timeBudget,
  earlyReads,
  conversations(conversation),
  tokenBudget,
  turnLimit,
  guardInput,
  events,
  guardOutput,
  handoffs,
  guardToolCalls,
  structuredOutput,
  mustCall,
  application,
  toolSearch,
  guidance,
  unmadeCalls,
  repeatedCalls,
  cutOffReplies,
  thinkTags,
  hostedApprovals,
  pauses,
  modelSpans,
];
