import { type CallResult, type RunState, closeTurn } from '../../agent/loop/loop.js';
import type { Message, ToolCall } from '../../core/message.js';
import type { Outcome, Span } from '../protocol.js';

/** A call with no result waits. */
type Asked = [call: ToolCall, result: CallResult | undefined];

/** A history keeps only the words of a result. */
export function outcomeOf({ content, isError }: CallResult): Outcome {
  if (!isError) return 'ok';
  if (content.startsWith('Error: The user refused this call')) return 'refused';
  if (/^Error: (The call was cancelled\. It|This call was not approved, so it) did not run/.test(content))
    return 'skipped';
  return content.startsWith('Error: The call was cancelled.') ? 'stopped' : 'error';
}

/** The calls whose results end a history. */
function lastCalls(messages: readonly Message[]): Asked[] {
  const at = messages.findLastIndex(({ role }) => role !== 'tool');
  const asking = messages[at];
  const results = new Map(messages.slice(at + 1).flatMap((it) => (it.role === 'tool' ? [[it.callId, it]] : [])));
  return asking?.role === 'assistant' ? (asking.toolCalls ?? []).map((call) => [call, results.get(call.id)]) : [];
}

const openCalls = ({ turn }: RunState): Asked[] =>
  turn?.message.toolCalls.map((call, index) => [call, turn.slots[index]?.result]) ?? [];

/** Finds the calls of one run that never reach a tool, and so have no span: refused, unknown, waiting or cancelled. */
export class RunCalls {
  /** When each call that is accounted for started. */
  readonly #starts = new Map<string, number>();

  /** @param askedAt When the model last replied, or else when the run started. */
  constructor(
    private readonly start: RunState,
    public askedAt: number,
    private readonly report: (span: Pick<Span, 'name' | 'start' | 'outcome'> & Partial<Span>) => void,
  ) {
    for (const [call, result] of [...lastCalls(start.messages), ...openCalls(start)]) {
      if (result) this.#starts.set(call.id, askedAt);
    }
  }

  started(callId: string, at: number): void {
    this.#starts.set(callId, at);
  }

  beforeRequest(messages: readonly Message[]): void {
    this.#account(lastCalls(messages));
  }

  atEnd(status: string, state: RunState): void {
    if (status === 'paused') this.#account(openCalls(state));
    // A run that could not be resumed leaves its calls waiting.
    else if (!state.turn || state.turn !== this.start.turn) this.#account(lastCalls(closeTurn(state).messages));
  }

  #account(asked: Asked[]): void {
    let start = this.askedAt;
    for (const [{ id, name, arguments: input }, result] of asked) {
      const known = this.#starts.get(id);
      start = Math.max(start, known ?? 0);
      if (known !== undefined) continue;
      this.#starts.set(id, start);
      const outcome = result ? outcomeOf(result) : 'paused';
      this.report({ callId: id, name, input, start, outcome, output: result?.content });
    }
  }
}
