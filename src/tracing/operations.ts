import type { Message } from '../core/message.js';
import type { Model, ModelRequest, ModelResponse } from '../core/model.js';
import type { Tool, ToolResult } from '../core/tool.js';
import type { StepUsage, TokenCounts, Usage } from '../core/usage.js';

export interface SpanIds {
  traceId: string;
  spanId: string;
}

/** What a tracer may read of a run's state. */
interface RunProgress {
  runId: string;
  agentName: string;
  iteration: number;
  usage: Usage;
  messages: readonly Message[];
}

interface ModelStart {
  model: Model;
  request: ModelRequest;
  agentName?: string | undefined;
  /** Of a request that is not the agent's turn, such as `'summary'`. */
  purpose?: string | undefined;
  /** The name of the model that failed to answer it. */
  fallbackFor?: string | undefined;
  bill: {
    /** Gains each attempt as it ends, whether or not its reply is used. */
    steps: readonly StepUsage[];
    /** What other counts would cost, if the model's prices are known. It throws if the application's prices do. */
    priceOf(counts: TokenCounts, responseModel?: string): number | undefined;
  };
}

/** The work that gets a span, and what each kind ends in. */
export interface Operations {
  group: { start: { name: string }; end: unknown };
  run: {
    start: { agentName: string; model: Model; conversationId?: string; state: RunProgress };
    end: { status: string; state: RunProgress; error?: unknown };
  };
  model: { start: ModelStart; end: ModelResponse };
  tool: { start: { tool: Tool; callId: string; args: unknown; idempotencyKey?: string | undefined }; end: ToolResult };
}

export type Operation = { [Kind in keyof Operations]: { kind: Kind } & Operations[Kind]['start'] }[keyof Operations];

/** Runs `work` inside a span, and tells it the span's ids when a real one was made. */
export type Tracer = <O extends Operation, T extends Operations[O['kind']]['end']>(
  operation: O,
  work: (ids?: SpanIds) => Promise<T>,
) => Promise<T>;
