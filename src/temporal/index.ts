export type { DurableEvent, DurableRun } from './client/durable-run.js';
export { DurableRuns, type DurableRunsOptions, type StartOptions } from './client/durable-runs.js';
export { bundleWorkflow, createWorker } from './worker/create-worker.js';
export type { AgentWorkerOptions, RunInfo } from './worker/options.js';
