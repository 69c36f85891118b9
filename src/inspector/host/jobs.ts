import { pendingCalls, type Decisions, type RunState } from '../../agent/loop/loop.js';
import { callerOf } from '../../cli/read-input.js';
import { type AnyAgent, type Decision, RunError, type StepEvent, type ToolRegistry } from '../../index.js';
import { faultOf, shown } from './fault.js';
import type { ChatInput, JobEnd, Progress } from './messages.js';

export interface JobLink {
  context: unknown;
  signal: AbortSignal;
  report: (progress: Progress) => void;
  nextDecision: () => Promise<Decision>;
}

/** A tool written in JavaScript may report anything as its progress. */
const textOf = (message: unknown): string => shown(String(message));

/** One call from a form, through the same pipeline as a model's. */
export async function callTool(tools: ToolRegistry, name: string, args: string, link: JobLink): Promise<JobEnd> {
  const { context, signal, report } = link;
  const result = await tools.call(name, args, {
    context,
    signal,
    onProgress: (message) => report({ type: 'tool_progress', key: name, message: textOf(message) }),
    approve(approval) {
      report({ type: 'approval', approval });
      return link.nextDecision();
    },
  });
  const details = result.ok ? { attachments: result.attachments } : { error: faultOf(result.error) };
  return { result: { ok: result.ok, text: result.text, ...details } };
}

/** A nested agent's calls are shown, but its text is not the answer. */
function progressOf(event: StepEvent, outer = ''): Progress | undefined {
  const key = 'callId' in event ? `${outer}/${event.callId}` : outer;
  switch (event.type) {
    case 'text':
      return outer ? undefined : event;
    case 'nested':
      return progressOf(event.event, key);
    case 'tool_call':
      return { type: event.type, key, name: event.name, arguments: event.arguments, nested: outer !== '' };
    case 'tool_progress':
      return { type: event.type, key, message: textOf(event.message) };
    case 'tool_result':
      return { type: event.type, key, ok: event.ok, text: event.text };
    case 'handoff':
      return { type: 'note', text: `${event.from} handed off to ${event.to}.` };
    case 'retry':
      return { type: 'note', text: `Asking again: ${event.reason}` };
  }
}

/** The page can only approve or refuse, and an approval is no result for an external call. */
function withoutResults({ state, decisions }: { state: RunState; decisions: Decisions }): Decisions {
  const external = pendingCalls(state).filter(({ kind }) => kind === 'external');
  const declined = { approved: false, reason: 'Nobody can give its result here.' };
  return { ...decisions, ...Object.fromEntries(external.map(({ id }) => [id, declined])) };
}

/** One turn of the chat. The server keeps the history, so that it outlives a reload. */
export async function chatTurn(agent: AnyAgent, input: ChatInput, link: JobLink): Promise<JobEnd> {
  const options = { ...callerOf(link.context), signal: link.signal };
  const events =
    'state' in input
      ? agent.resumeStream(input.state, withoutResults(input), options)
      : agent.stream(input.messages, options);
  try {
    for await (const event of events) {
      if (event.type === 'done') {
        const { status, messages, state, pending } = event.result;
        return { messages, pause: status === 'paused' ? { state, approvals: pending } : undefined };
      }
      const progress = progressOf(event);
      if (progress) link.report(progress);
    }
    return {};
  } catch (error) {
    return { messages: RunError.of(error)?.messages, error: faultOf(error) };
  }
}
