import { AsyncResource } from 'node:async_hooks';
import { followSignal } from '../../core/abort.js';
import type { ToolCall } from '../../core/message.js';
import type { Tool } from '../../core/tool.js';
import { callIdsIn } from '../history.js';
import type { Outcome, RunState, Steps } from '../loop/loop.js';
import { modelStep } from '../model-step.js';
import type { Run } from '../run.js';
import { toolStep } from '../tool-step.js';
import { agentNamed } from './handoffs.js';

/** Work that costs nothing to throw away, should the rest of the reply never come. An agent's tokens would. */
const mayStartEarly = (tool: Tool | undefined): boolean =>
  !!tool?.readOnly && !tool.needsApproval && !('delegate' in tool);

/** The reads at the head of one streamed turn. */
class HeadStart {
  readonly #started = new Map<string, { call: ToolCall; outcome: Promise<Outcome> }>();
  /** Keeps the reads out of the model request's span. */
  readonly #outsideRequest = new AsyncResource('toolwright.early-read');
  #cancellation?: ReturnType<typeof followSignal>;
  #takenIds?: Set<string>;
  #blocked = false;

  constructor(
    private readonly run: Run,
    private readonly state: RunState,
    private readonly limit: number,
  ) {}

  readonly offer = (call: ToolCall): void => {
    const { run, state } = this;
    const takenIds = (this.#takenIds ??= callIdsIn(state.messages));
    const keepsItsId = call.id !== '' && !takenIds.has(call.id) && !this.#started.has(call.id);
    const tool = agentNamed(run.root, state.agentName).tools.get(call.name);
    this.#blocked ||= !keepsItsId || !mayStartEarly(tool) || this.#started.size >= this.limit;
    if (this.#blocked) return;
    const { signal } = (this.#cancellation ??= followSignal(run.signal));
    const start = () =>
      toolStep({ ...run, signal }, { ...state, iteration: state.iteration + 1 }, { call, held: false });
    this.#started.set(call.id, { call, outcome: this.#outsideRequest.runInAsyncScope(start) });
  };

  outcomeOf({ id, name, arguments: args }: ToolCall): Promise<Outcome> | undefined {
    const started = this.#started.get(id);
    return started?.call.name === name && started.call.arguments === args ? started.outcome : undefined;
  }

  /** Stops the reads that nobody claimed. */
  end(): void {
    this.#blocked = true;
    this.#cancellation?.abort();
  }
}

/**
 * The steps of a streamed run, in which a read with no write ahead of it starts as soon as its arguments are whole.
 * Call `end` when the loop is over.
 */
export function stepsWithEarlyReads(run: Run, maxConcurrency: number): Steps & { end: () => void } {
  let headStart: HeadStart | undefined;
  return {
    maxConcurrency,
    ask(state) {
      headStart?.end();
      headStart = new HeadStart(run, state, maxConcurrency);
      return modelStep(run, state, headStart.offer);
    },
    call: (state, dispatch) => headStart?.outcomeOf(dispatch.call) ?? toolStep(run, state, dispatch),
    end: () => headStart?.end(),
  };
}
