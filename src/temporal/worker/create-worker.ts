import type { BundleOptions, Worker, WorkflowBundle } from '@temporalio/worker';
import { builtFile } from '../../core/built-file.js';
import { importPeer } from '../../core/optional-peer.js';
import { ToolwrightError, type AnyAgent } from '../../index.js';
import { DEFAULT_TASK_QUEUE } from '../protocol.js';
import { createActivities } from './activities.js';
import { LIVE_INTERVAL_MS } from './attempt.js';
import type { AgentWorkerOptions, RunInfo } from './options.js';
import { Transcripts } from './transcripts.js';

const workflowPath = () => builtFile('workflow.js');

const NEEDED_BY = 'A Temporal worker';
const loadWorkerSdk = () => importPeer('@temporalio/worker', NEEDED_BY, () => import('@temporalio/worker'));

function byName(agents: Iterable<AnyAgent> = []): Map<string, AnyAgent> {
  const named = new Map<string, AnyAgent>();
  for (const agent of agents) {
    if (!(agent as Partial<AnyAgent> | undefined)?.config) {
      throw new ToolwrightError('invalid_option', 'createWorker: agents holds something other than an Agent.');
    }
    if ((named.get(agent.name) ?? agent) !== agent) {
      throw new ToolwrightError(
        'duplicate_agent_name',
        `createWorker: two agents are named "${agent.name}". Rename one.`,
      );
    }
    const aroundRun = agent.config.plugins?.find((plugin) => 'run' in plugin);
    if (aroundRun) {
      const message = `createWorker: the plugin "${aroundRun.name}" wraps whole runs, and no process holds the whole of a durable one. Use its model and tool wrappers.`;
      throw new ToolwrightError('invalid_option', message);
    }
    named.set(agent.name, agent);
  }
  if (named.size === 0) throw new ToolwrightError('invalid_option', 'createWorker: give it at least one agent.');
  return named;
}

/**
 * A Temporal worker that runs the given agents' steps. It takes the options of Temporal's `Worker.create` as well.
 *
 * @example
 * const worker = await createWorker({ agents: [support], connection });
 * await worker.run();
 */
export async function createWorker(options: AgentWorkerOptions): Promise<Worker> {
  const { agents, taskQueue = DEFAULT_TASK_QUEUE, routes = {}, runOptions, onEvent, onError, ...rest } = options;
  const { store, workflowBundle, ...workerOptions } = rest;
  const named = byName(agents);
  const { Worker } = await loadWorkerSdk();
  const activitySdk = await importPeer('@temporalio/activity', NEEDED_BY, () => import('@temporalio/activity'));
  const log = (error: unknown, run: RunInfo) => {
    activitySdk.log.error('A step of a run failed', { error, ...run });
  };
  const host = {
    agents: named,
    routes,
    store,
    runOptions,
    onEvent,
    onError: onError ?? log,
    transcripts: new Transcripts(),
  };
  const workflow = workflowBundle ? { workflowBundle } : { workflowsPath: workflowPath() };
  return await Worker.create({
    // Temporal's default is none, and then every deployment would leave writes with an unknown outcome.
    shutdownGraceTime: '1 minute',
    // Heartbeats carry streamed text, and bring back cancellations.
    maxHeartbeatThrottleInterval: LIVE_INTERVAL_MS,
    ...workerOptions,
    ...(!Object.hasOwn(routes, taskQueue) && workflow),
    taskQueue,
    activities: createActivities(activitySdk, host),
  });
}

/**
 * The workflow, linked with the installed SDK. Pass it as `workflowBundle` to spare each worker that work, or when your
 * application is itself bundled.
 *
 * @example
 * await writeFile('workflow.js', (await bundleWorkflow()).code);
 */
export async function bundleWorkflow(options: Omit<BundleOptions, 'workflowsPath'> = {}): Promise<WorkflowBundle> {
  const { bundleWorkflowCode } = await loadWorkerSdk();
  return await bundleWorkflowCode({ ...options, workflowsPath: workflowPath() });
}
