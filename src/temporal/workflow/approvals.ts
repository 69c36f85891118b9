import { ApplicationFailure } from '@temporalio/workflow';
import type { Decisions, Pause } from '../../agent/loop/loop.js';
import { faultInDecision, type PendingCall } from '../../core/decision.js';
import type { Ledger } from '../protocol.js';

type Question = Ledger['questions'][number];

/** The questions put to a person. Each takes one answer, which is kept until its call has used it. */
export class Approvals {
  /** An answer has come since this was last cleared. */
  answered = false;
  private readonly latest: Map<string, Question>;
  private open = new Map<string, { question: Question; call: PendingCall }>();

  constructor(private readonly questions: Question[]) {
    this.latest = new Map(questions.map((question) => [question.callId, question]));
  }

  get pending(): PendingCall[] {
    return [...this.open.values()].map(({ call }) => call);
  }

  /** Takes the calls that the run now waits on, and gives those that nobody has been asked about. */
  ask(calls: readonly PendingCall[]): PendingCall[] {
    const added: PendingCall[] = [];
    this.open = new Map();
    for (const pending of calls) {
      const known = this.latest.get(pending.id);
      const question = known && !known.closed ? known : this.add(pending);
      const call = { ...pending, id: question.id };
      if (question !== known) added.push(call);
      if (question.decision === undefined) this.open.set(question.id, { question, call });
    }
    return added;
  }

  check(decisions: Decisions): void {
    for (const [id, decision] of Object.entries(decisions)) {
      const kind = this.open.get(id)?.call.kind;
      const fault = kind && faultInDecision(decision, kind);
      if (fault) throw ApplicationFailure.nonRetryable(`The decision on "${id}" ${fault}.`, 'invalid_decision');
    }
    const stale = Object.keys(decisions).find((id) => !this.open.has(id));
    if (stale === undefined) return;
    const why = this.questions.some(({ id }) => id === stale) ? 'has been decided already' : 'is not pending';
    const message = `The call "${stale}" ${why}. Pending: ${[...this.open.keys()].join(', ') || 'none'}.`;
    throw ApplicationFailure.nonRetryable(message, 'not_pending');
  }

  decide(decisions: Decisions): void {
    this.check(decisions);
    for (const [id, decision] of Object.entries(decisions)) {
      Object.assign(this.open.get(id)?.question ?? {}, { decision });
      this.open.delete(id);
    }
    this.answered = true;
  }

  /** @param prefix What the calls' ids start with when they are shown. */
  decisionsOn(prefix: string, calls: readonly PendingCall[]): Decisions {
    const answers = calls.map(({ id }) => [id, this.latest.get(prefix + id)] as const);
    const unused = answers.filter(([, question]) => question?.decision !== undefined && !question.closed);
    return Object.fromEntries(unused.map(([id, question]) => [id, question?.decision]));
  }

  /** A call was given these answers, and has ended or paused again. Those on nested calls may not have had their turn. */
  spend(prefix: string, ids: string[], pause: Pause | undefined): void {
    const waiting = pause?.under === undefined ? [] : pause.pending;
    const isHeldUp = waiting.some(({ id, problem }) => !ids.includes(id) || problem !== undefined);
    for (const id of ids) {
      if (isHeldUp && waiting.some((call) => call.id === id && call.problem === undefined)) continue;
      Object.assign(this.latest.get(prefix + id) ?? {}, { closed: true, decision: undefined });
    }
  }

  /** Format 1 gave a call the same id whatever its arguments, so one that is asked about again is numbered. */
  private add({ id: callId, problem }: PendingCall): Question {
    const known = this.latest.get(callId);
    const isOther = known && problem === undefined;
    const question = { callId, id: isOther ? `${callId}#${this.questions.length}` : (known?.id ?? callId) };
    this.questions.push(question);
    this.latest.set(callId, question);
    return question;
  }
}
