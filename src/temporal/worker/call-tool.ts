import { agentNamed, handedDown, mayWrite, toolStep } from '../../agent/index.js';
import type { Pause } from '../../agent/loop/loop.js';
import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import { redact, type Plugin, type StepEvent, type Tool } from '../../index.js';
import { activeSpan } from '../../tracing/index.js';
import type { CallResult, CallStep, Progress } from '../protocol.js';
import { writes } from './routes.js';
import type { Site } from './site.js';

const PROGRESS_KEPT = 20;
const MAX_PROGRESS_LENGTH = 1000;
const MAX_SHORTENED_LENGTH = 50_000;

const failure = (text: string): CallResult => ({ result: { content: `Error: ${text}`, isError: true } });

/** Whether dispatching this twice could do something twice. A tool that this worker lacks may exist on another. */
function isRisky(tool: Tool | undefined, step: CallStep): boolean {
  return tool ? writes(tool) && !tool.idempotent && mayWrite(tool, step, step.decisions ?? {}) : !step.held;
}

export async function callTool(step: CallStep, site: Site): Promise<CallResult> {
  const { attempt, host } = site;
  const { state, call, held, decisions = {}, ended } = step;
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
  const pause: Pause | undefined = end ? { pending: [], under: call.id, runs: [end] } : step.pause;
  const tool = agentNamed(run.root, state.agentName).tools.get(call.name);

  // To the pipeline, a call to an agent pauses as soon as it has passed its checks, and is resumed with the agent's end.
  const stopAtStart: Plugin = {
    name: 'temporal',
    run({ run: { root, caller }, state: start }) {
      const tokensLeft = site.tokensLeft(run) + start.usage.totalTokens;
      const depthLeft = Math.min(caller.depthLeft ?? Infinity, Number.MAX_SAFE_INTEGER);
      const inherited = {
        depthLeft,
        maskErrors: caller.maskErrors,
        ...(Number.isFinite(tokensLeft) && { tokensLeft }),
      };
      entered = { state: start, agentName: root.name, inherited: { ...inherited, span: activeSpan() } };
      return Promise.resolve({ status: 'paused', state: start });
    },
  };
  const stepping: Plugin = {
    name: 'temporal',
    tool(calling, next) {
      // The workflow's state is nobody's to edit, so an agent that has started was approved.
      const options = pause?.runs ? { ...calling.options, approve: () => true } : calling.options;
      return next(handedDown({ ...calling, options }, stopAtStart));
    },
  };

  if (isRisky(tool, step)) {
    if (attempt.isRepeat) return failure(`The worker was lost during this call. ${OUTCOME_UNKNOWN}`);
    await attempt.claim();
  }
  const plugins = tool?.agent ? [stepping, ...run.plugins] : run.plugins;
  const changes = site.watchPlugins(state);
  const { error, ...stored } = await toolStep({ ...run, decisions, plugins }, state, { call, held, pause });
  const outcome = { ...stored, plugins: changes() };
  if (error && attempt.isInterrupted) {
    // The run was not cancelled, so a call that was cut short is left to the next attempt.
    if (!outcome.result || outcome.result.isError) throw error;
    return { ...outcome, progress };
  }
  if (entered && !error) return { entered, plugins: outcome.plugins };
  if (end && outcome.pause) return failure(`${call.name} ran, but its answer was lost on the way. ${OUTCOME_UNKNOWN}`);
  return { ...outcome, progress: progress.length > 0 ? progress : undefined, error: error && site.report(error) };
}

/** The call has run, and the model must not be told otherwise. */
export function resultTooLarge({ result, transfer, error }: CallResult): CallResult {
  if (!result) return failure('This call is too large to be stored, so it did not run.');
  const note = '[Cut off: the call ran, but its whole result, with any files, is too large to be stored.]';
  const content = `${clip(result.content, MAX_SHORTENED_LENGTH, '')}\n${note}`;
  return { result: { content, isError: result.isError }, transfer, error };
}
