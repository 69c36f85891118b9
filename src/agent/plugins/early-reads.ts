import { AsyncResource } from 'node:async_hooks';
import { followSignal } from '../../core/abort.js';
import type { ToolCall } from '../../core/message.js';
import type { Tool } from '../../core/tool.js';
import { callIdsIn } from '../history.js';
import { withPlugin, type ModelStep, type Plugin, type ToolOutcome } from '../plugin.js';
import { DEFAULT_MAX_CONCURRENCY } from '../settings.js';

/** Work that costs nothing to throw away, should the rest of the reply never come. An agent's tokens would. */
const mayStartEarly = (tool: Tool | undefined): boolean =>
  !!tool && !tool.resumable && !!tool.readOnly && !tool.needsApproval && !tool.external;

/** The reads at the head of one streamed turn. */
class HeadStart {
  readonly #started = new Map<string, { call: ToolCall; outcome: Promise<ToolOutcome> }>();
  /** Keeps the reads out of the model request's span. */
  readonly #outsideRequest = new AsyncResource('toolwright.early-read');
  #cancellation?: ReturnType<typeof followSignal>;
  #takenIds?: Set<string>;
  #blocked = false;

  constructor(private readonly step: ModelStep) {}

  readonly offer = (call: ToolCall): boolean => {
    const { run, state, agent } = this.step;
    const takenIds = (this.#takenIds ??= callIdsIn(state.messages));
    const keepsItsId = call.id !== '' && !takenIds.has(call.id) && !this.#started.has(call.id);
    const hasRoom = this.#started.size < (run.root.config.maxConcurrency ?? DEFAULT_MAX_CONCURRENCY);
    this.#blocked ||= !keepsItsId || !hasRoom || !mayStartEarly(agent.tools.get(call.name));
    if (this.#blocked) return false;
    const { signal } = (this.#cancellation ??= followSignal(run.signal));
    const start = () =>
      run.dispatch({ ...run, signal }, { ...state, iteration: state.iteration + 1 }, { call, held: false });
    this.#started.set(call.id, { call, outcome: this.#outsideRequest.runInAsyncScope(start) });
    return true;
  };

  outcomeOf({ id, name, arguments: args }: ToolCall): Promise<ToolOutcome> | undefined {
    const started = this.#started.get(id);
    return started?.call.name === name && started.call.arguments === args ? started.outcome : undefined;
  }

  /** Stops the reads that nobody claimed. */
  end(): void {
    this.#blocked = true;
    this.#cancellation?.abort();
  }
}

/** In a streamed run, starts a read that has no write ahead of it as soon as its arguments are whole. */
export const earlyReads: Plugin = {
  name: 'early-reads',
  run(step, next) {
    if (!step.run.streaming) return next(step);
    let headStart: HeadStart | undefined;
    const live: Plugin = {
      name: 'early-reads',
      model(asking, ask) {
        headStart?.end();
        headStart = new HeadStart(asking);
        return ask({ ...asking, request: { ...asking.request, onToolCall: headStart.offer } });
      },
      // A call that is starting early has no turn yet.
      tool: (calling, call) => (calling.state.turn && headStart?.outcomeOf(calling.call)) ?? call(calling),
    };
    return next(withPlugin(step, live)).finally(() => headStart?.end());
  },
};
