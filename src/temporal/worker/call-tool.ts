import { agentNamed, answerFormatOf, toolStep, type Run } from '../../agent/index.js';
import type { RunEnd } from '../../agent/loop/loop.js';
import { ToolwrightError, redact, type StepEvent, type Tool } from '../../index.js';
import { OUTCOME_UNKNOWN, denial } from '../../registry/index.js';
import { activeSpan } from '../../tracing/index.js';
import type { CallResult, CallStep, End, Progress } from '../protocol.js';
import { writes } from './routes.js';
import type { Site } from './site.js';

const PROGRESS_KEPT = 20;
const MAX_PROGRESS_LENGTH = 1000;
const MAX_SHORTENED_LENGTH = 50_000;

const failure = (text: string): CallResult => ({ result: { content: `Error: ${text}`, isError: true } });

/** Whether dispatching this twice could do something twice. A tool that this worker lacks may exist on another. */
function isRisky(tool: Tool | undefined, { held, pause, decision }: CallStep): boolean {
  const onlyAsks = !pause && tool?.needsApproval === true;
  if (held || onlyAsks || (decision !== undefined && denial(decision))) return false;
  return !tool || (writes(tool) && !tool.idempotent);
}

/** A structured answer is parsed again, since JSON has lost its classes and dates. */
async function revive(end: End, { root }: Run): Promise<RunEnd> {
  if (end.status === 'failed') return { ...end, error: new ToolwrightError(end.error.code, end.error.message) };
  const answer = await answerFormatOf(root)?.parse(end.state.messages.at(-1)?.content as string);
  return answer && !answer.issues ? { ...end, output: answer.value } : end;
}

export async function callTool(step: CallStep, site: Site): Promise<CallResult> {
  const { attempt, host } = site;
  const { state, call, held, pause, decision, ended } = step;
  let progress: Progress[] = [];
  let entered: CallResult['entered'];
  const listen = (event: StepEvent) => {
    if (event.type !== 'tool_progress') return;
    const index = (progress.at(-1)?.index ?? 0) + 1;
    const latest = { index, message: redact(event.message).slice(0, MAX_PROGRESS_LENGTH) };
    progress = [...progress, latest].slice(-PROGRESS_KEPT);
    site.show(() => progress.map(({ index, message }) => ({ index, event: { ...event, message } })));
  };

  const run = await site.openRun(listen, { timed: !ended });
  const end = ended && { ...ended, state: await host.transcripts.restore(ended.state, attempt) };
  if (end) host.transcripts.take(end.state, attempt);
  // To the pipeline, a call to an agent pauses as soon as it has passed its checks, and is resumed with the agent's end.
  const runNested: Run['runNested'] = async ({ run: inner, state: start }) => {
    if (end) return await revive(end, inner);
    const { depthLeft, maskErrors, tokensLeft } = inner;
    const budget = Number.isFinite(tokensLeft) && { tokensLeft };
    const inherited = { depthLeft: Math.min(depthLeft ?? Infinity, Number.MAX_SAFE_INTEGER), maskErrors, ...budget };
    entered = { state: start, agentName: inner.root.name, inherited: { ...inherited, span: activeSpan() } };
    return { status: 'paused', state: start };
  };

  if (isRisky(agentNamed(run.root, state.agentName).tools.get(call.name), step)) {
    if (attempt.isRepeat) return failure(`The worker was lost during this call. ${OUTCOME_UNKNOWN}`);
    await attempt.claim();
  }
  const decisions = { [call.id]: decision };
  const { error, ...outcome } = await toolStep({ ...run, decisions, runNested }, state, { call, held, pause });
  if (error && attempt.isInterrupted) {
    // The run was not cancelled, so a call that was cut short is left to the next attempt.
    if (!outcome.result || outcome.result.isError) throw error;
    return { ...outcome, progress };
  }
  if (entered && !error) return { entered };
  if (end && outcome.pause) return failure(`${call.name} ran, but its answer was lost on the way. ${OUTCOME_UNKNOWN}`);
  return { ...outcome, progress: progress.length > 0 ? progress : undefined, error: error && site.report(error) };
}

/** The call has run, and the model must not be told otherwise. */
export function resultTooLarge({ result, transfer, error }: CallResult): CallResult {
  if (!result) return failure('This call is too large to be stored, so it did not run.');
  const note = '[Cut off: the call ran, but its whole result, with any files, is too large to be stored.]';
  const content = `${result.content.slice(0, MAX_SHORTENED_LENGTH).replace(/[\uD800-\uDBFF]$/, '')}\n${note}`;
  return { result: { content, isError: result.isError }, transfer, error };
}
