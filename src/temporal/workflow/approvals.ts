import { ApplicationFailure } from '@temporalio/workflow';
import type { Decisions } from '../../agent/loop/loop.js';
import { faultInDecision, type Decision, type PendingCall } from '../../core/decision.js';
import type { Ledger } from '../protocol.js';

type Question = Ledger['questions'][number];

/** The questions put to a person. Each has an id of its own and takes one answer, so no answer can count twice. */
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
      const question = known && !known.closed ? known : this.add(pending.id);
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

  decisionOn(callId: string): Decision | undefined {
    const question = this.latest.get(callId);
    return question?.closed ? undefined : question?.decision;
  }

  /** The answer has been used. Should the call need approval again, that is a new question. */
  close(callId: string): void {
    Object.assign(this.latest.get(callId) ?? {}, { closed: true });
  }

  private add(callId: string): Question {
    const question = { callId, id: this.latest.has(callId) ? `${callId}#${this.questions.length}` : callId };
    this.questions.push(question);
    this.latest.set(callId, question);
    return question;
  }
}
