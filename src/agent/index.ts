// What a runner outside this process needs to take one step of a run.
export { messagesEntry } from './conversations/entry.js';
export { Journal } from './conversations/journal.js';
export { Claims, openQuestion } from './conversations/opening.js';
export { messagesOf } from './history.js';
export { modelStep } from './model-step.js';
export { handedDown } from './plugin.js';
export { accountsOf } from './plugins/billing.js';
export { outOfTime, spendingLimit } from './plugins/budget.js';
export { builtInPlugins } from './plugins/built-in.js';
export { guardsOf } from './plugins/guardrails.js';
export { targetOf } from './plugins/handoffs.js';
export { resultOf } from './result.js';
export { createRun } from './runner.js';
export { DEFAULT_MAX_CONCURRENCY } from './settings.js';
export { detached, initialState } from './stored-state.js';
export { agentNamed } from './team.js';
export { toolStep } from './tool-step.js';
export { READ_HISTORY } from './compaction/stand-ins.js';
