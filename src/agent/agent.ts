import { ToolwrightError } from '../core/errors.js';
import { promiseOf } from '../core/json.js';
import type { HostedTool, Model } from '../core/model.js';
import type { AnyArguments, Tool } from '../core/tool.js';
import { toModel } from '../models/to-model.js';
import type { ToolRegistry } from '../registry/tool-registry.js';
import { agentTool, type AgentToolOptions } from './agent-tool.js';
import { checkConfig } from './check-config.js';
import type { AgentConfig, RunOptions } from './config.js';
import { inChat } from './conversations/in-control.js';
import { EventStream } from './event-stream.js';
import { messagesOf, type RunInput } from './history.js';
import { pendingCalls, type Decisions, type RunEnd, type RunState } from './loop/loop.js';
import type { AgentView, Run, RunStep } from './plugin.js';
import { checkDecisions } from './plugins/decisions.js';
import { handoffsOf, transferTool } from './plugins/handoffs.js';
import { checkModelIsGiven } from './plugins/model-choice.js';
import { answerFormatOf } from './plugins/structured-output.js';
import { resultOf, type CompletedRun, type RunEvent, type RunResult } from './result.js';
import { createRun, runToEnd } from './runner.js';
import { initialState, unseal } from './stored-state.js';
import { agentNamed } from './team.js';
import { Toolbox } from './toolbox.js';

/** An agent with any output and context. */
export type AnyAgent = Agent<unknown, AnyArguments>;

type Option = keyof AgentConfig;

/** An agent that was given nothing that could pause it. */
type Unpausing = { readonly given?: Exclude<Option, 'tools' | 'handoffs' | 'plugins'> };

function refusingPause(end: RunEnd): RunEnd {
  if (end.status !== 'paused') return end;
  const names = pendingCalls(end.state).map(({ name }) => name);
  const message = `The run has { pause: false }, and waits for a decision on ${names.join(', ')}. Resume error.state.`;
  return { status: 'failed', state: end.state, error: new ToolwrightError('unexpected_pause', message) };
}

/**
 * A model with instructions and tools. It keeps nothing between runs, so one agent can serve every user at once.
 *
 * @example
 * const agent = new Agent({ name: 'Maths', model: 'gpt-5-mini', tools: extractTools(new Calculator()) });
 * const { output } = await agent.run('What is 17 times 23?');
 */
export class Agent<Output = string, Context = unknown, out Given extends Option = Option> implements AgentView {
  readonly name: string;
  readonly model: Model;
  readonly config: Readonly<AgentConfig<Output, Context>>;
  /** Only a type: the options that it was made with, which tell whether it can pause. */
  declare readonly given?: Given;
  /** @internal */
  private readonly toolbox: Toolbox;

  constructor(config: Readonly<AgentConfig<Output, Context>> & { [Key in Given]?: unknown }) {
    checkConfig(config);
    this.config = config;
    this.name = config.name;
    this.model = toModel(config.model, `Agent "${config.name}"`);
    this.toolbox = new Toolbox(config, this.model, () => this.handoffs.map(transferTool));
    // Faults are reported now, rather than in the first run.
    if (config.handoffs) this.toolbox.given();
    else this.toolbox.current();
    answerFormatOf(this);
  }

  /** Its own tools, and one for each handoff. */
  get tools(): ToolRegistry {
    return this.toolbox.current();
  }

  get hostedTools(): readonly HostedTool[] {
    return this.toolbox.hosted;
  }

  get handoffs(): readonly AgentView[] {
    return handoffsOf(this.config);
  }

  /** Runs until the model answers or a call waits for a decision. A failure rejects with a `RunError`. */
  run(this: Unpausing, input: RunInput, options?: RunOptions<Context>): Promise<CompletedRun<Output>>;
  run(input: RunInput, options: RunOptions<Context> & { pause: false }): Promise<CompletedRun<Output>>;
  run(input: RunInput, options?: RunOptions<Context>): Promise<RunResult<Output>>;
  run(input: RunInput, options: RunOptions<Context> = {}): Promise<RunResult<Output>> {
    return promiseOf(() => this.finish(this.begin(input, options), options));
  }

  /** Like `run`, as events. Leaving the loop early cancels the run. */
  stream(input: RunInput, options: RunOptions<Context> = {}): AsyncIterableIterator<RunEvent<Output>> {
    return this.follow(this.begin(input, options), options);
  }

  /** Goes on from a pause or a failure, in any process. Calls with no decision stay pending. */
  resume(
    state: RunState,
    decisions: Decisions,
    options: RunOptions<Context> & { pause: false },
  ): Promise<CompletedRun<Output>>;
  resume(state: RunState, decisions?: Decisions, options?: RunOptions<Context>): Promise<RunResult<Output>>;
  resume(state: RunState, decisions: Decisions = {}, options: RunOptions<Context> = {}) {
    return promiseOf(() => this.finish(this.reopen(state, decisions, options), options));
  }

  /** Like `resume`, as events. */
  resumeStream(
    state: RunState,
    decisions: Decisions = {},
    options: RunOptions<Context> = {},
  ): AsyncIterableIterator<RunEvent<Output>> {
    return this.follow(this.reopen(state, decisions, options), options);
  }

  /** This agent as a tool that takes `{ input: string }`. The caller stays in control, unlike in a handoff. */
  asTool(options: AgentToolOptions<Output> = {}): Tool {
    return agentTool(this, options);
  }

  /** @internal */
  private begin(input: RunInput, options: RunOptions): RunStep {
    const messages = messagesOf(input);
    const run = createRun(this, options);
    const { name } = options.startWith === undefined ? this : agentNamed(this, options.startWith);
    return { run, state: inChat(initialState(name, messages, run.caller.traceId), options.chat) };
  }

  /** @internal */
  private reopen(stored: RunState, decisions: Decisions, options: RunOptions): RunStep {
    const state = unseal(stored, this.config.stateSecret);
    checkDecisions(state, decisions);
    const step = { run: { ...createRun(this, options), decisions }, state };
    checkModelIsGiven(step);
    return step;
  }

  /** @internal */
  private async finish(step: RunStep, { pause, parent }: RunOptions): Promise<RunResult<Output>> {
    const end = await runToEnd(step);
    return resultOf(pause === false ? refusingPause(end) : end, {
      stateSecret: this.config.stateSecret,
      within: parent?.idempotencyKey,
      reported: step.state.usage,
    });
  }

  /** @internal */
  private follow({ run, state }: RunStep, options: RunOptions): EventStream<Output> {
    return new EventStream((link) => {
      const emit: Run['emit'] = (event) => {
        run.emit?.(event);
        link.emit?.(event);
      };
      return this.finish({ run: { ...run, ...link, emit, streaming: true }, state }, options);
    }, run.signal);
  }
}
