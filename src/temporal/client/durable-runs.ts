import type { Client } from '@temporalio/client';
import { inChat, initialState, messagesOf, type ChatStart } from '../../agent/index.js';
import { newId, newSpanId } from '../../core/ids.js';
import { MemoryStore, ToolwrightError, trace, type AnyAgent, type RunInput } from '../../index.js';
import { activeSpan } from '../../tracing/index.js';
import { deliveriesOf, weightOf } from '../pages.js';
import { DEFAULT_TASK_QUEUE, INPUT_PAGE, MAX_RUN_BYTES, PROTOCOL_VERSION, WORKFLOW_TYPE } from '../protocol.js';
import type { Checkpoint, Settings, WorkflowInput } from '../protocol.js';
import { fitsInline, withoutSecrets } from '../transfer.js';
import { DurableRun } from './durable-run.js';
import { storedContext } from './stored-context.js';

const SAMPLED = 1;

/** The options of `DurableRuns`. */
export interface DurableRunsOptions {
  /** The workers' queue; `'toolwright'` by default. */
  taskQueue?: string;
  /** How long a worker may be silent before its step counts as lost; 15 seconds by default. */
  heartbeatTimeoutMs?: number;
}

/** The options of one durable run. */
export interface StartOptions {
  /** The workflow id. Starting it again gives the same run. Random by default. */
  id?: string;
  /** Plain JSON, which is stored in the history. It becomes `ctx.context`, unless the worker has `runOptions`. */
  context?: unknown;
  /** Lets followers see text while the model writes it, rather than a turn at a time. */
  stream?: boolean;
  /** The id of a conversation in the workers' `store`. The run starts from its history, and adds to it. */
  conversation?: string | { id: string; maxMessages?: number };
  /** The name of the agent that is in control at the start: the started one, or one that its handoffs reach. */
  startWith?: string | undefined;
  /** @internal Set for a run that a chat page follows. */
  chat?: ChatStart | undefined;
}

function storedConversation(given: StartOptions['conversation']): Settings['conversation'] {
  if (given === undefined) return undefined;
  const named = typeof given === 'string' ? { id: given } : { ...given };
  // Every store takes the same ids and limits, so the caller can be told now what the worker's would refuse.
  const { id, maxMessages } = new MemoryStore().conversation(named.id, named);
  return maxMessages === Infinity ? { id } : { id, maxMessages };
}

const INSTEAD: Record<string, string> = {
  request: "Pass who is asking as context, and build the request in the worker's runOptions.",
  parent: 'It outlives the call that starts it, so pass who is asking as context.',
  model: "Pass whose run it is as context, and choose the model in the worker's runOptions.",
  budget: "Pass whose run it is as context, and set the budget in the worker's runOptions.",
  onUsage: 'Give onUsage to the agent.',
  signal: 'Call run.cancel().',
  onEvent: 'Read run.events(), or give onEvent to the worker.',
};

/**
 * Starts runs on Temporal's workers, and finds them again.
 *
 * @example
 * const runs = new DurableRuns(new Client({ connection }));
 * const run = await runs.start('Support', 'Refund order A1.', { id: 'ticket-7' });
 * const { output } = await run.result();
 */
export class DurableRuns {
  private readonly taskQueue: string;
  private readonly heartbeatTimeoutMs: number;

  constructor(
    private readonly client: Client,
    { taskQueue = DEFAULT_TASK_QUEUE, heartbeatTimeoutMs = 15_000 }: DurableRunsOptions = {},
  ) {
    const invalid = (fault: string) => new ToolwrightError('invalid_option', `DurableRuns: ${fault}.`);
    if (!(client as Partial<Client> | undefined)?.workflow) {
      throw invalid('give it a Client. Run: npm install @temporalio/client');
    }
    if (!(heartbeatTimeoutMs >= 1000 && heartbeatTimeoutMs <= 3_600_000)) {
      throw invalid(`heartbeatTimeoutMs is ${heartbeatTimeoutMs}, and must be between a second and an hour`);
    }
    this.taskQueue = taskQueue;
    this.heartbeatTimeoutMs = heartbeatTimeoutMs;
  }

  /** Resolves once Temporal has the run. If the id is taken, that run is given and the other arguments are ignored. */
  async start<Output = string>(
    agent: string | AnyAgent,
    input: RunInput,
    options: StartOptions = {},
  ): Promise<DurableRun<Output>> {
    for (const [option, remedy] of Object.entries(INSTEAD)) {
      if (Reflect.get(options, option) === undefined) continue;
      throw new ToolwrightError('invalid_option', `A durable run takes no ${option}. ${remedy}`);
    }
    const { id = newId('run'), stream } = options;
    const agentName = typeof agent === 'string' ? agent : agent.name;
    const [context, messages] = [storedContext(options.context), withoutSecrets(messagesOf(input))];
    const conversation = storedConversation(options.conversation);
    await trace(`invoke_agent ${agentName}`, ({ traceId }) => {
      const span = activeSpan() ?? { traceId, spanId: newSpanId(), traceFlags: SAMPLED };
      const settings = { agentName, context, stream, conversation, span, heartbeatTimeoutMs: this.heartbeatTimeoutMs };
      const state = inChat(initialState(options.startWith ?? agentName, messages, traceId), options.chat);
      return this.send(id, { settings, state });
    });
    return this.get(id);
  }

  /** A run that any process has started. Nothing is asked of the server until one of its methods is called. */
  get<Output = string>(id: string): DurableRun<Output> {
    return new DurableRun(this.client, id);
  }

  private async send(workflowId: string, checkpoint: Checkpoint): Promise<void> {
    const json = JSON.stringify(checkpoint);
    const inline = fitsInline(json);
    if (!inline && weightOf(json) > MAX_RUN_BYTES) {
      const message = `A durable run's input may take ${MAX_RUN_BYTES / 1e6} MB at most. Give large files by URL.`;
      throw new ToolwrightError('run_too_large', message);
    }
    const input: WorkflowInput = { version: PROTOCOL_VERSION, ...(inline ? { value: checkpoint } : { key: 'input' }) };
    try {
      const workflow = await this.client.workflow.start(WORKFLOW_TYPE, {
        workflowId,
        taskQueue: this.taskQueue,
        args: [input],
        workflowIdReusePolicy: 'REJECT_DUPLICATE',
      });
      for (const page of inline ? [] : deliveriesOf('input', json)) await workflow.signal(INPUT_PAGE, page);
    } catch (error) {
      if ((error as Error).name !== 'WorkflowExecutionAlreadyStartedError') throw error;
    }
  }
}
