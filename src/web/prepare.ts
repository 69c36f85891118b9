import { agentInControl, isQuestion, rewind, type Claims } from '../agent/index.js';
import type { Message } from '../index.js';
import type { Plan } from './plan.js';
import type { ChatReply, Question } from './protocol.js';
import { messageOf, replyIdOf } from './question.js';
import { openingOf } from './replay.js';
import { standingOf, type Standing, type Visit } from './runner.js';
import { messagesIn } from './view.js';

type NewRun = Extract<Plan, { question: Question } | { goOn: ChatReply }>;

function succeededIn(messages: readonly Message[]): string[] {
  const reply = messages.slice(messages.findLastIndex(isQuestion) + 1);
  return reply.flatMap((message) => (message.role === 'tool' && !message.isError ? message.name : []));
}

/** Takes back what must go, and says how the run starts. */
export async function prepare(plan: NewRun, { agent, chat }: Visit, found: Standing, claims: Claims) {
  const takeBack = 'question' in plan ? plan.takeBack : undefined;
  const hasStayed = !!takeBack && (await rewind(chat, agent, takeBack, claims));
  // A new run closes the calls that wait.
  const standing = takeBack || found.pending.length > 0 ? await standingOf(chat, undefined, []) : found;
  const { messages, exchanges } = standing;
  const startWith = agentInControl(agent, messages);
  if ('question' in plan && !(hasStayed && takeBack === 'question')) {
    const { question } = plan;
    const before = [...messagesIn(exchanges), { role: 'user', ...question } as const];
    const opening = { replyId: replyIdOf(question), before, steps: [] };
    return { input: [messageOf(question)], startWith, chat: { succeeded: [] }, opening, onPage: [] };
  }
  const opening = openingOf(exchanges.at(-1)?.reply as ChatReply, standing);
  const onPage = 'goOn' in plan ? plan.onPage : [];
  return { input: [], startWith, chat: { succeeded: succeededIn(messages) }, opening, onPage };
}
