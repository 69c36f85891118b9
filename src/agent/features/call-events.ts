import { toError } from '../../registry/failure.js';
import type { ToolWrapper } from '../run.js';

/** Reports a call, its progress and its result. A call that pauses has no result until it is resumed. */
export const callEvents: ToolWrapper = (step, next) => (step.run.emit ? report(step, next) : next(step));

const report: ToolWrapper = async (step, next) => {
  const { run, call, held, pause } = step;
  const about = { callId: call.id, name: call.name, agentName: step.state.agentName };
  const announce = () => run.emit?.({ type: 'tool_call', ...about, arguments: call.arguments });
  const onProgress = (message: string) => run.emit?.({ type: 'tool_progress', ...about, message });

  // Each call is announced once: when it is dispatched, or when it first turns out to need approval.
  if (!held && !pause) announce();
  const outcome = await next({ ...step, options: { ...step.options, onProgress } });
  const { result } = outcome;
  try {
    if (held && !pause && outcome.pause) announce();
    if (result && !outcome.pause) run.emit?.({ type: 'tool_result', ...about, ...result });
    return outcome;
  } catch (error) {
    // A listener's fault ends the run, but must not lose the result.
    return { ...outcome, error: toError(error) };
  }
};
