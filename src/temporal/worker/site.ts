import { isDeepStrictEqual } from 'node:util';
import {
  accountsOf,
  agentNamed,
  builtInPlugins,
  createRun,
  detached,
  guardsOf,
  outOfTime,
  spendingLimit,
} from '../../agent/index.js';
import { nearest } from '../../core/nearest.js';
import {
  ToolwrightError,
  redact,
  type AgentView,
  type AnyAgent,
  type Budget,
  type Run,
  type RunState,
  type StepEvent,
  type Tool,
  type ToolGuard,
} from '../../index.js';
import type { Step, StoredError } from '../protocol.js';
import { withoutSecrets } from '../transfer.js';
import type { Attempt } from './attempt.js';
import { Notebook } from './notebook.js';
import type { AgentWorkerOptions, RunInfo } from './options.js';
import type { Transcripts } from './transcripts.js';
import { withWholeReplies } from './whole-replies.js';

/** What the activities of one worker share. */
export interface Host extends Pick<AgentWorkerOptions, 'routes' | 'store' | 'runOptions' | 'onEvent'> {
  agents: ReadonlyMap<string, AnyAgent>;
  transcripts: Transcripts;
  onError: NonNullable<AgentWorkerOptions['onError']>;
}

/** The guards that hold for an agent that runs as this tool. */
export function guardsInside(run: Run, agent: AgentView, tool: Tool): ToolGuard[] | undefined {
  const guards = [...(tool.guards ?? []), ...(run.caller.guards ?? []), ...(guardsOf({ run, agent }) ?? [])];
  return guards.length > 0 ? guards : undefined;
}

/** Where one step takes place: in which run, on which worker, and in which attempt. */
export class Site {
  readonly notebook: Notebook;

  constructor(
    readonly host: Host,
    readonly attempt: Attempt,
    readonly step: Pick<Step, 'settings' | 'hops'>,
  ) {
    this.notebook = new Notebook(attempt.number);
  }

  get info(): RunInfo {
    return { id: this.attempt.workflow.workflowId, agentName: this.step.settings.agentName };
  }

  /**
   * Builds the live side of the run again, down to the agent whose step this is.
   *
   * @param isNoted Picks the events that followers get from this activity.
   */
  async openRun(step: Step, isNoted: (event: StepEvent) => boolean, { timed = true } = {}): Promise<Run> {
    const { host, attempt, info } = this;
    const { context, stream } = step.settings;
    const live = host.runOptions ? await host.runOptions(context, info) : { context };
    const onEvent = (event: StepEvent) => {
      if (isNoted(event)) this.note(event);
      host.onEvent?.(event, info);
    };
    const limit = ({ name }: AgentView, since: number, ms = Infinity, option?: string) => {
      if (timed && ms < Infinity) attempt.abortAt(since + ms, outOfTime(name, ms, option));
    };

    const { request, model, budget } = live;
    const named = step.settings.conversation;
    const conversation = named && host.store?.conversation(named.id, named);
    let run = createRun(this.rootAgent(), { context: live.context, request, model, budget, conversation, onEvent });
    const { tokens, cost, timeMs } = run.root.config.budget ?? {};
    limit(run.root, step.since, budget?.timeMs ?? timeMs);
    const budgets: (Budget | undefined)[] = [{ tokens: budget?.tokens ?? tokens, cost: budget?.cost ?? cost }];
    for (const { caller, tool: name, since, inherited } of step.hops) {
      const agent = agentNamed(run.root, caller);
      const tool = agent.tools.get(name);
      const root = tool?.agent as AgentView | undefined;
      if (!tool || !root) {
        throw new ToolwrightError('unknown_agent', `On this worker, "${caller}" has no agent as its tool ${name}.`);
      }
      const { depthLeft, maskErrors } = inherited;
      const inner = { ...run.caller, depthLeft, maskErrors, guards: guardsInside(run, agent, tool) };
      run = {
        ...run,
        root,
        caller: inner,
        model: undefined,
        conversation: undefined,
        accounts: accountsOf(run, agent),
      };
      budgets.push(root.config.budget);
      limit(root, since, root.config.budget?.timeMs);
      limit(root, since, tool.timeoutMs, 'timeoutMs');
    }
    const limits = budgets.map((each, depth) =>
      spendingLimit(each ?? {}, { tokens: step.spent[depth] ?? 0, cost: (step.costs ? step.costs[depth] : 0) ?? NaN }),
    );
    const plugins = [...limits, ...builtInPlugins(run.root)];
    run = { ...run, plugins, signal: attempt.signal };
    return stream ? { ...run, streaming: true } : withWholeReplies(run);
  }

  /** Gives a way to tell which plugins' state has changed since now. Calls beside this one may be changing the rest. */
  watchPlugins(state: RunState): () => RunState['plugins'] | undefined {
    const before = detached(state).plugins;
    return () => {
      const changed = Object.entries(state.plugins).filter(
        ([name, own]) => !isDeepStrictEqual(own, before[name] ?? {}),
      );
      return changed.length > 0 ? withoutSecrets(Object.fromEntries(changed)) : undefined;
    };
  }

  /** Hands an error to the application, and gives what the history may hold of it. */
  report(error: unknown): StoredError {
    const stored = storedError(error);
    const original = stored.code === 'tool_threw' ? (error as Error).cause : error;
    try {
      if (stored.code !== 'aborted') this.host.onError(original, this.info);
    } catch {
      // The handler's own fault must not cost a finished step its result.
    }
    return stored;
  }

  /** Keeps an event for the step's result, and shows it to followers meanwhile. */
  private note(event: StepEvent): void {
    const { attempt, notebook, step } = this;
    notebook.add(event);
    attempt.show(() => {
      const hops = step.hops.map(({ callId, agentName }) => ({ callId, agentName }));
      return notebook.soFar().map((note) => ({ ...note, hops: [...hops, ...(note.hops ?? [])], step: attempt.id }));
    });
  }

  private rootAgent(): AnyAgent {
    const { agents } = this.host;
    const name = this.step.settings.agentName;
    const agent = agents.get(name);
    if (agent) return agent;
    const guess = nearest(name, [...agents.keys()]);
    const remedy = guess ? `Did you mean "${guess}"?` : 'Add it to the agents of createWorker.';
    throw new ToolwrightError('unknown_agent', `The worker has no agent named "${name}". ${remedy}`);
  }
}

/** Only our own errors are known to quote no key, query or row. */
export function storedError(error: unknown): StoredError {
  const seeWorker = "The worker's onError, or its log, has the original.";
  if (!(error instanceof ToolwrightError)) return { code: 'run_failed', message: `A step threw. ${seeWorker}` };
  const { code, message } = error;
  return { code, message: code === 'tool_threw' ? `A tool threw. ${seeWorker}` : redact(message).slice(0, 10_000) };
}
