// What a runner outside this process shares with the one inside it, beyond the public API and loop/loop.js.
export { writesThroughProvider } from './agent-tool.js';
export { isDecision } from './features/approvals.js';
export { guardsOf } from './features/guardrails.js';
export { agentNamed, targetOf } from './features/handoffs.js';
export { outOfTime } from './features/limits.js';
export { answerFormatOf } from './features/structured-output.js';
export { messagesOf } from './history.js';
export { modelStep } from './model-step.js';
export type { Run, RunStep } from './run.js';
export { DEFAULT_MAX_CONCURRENCY, createRun, resultOf } from './runner.js';
export { initialState } from './stored-state.js';
export { toolStep } from './tool-step.js';
