import { toError } from '../../registry/failure.js';
import { afterCall, afterReply, beforeCall, beforeReply, ofCall, type StepEvent } from '../loop/loop.js';
import { handedDown, type ModelReply, type ModelStep, type Next, type Plugin } from '../plugin.js';
import type { ToolOutcome, ToolStep } from '../plugin.js';

type Emit = (event: StepEvent) => void;

/** A listener's fault ends the run, but must not lose what the step has done. */
function afterwards<End extends { error?: Error }>(end: End, happened: StepEvent[], emit: Emit): End {
  try {
    for (const event of happened) emit(event);
    return end;
  } catch (error) {
    return { ...end, error: toError(error) };
  }
}

const unspaced = (text: string): string => text.replaceAll(/\s/g, '');

/** A plugin may give another text than the one that was streamed. The reader must end up with that of the reply. */
function corrections(shown: string, { message, followUp, retry, error }: ModelReply): StepEvent[] {
  const text = followUp ? '' : (message?.content ?? '');
  if (error || retry !== undefined || shown === text || unspaced(shown) === unspaced(text)) return [];
  const withdrawal: StepEvent[] = shown ? [{ type: 'retry', reason: 'The reply was replaced.' }] : [];
  return text ? [...withdrawal, { type: 'text', text }] : withdrawal;
}

async function reportReply(step: ModelStep, next: Next<ModelStep, ModelReply>, emit: Emit): Promise<ModelReply> {
  const { run, state } = step;
  let shown = '';
  const request: ModelStep['request'] = {
    ...step.request,
    onText(text) {
      shown += text;
      emit({ type: 'text', text });
    },
    isTextDraft: !!run.caller.parent,
    onReasoning: (text) => emit({ type: 'reasoning', text }),
    onRestart(reason) {
      shown = '';
      emit({ type: 'retry', reason });
    },
    onArguments: (delta) => emit({ type: 'tool_arguments', agentName: state.agentName, ...delta }),
  };
  for (const event of beforeReply(state)) emit(event);
  const reply = await next(run.streaming ? { ...step, request } : step);
  const corrected = run.streaming ? corrections(shown, reply) : [];
  return afterwards(reply, [...corrected, ...afterReply(state, { ...reply, usage: step.meter.usage })], emit);
}

/** Has the agents inside a call report through the run that made it, and keep to its reader's pace. */
const relay = ({ run: outer, call }: ToolStep, emit: Emit): Plugin => ({
  name: 'events',
  run({ run, state }, next) {
    const both: Emit = (event) => {
      run.emit?.(event);
      emit({ type: 'nested', callId: call.id, agentName: run.root.name, event });
    };
    const { streaming = outer.streaming, demand = outer.demand } = run;
    return next({ run: { ...run, emit: both, streaming, demand }, state });
  },
});

async function reportCall(step: ToolStep, next: Next<ToolStep, ToolOutcome>, emit: Emit): Promise<ToolOutcome> {
  const { state, call, options } = step;
  const onProgress = (message: string) => emit({ type: 'tool_progress', ...ofCall(state, call), message });
  for (const event of beforeCall(state, step)) emit(event);
  const outcome = await next(handedDown({ ...step, options: { ...options, onProgress } }, relay(step, emit)));
  return afterwards(outcome, afterCall(state, step, outcome), emit);
}

/** The one place where a run's events are emitted. */
export const events: Plugin = {
  name: 'events',
  model: (step, next) => (step.run.emit ? reportReply(step, next, step.run.emit) : next(step)),
  tool: (step, next) => (step.run.emit ? reportCall(step, next, step.run.emit) : next(step)),
};
