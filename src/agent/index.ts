// What a runner outside this process needs to take one step of a run.
export { contentOf, messagesEntry } from './conversations/entry.js';
export { agentInControl } from './conversations/in-control.js';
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
export { toStored, toolStep } from './tool-step.js';
export { READ_HISTORY, wholeText } from './compaction/stand-ins.js';

// What a chat needs of a conversation.
export { Conversation } from './conversations/conversation.js';
export { Entries } from './conversations/entries.js';
export { inChat, type ChatStart } from './conversations/in-control.js';
export { Lock, RENEW_MS, type Lease } from './conversations/lease.js';
export { rewind } from './conversations/rewind.js';
export { isStandIn, masksInChat, shownAs, wasDenied } from './conversations/shown.js';
export { EDIT_NOTE } from './edit-note.js';
export { isQuestion, userText } from './history.js';
export { teamOf } from './team.js';
