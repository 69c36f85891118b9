import { ToolwrightError, messageOf } from '../core/errors.js';
import type { ToolSuccess } from '../core/tool.js';
import { promiseOf } from '../core/json.js';
import { describeError, failure, toError } from '../registry/failure.js';
import { dataOf, isCutOff, uncutTextOf } from '../registry/success.js';
import { masksInChat, shownAs } from './conversations/shown.js';
import { aborted } from './errors.js';
import { showsWaits, type Dispatch, type Outcome, type RunState } from './loop/loop.js';
import { chainAround, type Run, type ToolOutcome, type ToolStep } from './plugin.js';
import { agentNamed } from './team.js';

function callTool({ agent, call, options }: ToolStep): Promise<ToolOutcome> {
  return agent.tools.call(call.name, call.arguments, options).then(
    (result) => ({ result }),
    (thrown: unknown) => {
      const cause = toError(thrown);
      const error = new ToolwrightError('tool_threw', `${call.name} threw: ${messageOf(cause)}`, { cause });
      return { result: failure(cause, describeError(cause, options.maskErrors)), error };
    },
  );
}

const through = chainAround('tool', callTool);

function enter(run: Run, state: RunState, { call, held, pause }: Dispatch): Promise<ToolOutcome> {
  const { caller, signal } = run;
  const agent = agentNamed(run.root, state.agentName);
  const options = {
    parent: null,
    context: caller.context,
    request: caller.request,
    guards: caller.guards,
    exempt: caller.exempt,
    depthLeft: caller.depthLeft,
    // An agent's errors are no fitter to be shown for its having been handed control.
    maskErrors: caller.maskErrors === true || (state.isShown && masksInChat(run.root)) || agent.config.maskErrors,
    signal,
    agentName: state.agentName,
    iteration: state.iteration,
    traceId: state.traceId,
    idempotencyKey: `${state.runId}:${call.id}`,
    callId: call.id,
    dryRun: held,
    // Plugins fill these in. A copy that changes fields is several times faster than one that adds them.
    approve: undefined,
    answer: undefined,
    nesting: undefined,
    plugins: undefined,
    onProgress: undefined,
  };
  return through(run.plugins)({ run, state, agent, options, call, held, pause });
}

/** Takes one call through the run's plugins. It never rejects. */
export function dispatchCall(run: Run, state: RunState, dispatch: Dispatch): Promise<ToolOutcome> {
  const start = () => enter(run, state, dispatch);
  const entered = run.demand ? promiseOf(run.demand).then(start) : promiseOf(start);
  return entered.catch((error: unknown) => ({ pause: dispatch.pause, error: toError(error) }));
}

function lengthOf(result: ToolSuccess): number {
  const data = dataOf(result);
  return (typeof data === 'string' ? data : JSON.stringify(data)).length;
}

/** What the state keeps of an outcome. */
export function toStored({ result, pause, transfer, usage, error, nested, writes }: ToolOutcome): Outcome {
  const outcome: Outcome = { result: undefined, pause, transfer, usage, error };
  if (!result || pause) return outcome;
  if (!result.ok) outcome.result = { content: result.text, isError: true };
  else if (result.attachments) outcome.result = { content: result.text, attachments: result.attachments };
  else outcome.result = { content: result.text };
  const uncut = result.ok ? uncutTextOf(result) : undefined;
  if (uncut) outcome.result.uncut = uncut;
  if (nested) outcome.result.nested = nested;
  if (result.ok && uncut && isCutOff(uncut)) outcome.result.fullLength = Math.max(lengthOf(result), uncut.length);
  if (writes) outcome.result.writes = writes;
  return outcome;
}

export const toolStep = (run: Run, state: RunState, dispatch: Dispatch): Promise<Outcome> =>
  dispatchCall(run, state, dispatch).then((dispatched) => outcomeOf(dispatched, run, state));

function outcomeOf(dispatched: ToolOutcome, run: Run, state: RunState): Outcome {
  const outcome = toStored(dispatched);
  const isMasked = state.isShown ? masksInChat(run.root) : run.caller.maskErrors;
  const form = showsWaits(state) && dispatched.result && shownAs(dispatched.result, isMasked);
  if (form && outcome.result) outcome.result.shownAs = form;
  if (run.signal?.aborted) outcome.error ??= aborted(run.signal);
  return outcome;
}
