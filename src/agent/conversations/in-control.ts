import type { Message } from '../../core/message.js';
import type { RunState } from '../loop/loop.js';
import type { AgentView } from '../plugin.js';
import { targetOf } from '../plugins/handoffs.js';
import { mustCall } from '../plugins/must-call.js';
import { agentNamed } from '../team.js';

/** The name of the agent that a history's last handoff went to, or else that of `root`. */
export function agentInControl(root: AgentView, messages: readonly Message[]): string {
  let agent = root;
  for (const message of messages) {
    if (message.role !== 'tool' || message.isError) continue;
    const call = { id: message.callId, name: message.name, arguments: '' };
    // A run that was not told who is in control started from the root again.
    const target = targetOf(agent, call) ?? targetOf(root, call);
    if (target !== undefined) agent = agentNamed(root, target);
  }
  return agent.name;
}

/** What a run in a chat takes over from the runs before it. */
export interface ChatStart {
  /** The tools that have succeeded in the reply that it goes on with, which `mustCall` must not force again. */
  succeeded: string[];
}

export const inChat = (state: RunState, chat: ChatStart | undefined): RunState =>
  chat ? { ...state, isShown: true, plugins: { [mustCall.name]: { succeeded: chat.succeeded } } } : state;
