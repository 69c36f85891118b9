import { agentNamed, toolStep } from '../../agent/index.js';
import { errorResult, mayWrite, type NestedRun } from '../../agent/loop/loop.js';
import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import type { Run, StepEvent, Tool, ToolGuard } from '../../index.js';
import type { CallResult, CallStep } from '../protocol.js';
import { isStepped, stepping } from '../stepped.js';
import { withoutSecrets } from '../transfer.js';
import { withHistory } from './call-history.js';
import { HandOver, goingOn } from './hand-over.js';
import type { Site } from './site.js';

const MAX_SHORTENED_LENGTH = 50_000;
const LOST: CallResult = { result: errorResult(`The worker was lost during this call. ${OUTCOME_UNKNOWN}`) };

/** The workflow tells of the call itself, which may take several activities. */
const isFromInside = ({ type }: StepEvent): boolean => type === 'tool_progress' || type === 'nested';

/** A call to an agent only starts it, or reads its end: its own calls are judged one by one. */
const isUnrepeatable = (tool: Tool): boolean => !tool.readOnly && !tool.idempotent && !tool.external && !tool.agent;

/** Whether dispatching this twice could do something twice. A tool that this worker lacks may exist on another. */
function isRisky(tool: Tool | undefined, step: CallStep): boolean {
  if (!tool) return !step.held && !step.call.hosted;
  return isUnrepeatable(tool) && mayWrite(tool, step, step.decisions ?? {});
}

/** A call that is safe to repeat may make calls that are not, and what a lost attempt did of those is on no record. */
function withFence(run: Run, own: Tool | undefined, { decisions = {} }: CallStep, stop: () => void): Run {
  const mayBeApproved = Object.values(decisions).some((decision) => decision !== undefined);
  const fence: ToolGuard = ({ tool }) => {
    const onlyAsks = tool.needsApproval === true && !mayBeApproved;
    if (tool === own || onlyAsks || !isUnrepeatable(tool)) return true;
    stop();
    return false;
  };
  return { ...run, caller: { ...run.caller, guards: [fence, ...(run.caller.guards ?? [])] } };
}

async function endOf({ ended }: CallStep, { attempt, host }: Site): Promise<NestedRun | undefined> {
  if (!ended) return undefined;
  const state = await host.transcripts.restore(ended.state, attempt);
  host.transcripts.take(state, attempt);
  return ended.status === 'failed' ? { ...ended, state } : { status: ended.status, state };
}

export async function callTool(step: CallStep, site: Site): Promise<CallResult> {
  const { attempt } = site;
  const { state, call, held } = step;
  let run = await site.openRun(step, isFromInside, { timed: !step.ended });
  run = await withHistory(run, step, attempt);
  const end = await endOf(step, site);
  const [pause, decisions = {}] = isStepped(step.pause) ? goingOn(step.pause, end) : [step.pause, step.decisions];
  const tool = agentNamed(run.root, state.agentName).tools.get(call.name);
  if (isRisky(tool, step)) {
    if (attempt.isRepeat) return LOST;
    await attempt.claim();
  }

  const wouldRepeat = new Error('A write might be repeated.');
  const stopIfRepeat = () => {
    if (attempt.isRepeat && !tool?.readOnly) attempt.abort(wouldRepeat);
  };
  if (attempt.isRepeat) run = withFence(run, tool, step, () => attempt.abort(wouldRepeat));
  const handOver = tool?.agent && new HandOver(run, tool, step, stopIfRepeat);
  const plugins = handOver ? [handOver.plugin, ...run.plugins] : run.plugins;
  const changes = site.watchPlugins(state);
  attempt.begin();
  const { error, ...outcome } = await toolStep({ ...run, decisions, plugins }, state, { call, held, pause });
  if (attempt.signal.reason === wouldRepeat) return LOST;
  // The run was not cancelled, so a call that was cut short is left to the next attempt.
  if (error && attempt.isInterrupted && (!outcome.result || outcome.result.isError)) throw error;

  const notes = site.notebook.all();
  if (handOver?.entered && outcome.pause?.under !== undefined && !error) {
    const { state: inner, ...entered } = handOver.entered;
    const stepped = withoutSecrets(stepping(outcome.pause.under, outcome.pause, inner));
    // Plugins see the call again at its end, and only what they keep then counts.
    return { entered, pause: stepped, usage: outcome.usage, notes };
  }
  const failure = error && !attempt.isInterrupted ? site.report(error) : undefined;
  if (isStepped(step.pause) && !end && outcome.pause) {
    // It did not get as far as its agent, whose state only the workflow has.
    const result = errorResult(`${call.name} stopped part-way, and cannot go on. ${OUTCOME_UNKNOWN}`);
    return { result, error: failure };
  }
  return { ...withoutSecrets(outcome), plugins: changes(), notes, error: failure };
}

/** The call has run, and the model must not be told otherwise. */
export function resultTooLarge({ result, pause, transfer, usage, error }: CallResult): CallResult {
  if (!result) {
    const fate = pause?.calls ? `stopped part-way. ${OUTCOME_UNKNOWN}` : 'did not run.';
    return { result: errorResult(`This call is too large to be stored, so it ${fate}`), usage };
  }
  const note = '[Cut off: the call ran, but its whole result, with any files, is too large to be stored.]';
  const content = `${clip(result.content, MAX_SHORTENED_LENGTH, '')}\n${note}`;
  return { result: { content, isError: result.isError, shownAs: result.shownAs }, transfer, usage, error };
}
