import type { Client, WorkflowExecutionDescription, WorkflowHandle } from '@temporalio/client';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../notes.js';
import { ENTRIES_PER_READ, type Heartbeat } from '../protocol.js';
import { read } from '../transfer.js';
import { Narrator } from './narrator.js';

const MIN_POLL_MS = 50;
const MAX_POLL_MS = 2000;
// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- naming the member would load the package.
const CLOSE_EVENT: HistoryRequest['historyEventFilterType'] = 2;

type HistoryRequest = Parameters<Client['workflowService']['getWorkflowExecutionHistory']>[0];
type Events = AsyncGenerator<Entry['event'], void>;

/** How far a run had come: an execution, and the number of its entries. */
export interface Mark {
  execution: string;
  entries: number;
}

export interface Following {
  signal?: AbortSignal | undefined;
  from?: Mark | undefined;
  /** Also ends when the run can do no more until someone decides. */
  untilRest?: boolean;
}

/** Each step is scheduled by a workflow task and ends by scheduling one, so with neither the run waits for a decision. */
export const isAtRest = ({ raw }: WorkflowExecutionDescription): boolean =>
  !raw.pendingWorkflowTask && !raw.pendingActivities?.length;

export async function markOf(workflow: WorkflowHandle): Promise<Mark> {
  const { runId: execution } = await workflow.describe();
  for (let entries = 0; ;) {
    const { length } = await read(workflow, { of: 'entries', from: entries });
    entries += length;
    if (length < ENTRIES_PER_READ) return { execution, entries };
  }
}

export const isNotFound = (error: unknown): boolean => (error as Error).name === 'WorkflowNotFoundError';

async function liveEntries(client: Client, { raw }: WorkflowExecutionDescription): Promise<Entry[]> {
  const { payloadCodecs, payloadConverter } = client.options.loadedDataConverter;
  let payloads = (raw.pendingActivities ?? []).flatMap(({ heartbeatDetails }) => heartbeatDetails?.payloads ?? []);
  if (payloads.length === 0) return [];
  for (const codec of payloadCodecs.toReversed()) payloads = await codec.decode(payloads);
  return payloads.flatMap((payload) => payloadConverter.fromPayload<Heartbeat | undefined>(payload)?.live ?? []);
}

/** The server alone answers `describe`, so a worker is troubled only when the history has grown. */
async function* followExecution(
  client: Client,
  workflow: WorkflowHandle,
  { signal, from: mark, untilRest }: Following,
): AsyncGenerator<Entry['event'], 'closed' | 'resting'> {
  const narrator = new Narrator();
  let [from, historyLength, lastNews] = [mark?.entries ?? 0, 0, Date.now()];
  for (;;) {
    const description = await workflow.describe();
    const events: Entry['event'][] = [];
    for (let more = description.historyLength > historyLength; more;) {
      const entries = await read(workflow, { of: 'entries', from });
      from += entries.length;
      more = entries.length === ENTRIES_PER_READ;
      events.push(...entries.flatMap((entry) => narrator.tell(entry)));
      lastNews = Date.now();
    }
    ({ historyLength } = description);
    const live = (await liveEntries(client, description)).flatMap((entry) => narrator.tell(entry));
    if (live.length > 0) lastNews = Date.now();
    yield* [...events, ...live];
    if (description.status.name !== 'RUNNING') return 'closed';
    if (untilRest && isAtRest(description)) return 'resting';
    const quietMs = Date.now() - lastNews;
    await sleep(Math.min(Math.max(quietMs / 10, MIN_POLL_MS), MAX_POLL_MS), undefined, { signal });
  }
}

/** The execution that continues a closed one, as its last event names it. */
async function successorOf(client: Client, workflowId: string, runId: string): Promise<string | undefined> {
  const { history } = await client.workflowService.getWorkflowExecutionHistory({
    namespace: client.options.namespace,
    execution: { workflowId, runId },
    historyEventFilterType: CLOSE_EVENT,
  });
  return history?.events?.[0]?.workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId ?? undefined;
}

/** Follows a run through each of its executions, from the oldest that Temporal still has. */
export async function* follow(client: Client, id: string, executions: string[], following: Following): Events {
  const { from } = following;
  const waiting = executions.slice(Math.max(executions.indexOf(from?.execution ?? ''), 0));
  for (let runId = waiting.shift(); runId; runId = waiting.shift()) {
    try {
      const own = { ...following, from: runId === from?.execution ? from : undefined };
      // Asked for its successor, an open execution would keep us waiting.
      if ((yield* followExecution(client, client.workflow.getHandle(id, runId), own)) === 'resting') return;
    } catch (error) {
      if (waiting.length === 0 || !isNotFound(error)) throw error;
    }
    const next = waiting.length === 0 && (await successorOf(client, id, runId));
    if (next) waiting.push(next);
  }
}
