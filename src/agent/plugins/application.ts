import { toError } from '../../registry/failure.js';
import { closeTurn } from '../loop/loop.js';
import { wrap, type AgentView, type ModelReply, type ModelStep, type Next, type Plugin, type Run } from '../plugin.js';

/** The started agent's plugins stay in force after a handoff, around those of the agent in control. */
function pluginsOf({ root }: Run, agent: AgentView = root): readonly Plugin[] | undefined {
  const [outer, own] = [root.config.plugins, agent.config.plugins];
  return outer && own ? [...new Set([...outer, ...own])] : (outer ?? own);
}

/** Anything else, such as a tool's bare result, would be taken for a step that did not happen. */
const ENDS = ['status', 'message', 'result', 'pause', 'error'];

/** A plugin that throws once the work is done must not lose that work. */
async function keepingWork<Step, End>(
  around: (next: Next<Step, End>) => Promise<End>,
  next: Next<Step, End>,
  failed: (error: unknown, done: End | undefined) => End,
): Promise<End> {
  let done: End | undefined;
  try {
    const end = await around(async (step) => (done = await next(step)));
    if (ENDS.some((key) => key in Object(end))) return end;
    throw new TypeError("A plugin's wrapper returned nothing of use. Return what next(step) gives, or a changed copy.");
  } catch (error) {
    return failed(error, done);
  }
}

/** A plugin may ask more than once, and only the last text stands. */
function askThrough(plugins: readonly Plugin[], step: ModelStep, next: Next<ModelStep, ModelReply>) {
  let requests = 0;
  return keepingWork<ModelStep, ModelReply>(
    (inner) => wrap(plugins, 'model', inner)(step),
    (asking) => {
      if (requests++ > 0) asking.request.onRestart?.('The model is asked again.');
      return next(asking);
    },
    (error, done) => {
      if (!done) throw error;
      return { finishReason: done.finishReason, error: toError(error) };
    },
  );
}

/** The place of the plugins that the application gives its agents. */
export const application: Plugin = {
  name: 'application',

  run(step, next) {
    const plugins = pluginsOf(step.run);
    if (!plugins) return next(step);
    return keepingWork(
      (inner) => wrap(plugins, 'run', inner)(step),
      next,
      (error, done) => ({ status: 'failed', error, state: closeTurn((done ?? step).state) }),
    );
  },

  model(step, next) {
    const plugins = pluginsOf(step.run, step.agent);
    if (!plugins) return next(step);
    return askThrough(plugins, step, next);
  },

  tool(step, next) {
    // A held call is only being asked whether it will have to wait. It comes again when it is its turn.
    const plugins = !step.held && pluginsOf(step.run, step.agent);
    if (!plugins) return next(step);
    return keepingWork(
      (inner) => wrap(plugins, 'tool', inner)(step),
      next,
      (error, done = { pause: step.pause }) => ({ ...done, error: toError(error) }),
    );
  },
};
