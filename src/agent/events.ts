import type { Citation, Message } from '../core/message.js';
import type { PendingCall } from '../core/decision.js';
import type { ToolResult } from '../core/tool.js';
import type { Usage } from '../core/usage.js';
import type { RunState } from './loop/state.js';

export interface RunResult<Output = string> {
  status: 'completed' | 'paused';
  /** The final answer: its text, or with an `outputSchema` its validated value. `undefined` while paused. */
  output: Output;
  /** The whole history, ready to be continued. */
  messages: Message[];
  usage: Usage;
  /** The calls that wait for approval. */
  pending: PendingCall[];
  /** The sources that hosted tools gave during this run. */
  citations: Citation[];
  /** The agent that was last in control. */
  agentName: string;
  /** What `resume` takes. */
  state: RunState;
}

interface CallEvent {
  callId: string;
  name: string;
  agentName: string;
}

export type StepEvent =
  | { type: 'text'; text: string }
  | ({ type: 'tool_call'; arguments: string } & CallEvent)
  | ({ type: 'tool_progress'; message: string } & CallEvent)
  /** `value` and `error` are the originals. Only `text` is fit for the model's, or a stranger's, eyes. */
  | ({ type: 'tool_result' } & CallEvent & ToolResult)
  | { type: 'handoff'; from: string; to: string }
  /** The answer so far was invalid, and the model is asked for another. */
  | { type: 'retry'; reason: string }
  /** From an agent that runs as a tool. It is wrapped so that its text is not taken for the answer. */
  | { type: 'nested'; callId: string; agentName: string; event: StepEvent };

export type RunEvent<Output = string> = StepEvent | { type: 'done'; result: RunResult<Output> };
