import { ToolwrightError } from '../core/errors.js';
import type { HostedTool, Model } from '../core/model.js';
import { scopes } from '../core/scope.js';
import type { Tool } from '../core/tool.js';
import { openaiModel } from '../models/openai-model.js';
import type { ToolRegistry } from '../registry/tool-registry.js';
import { agentTool, type AgentToolOptions } from './agent-tool.js';
import type { AgentConfig, AnyAgent, RunInput, RunOptions } from './config.js';
import { EventStream } from './event-stream.js';
import type { RunEvent, RunResult } from './events.js';
import { checkDecisions } from './features/approvals.js';
import { handoffsOf, transferTool } from './features/handoffs.js';
import { answerFormatOf } from './features/structured-output.js';
import { messagesOf } from './history.js';
import type { Decisions, RunState } from './loop/loop.js';
import type { Run, RunStep } from './run.js';
import { createRun, resultOf, runToEnd } from './runner.js';
import { initialState, unseal } from './stored-state.js';
import { Toolbox } from './toolbox.js';

function checkConfig({ name, model, budget, stateSecret, ...config }: Partial<AnyAgent['config']>): void {
  const invalid = (fault: string) => new ToolwrightError('invalid_option', `Agent "${name ?? ''}": ${fault}.`);
  if (!name) throw invalid('give it a name');
  if (!model) throw invalid("give it a model: a name, openaiModel(…), or localModel() from 'toolwright/local'");
  if (stateSecret === '') throw invalid('stateSecret is empty, so it would protect nothing');
  const { maxIterations, maxConcurrency } = config;
  for (const [key, limit = 1] of Object.entries({ maxIterations, maxConcurrency, ...budget })) {
    if (!(limit >= 1)) throw invalid(`${key} is ${limit}, and must be at least 1`);
  }
}

/**
 * A model with instructions and tools. It keeps nothing between runs, so one agent can serve every user at once.
 *
 * @example
 * const agent = new Agent({ name: 'Maths', model: 'gpt-5-mini', tools: extractTools(new Calculator()) });
 * const { output } = await agent.run('What is 17 times 23?');
 */
export class Agent<Output = string, Context = unknown> {
  readonly name: string;
  readonly model: Model;
  /** @internal */
  private readonly toolbox: Toolbox;

  constructor(readonly config: Readonly<AgentConfig<Output, Context>>) {
    checkConfig(config);
    this.name = config.name;
    this.model = typeof config.model === 'string' ? openaiModel(config.model) : config.model;
    this.toolbox = new Toolbox(config, this.model, config.handoffs && (() => handoffsOf(this).map(transferTool)));
    answerFormatOf(this);
  }

  /** Its own tools, one for each handoff, and `find_tools` when they are too many to show. */
  get tools(): ToolRegistry {
    return this.toolbox.registry;
  }

  /** @internal */
  get searchedTools(): ToolRegistry | undefined {
    return this.toolbox.searched;
  }

  get hostedTools(): readonly HostedTool[] {
    return this.toolbox.hosted;
  }

  /** Runs until the model answers or a call needs approval. A failure rejects with a `RunError`. */
  async run(input: RunInput, options: RunOptions<Context> = {}): Promise<RunResult<Output>> {
    return await this.finish(this.begin(input, options));
  }

  /** Like `run`, as events. Leaving the loop early cancels the run. */
  stream(input: RunInput, options: RunOptions<Context> = {}): AsyncIterableIterator<RunEvent<Output>> {
    return this.follow(this.begin(input, options));
  }

  /** Goes on from a pause or a failure, in any process. Calls with no decision stay pending. */
  async resume(
    state: RunState,
    decisions: Decisions = {},
    options: RunOptions<Context> = {},
  ): Promise<RunResult<Output>> {
    return await this.finish(this.reopen(state, decisions, options));
  }

  /** Like `resume`, as events. */
  resumeStream(
    state: RunState,
    decisions: Decisions = {},
    options: RunOptions<Context> = {},
  ): AsyncIterableIterator<RunEvent<Output>> {
    return this.follow(this.reopen(state, decisions, options));
  }

  /** This agent as a tool that takes `{ input: string }`. The caller stays in control, unlike in a handoff. */
  asTool(options: AgentToolOptions<Output> = {}): Tool {
    return agentTool(this, options);
  }

  /** @internal */
  private begin(input: RunInput, options: RunOptions): RunStep {
    const state = initialState(this.name, messagesOf(input), scopes.getStore()?.traceId);
    return { run: createRun(this, options), state };
  }

  /** @internal */
  private reopen(stored: RunState, decisions: Decisions, options: RunOptions): RunStep {
    const state = unseal(stored, this.config.stateSecret);
    checkDecisions(state, decisions);
    return { run: { ...createRun(this, options), decisions }, state };
  }

  /** @internal */
  private async finish(step: RunStep): Promise<RunResult<Output>> {
    return resultOf(await runToEnd(step), this.config.stateSecret);
  }

  /** @internal */
  private follow({ run, state }: RunStep): EventStream<Output> {
    return new EventStream((link) => {
      const emit: Run['emit'] = (event) => {
        run.emit?.(event);
        link.emit?.(event);
      };
      return this.finish({ run: { ...run, ...link, emit, streaming: true }, state });
    }, run.signal);
  }
}
