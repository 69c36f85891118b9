// What a post comes to, given what is stored. The page's own copy of the history counts for nothing.
import { faultInDecision } from '../core/decision.js';
import { ToolwrightError, type AgentView, type Decision, type PendingCall } from '../index.js';
import { givesText } from './gives-text.js';
import type { Opening } from './narrator.js';
import {
  badRequest,
  type Answer,
  type ChatCall,
  type ChatEvent,
  type ChatReply,
  type ChatStep,
  type Intent,
  type Question,
} from './protocol.js';
import { digestOfQuestion } from './question.js';
import { openingOf, replayOf } from './replay.js';
import type { Standing } from './runner.js';
import type { Turn } from './stored-chat.js';
import { shownIdOf } from './view.js';

export type Plan =
  /** It has been done, so the page is only told what came of it. */
  | { replay: ChatEvent[] }
  | { decisions: Record<string, Decision>; opening: Opening }
  /** `takeBack` is what must first be removed of the last exchange. */
  | { question: Question; takeBack?: 'question' | 'edit' }
  | { goOn: ChatReply; onPage: ChatStep[] };

interface Situation {
  agent: AgentView;
  standing: Standing;
  turn: Turn | undefined;
  /** The post came while a run for the same thing was under way. */
  isRepeat: boolean;
}

/** An approval counts only under the id of the waiting call, which fits no other arguments. */
function fits({ waitingId, callId }: Answer, call: PendingCall): boolean {
  return waitingId === undefined ? call.kind === 'external' && callId === shownIdOf(call) : waitingId === call.id;
}

function decisionsOn(
  pending: readonly PendingCall[],
  answers: readonly Answer[],
  agent: AgentView,
): Record<string, Decision> {
  const decisions: Record<string, Decision> = {};
  for (const call of pending) {
    const answer = answers.findLast((it) => fits(it, call));
    const fault = answer && faultInDecision(answer.decision, call.kind);
    if (fault) throw badRequest(`The answer to ${call.name} does not fit what it waits for.`);
    const isText = answer?.text !== undefined && givesText(agent, call.name);
    if (answer) decisions[call.id] = isText ? { result: answer.text } : answer.decision;
  }
  return decisions;
}

/** A page whose answers were used before, as by a first click, still has the reply as it stood when they were asked for. */
function asItWaited({ steps }: ChatReply, answers: readonly Answer[]): ChatStep[] | undefined {
  const answered = new Set(answers.map(({ callId, waitingId }) => callId ?? waitingId));
  const isAnswered = ({ callId, waitedAs = callId }: ChatCall) => answered.has(callId) || answered.has(waitedAs);
  const last = steps.findLastIndex(({ calls }) => calls.some(isAnswered));
  if (last < 0) return undefined;
  const step = steps[last] as ChatStep;
  const given = new Set(answers.flatMap(({ callId, waitingId }) => (waitingId === undefined ? [callId] : [])));
  const calls = step.calls.map((call) => (given.has(call.callId) ? call : { ...call, outcome: undefined }));
  return [...steps.slice(0, last), { ...step, calls }];
}

function toContinue(answers: readonly Answer[], { agent, standing, turn, isRepeat }: Situation): Plan {
  const { pending, exchanges, unstored } = standing;
  const reply = exchanges.at(-1)?.reply;
  const decisions = decisionsOn(pending, answers, agent);
  if (reply && Object.keys(decisions).length > 0) {
    return { decisions, opening: openingOf(reply, standing) };
  }
  if (unstored?.question && answers.length === 0) {
    if (isRepeat) return { replay: replayOf(unstored.reply, standing) };
    if (turn?.hasFiles) throw badRequest('The files of the last message were not stored. Send it again.');
    return { question: unstored.question };
  }
  if (!reply) throw badRequest('This chat has nothing to go on with. Send a message.');
  const onPage = answers.length > 0 ? asItWaited(reply, answers) : reply.status !== 'completed' && reply.steps;
  // An empty stream would have a page that sends by itself send again.
  if (!onPage) throw new ToolwrightError('nothing_waits', 'Nothing waits for this any more. Reload the chat.');
  const hasStopped = reply.status === 'interrupted' || reply.status === 'failed';
  return hasStopped && !isRepeat ? { goOn: reply, onPage } : { replay: replayOf(reply, standing, onPage) };
}

export function planFor(intent: Intent, situation: Situation): Plan {
  if (intent.type === 'continue') return toContinue(intent.answers, situation);
  const { standing, isRepeat } = situation;
  const { question } = intent;
  const { exchanges, unstored } = standing;
  const asked = exchanges.findLast((exchange) => exchange.question?.id === question.id);
  if (!asked?.question) {
    const hasJustFailed = isRepeat && unstored?.question?.id === question.id && unstored.reply.status === 'failed';
    return hasJustFailed ? { replay: replayOf(unstored.reply, standing) } : { question };
  }

  const { reply } = asked;
  const isLast = asked === exchanges.at(-1);
  const isSame = digestOfQuestion(asked.question) === digestOfQuestion(question);
  if (isSame && (intent.type === 'message' || isRepeat)) {
    const goesOn = isLast && (reply.status === 'interrupted' || (reply.status === 'failed' && !isRepeat));
    return goesOn ? { goOn: reply, onPage: [] } : { replay: replayOf(reply, standing) };
  }
  if (!isLast) throw new ToolwrightError('not_last_question', 'Only the last message can be edited or answered again.');
  return intent.type === 'regenerate'
    ? { question: asked.question, takeBack: 'question' }
    : { question, takeBack: 'edit' };
}
