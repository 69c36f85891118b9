import type { WorkerOptions } from '@temporalio/worker';
import type { Constructor, MaybePromise } from '../../core/json.js';
import type { AnyAgent, ConversationStore, RunOptions, StepEvent, ToolRegistry } from '../../index.js';

/** The run that a step belongs to. */
export interface RunInfo {
  id: string;
  /** The agent that was started. */
  agentName: string;
}

/** The options of `createWorker`: the agents to run, and those of Temporal's own worker. */
export interface AgentWorkerOptions extends Omit<WorkerOptions, 'taskQueue' | 'activities' | 'workflowsPath'> {
  /** The agents that clients may start. Those they call or hand off to need not be listed. */
  agents: Iterable<AnyAgent>;
  /** `'toolwright'` by default. A worker on one of the queues in `routes` runs only tools. */
  taskQueue?: string;
  /** By task queue, the toolset classes and registries whose calls are sent there. */
  routes?: Readonly<Record<string, readonly (Constructor | ToolRegistry)[]>>;
  /** Holds the conversations that clients name. */
  store?: ConversationStore;
  /** Makes a run's options from its stored context, before each step. What it adds, such as a key, is never stored. */
  runOptions?: (
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- it is whatever the application's clients send.
    context: any,
    run: RunInfo,
  ) => MaybePromise<Pick<RunOptions, 'context' | 'request' | 'model' | 'budget'>>;
  /** Sees the events of the steps that this worker runs, with their original values and errors. */
  onEvent?: (event: StepEvent, run: RunInfo) => void;
  /** Gets the original of each error that ends a run or makes a step start over. By default it goes to Temporal's log. */
  onError?: (error: unknown, run: RunInfo) => void;
}
