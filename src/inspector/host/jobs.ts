import { agentInControl } from '../../agent/index.js';
import { callerOf } from '../../cli/read-input.js';
import { type AnyAgent, type Decision, type StepEvent, type ToolRegistry, ToolwrightError } from '../../index.js';
import type { Approval } from '../protocol.js';
import { faultOf, shown } from './fault.js';
import type { ChatJob, JobEnd, Progress } from './messages.js';
import { ServerStore } from './server-link.js';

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
  const ask = (approval: Approval) => {
    report({ type: 'approval', approval });
    return link.nextDecision();
  };
  const result = await tools.call(name, args, {
    context,
    signal,
    onProgress: (message) => report({ type: 'tool_progress', key: name, message: textOf(message) }),
    approve: ask,
    answer: ask,
  });
  const details = result.ok ? { attachments: result.attachments } : { error: faultOf(result.error) };
  return { result: { ok: result.ok, text: result.text, ...details } };
}

/** A nested agent's text is not the answer. Calls are shown from their spans. */
function progressOf(event: StepEvent, outer = ''): Progress | undefined {
  switch (event.type) {
    case 'text':
      return outer ? undefined : event;
    case 'nested':
      return progressOf(event.event, `${outer}/${event.callId}/${event.agentName}`);
    case 'tool_progress':
      return { type: event.type, key: `${outer}/${event.callId}`, message: textOf(event.message) };
    case 'handoff':
      return {
        type: 'note',
        text: `${event.from} handed off to ${event.to}.`,
        inControl: outer ? undefined : event.to,
      };
    case 'retry':
      return { type: 'note', text: `Asking again: ${event.reason}` };
  }
}

async function eventsOf(agent: AnyAgent, job: ChatJob, { context, signal }: JobLink) {
  const conversation = new ServerStore().conversation(job.conversationId);
  const options = { ...callerOf(context), signal, conversation };
  if ('text' in job) {
    const startWith = agentInControl(agent, await conversation.messages());
    return agent.stream(job.text, { ...options, startWith });
  }
  const pause = await conversation.paused();
  if (!pause) throw new ToolwrightError('nothing_to_resume', 'No call waits in this chat.');
  return agent.resumeStream(pause.state, job.decisions, options);
}

/** One turn of the chat, or the rest of one that paused. */
export async function chatTurn(agent: AnyAgent, job: ChatJob, link: JobLink): Promise<JobEnd> {
  for await (const event of await eventsOf(agent, job, link)) {
    const progress = event.type !== 'done' && progressOf(event);
    if (progress) link.report(progress);
  }
  return {};
}
