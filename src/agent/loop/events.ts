// Which events a step amounts to, for a run in this process and for a durable one alike.
import type { NestedResult } from '../../core/message.js';
import type { ToolResult } from '../../core/tool.js';
import type { Usage } from '../../core/usage.js';
import type { Dispatch } from './dispatch.js';
import type { Outcome, Reply, RunState } from './state.js';

interface OfStep {
  agentName: string;
  /** The model turn, from 1. */
  iteration: number;
}

interface OfCall {
  callId: string;
  name: string;
  agentName: string;
}

/** Something that happens during a run. */
export type StepEvent<Result = ToolResult> =
  | ({ type: 'step_start' } & OfStep)
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** A piece of a call's JSON text, while the model writes it. */
  | ({ type: 'tool_arguments'; text: string } & OfCall)
  /** The text of this step is void, and the model is asked again. */
  | { type: 'retry'; reason: string }
  | ({ type: 'step_end' } & OfStep & Pick<Reply, 'finishReason'> & { usage: Usage })
  | ({ type: 'tool_call'; arguments: string } & OfCall)
  | ({ type: 'tool_progress'; message: string } & OfCall)
  /** `value` and `error` are the originals. Only `text` is fit for the model's, or a stranger's, eyes. */
  | ({ type: 'tool_result'; nested?: NestedResult[] } & OfCall & Result)
  | { type: 'handoff'; from: string; to: string }
  /** From an agent that runs inside a call. It is wrapped so that its text is not taken for the answer. */
  | { type: 'nested'; callId: string; agentName: string; event: StepEvent<Result> };

const ofStep = ({ agentName, iteration }: RunState): OfStep => ({ agentName, iteration: iteration + 1 });

export const ofCall = ({ agentName }: RunState, { id, name }: { id: string; name: string }): OfCall => ({
  callId: id,
  name,
  agentName,
});

export const beforeReply = (state: RunState): StepEvent<never>[] => [{ type: 'step_start', ...ofStep(state) }];

export function afterReply(
  state: RunState,
  { retry, usage, finishReason }: Pick<Reply, 'retry' | 'usage' | 'finishReason'>,
): StepEvent<never>[] {
  const end = { type: 'step_end', ...ofStep(state), usage, finishReason } as const;
  return retry === undefined ? [end] : [{ type: 'retry', reason: retry }, end];
}

const announcement = (state: RunState, { call }: Dispatch): StepEvent<never> => ({
  type: 'tool_call',
  ...ofCall(state, call),
  arguments: call.arguments,
});

/** Each call is announced once: when it is dispatched, or when it first turns out that it must wait. */
export const beforeCall = (state: RunState, dispatch: Dispatch): StepEvent<never>[] =>
  dispatch.held || dispatch.pause ? [] : [announcement(state, dispatch)];

/** A call that pauses has no result until it is resumed. */
export function afterCall<Result extends object>(
  state: RunState,
  dispatch: Dispatch,
  {
    result,
    pause,
    transfer,
    nested,
  }: Omit<Outcome, 'result'> & { result?: Result; nested?: NestedResult[] | undefined },
): StepEvent<Result>[] {
  const events: StepEvent<Result>[] = [];
  if (dispatch.held && !dispatch.pause && pause) events.push(announcement(state, dispatch));
  if (transfer) events.push({ type: 'handoff', from: state.agentName, to: transfer });
  if (result && !pause)
    events.push({ type: 'tool_result', ...ofCall(state, dispatch.call), ...result, ...(nested && { nested }) });
  return events;
}
