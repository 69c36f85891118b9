import type { Lease } from '../agent/index.js';
import { newId } from '../core/ids.js';
import { ToolwrightError, type PendingCall } from '../index.js';
import type { DurableRun } from '../temporal/client/durable-run.js';
import type { DurableRuns } from '../temporal/client/durable-runs.js';
import type { NotedResult } from '../temporal/notes.js';
import { codeOf } from './errors.js';
import { Narrator, started, type End } from './narrator.js';
import { badRequest, type ChatEvent, type ChatMessage, type ChatStep } from './protocol.js';
import { Reception } from './reception.js';
import { endAfter, messagesBefore, standingOf, stepsOf, turnAfter } from './runner.js';
import type { Feed, Runner, Visit, Work } from './runner.js';
import type { Turn } from './stored-chat.js';

const storedFormOf = ({ ok, text, shownAs, attachments, uncut }: NotedResult) => ({
  content: text,
  isError: !ok,
  shownAs,
  attachments,
  uncut,
});

/** Runs on Temporal. The chat's lock is held only until the model first replies, or to decide, and says which run that is. */
export class DurableRunner implements Runner {
  constructor(
    private readonly visit: Visit,
    private readonly runs: DurableRuns,
  ) {}

  async busyWith(turn: Turn | undefined): Promise<string | undefined> {
    return (await this.phaseOf(turn))?.is === 'working' ? turn?.durable?.purpose : undefined;
  }

  async pending(turn: Turn | undefined): Promise<PendingCall[]> {
    const phase = await this.phaseOf(turn);
    return phase?.is === 'waiting' ? phase.pending : [];
  }

  abandon(turn: Turn | undefined): Promise<void> {
    return this.stop(turn);
  }

  async run(work: Work, lease: Lease<Turn>): Promise<Feed> {
    const { agent, chat, caller } = this.visit;
    const { before, ...opening } = work.opening;
    const { purpose } = work;
    const earlier = 'input' in work ? undefined : this.runOf(lease.value);
    const durable = { runId: earlier?.id ?? newId('run'), purpose, opening, from: await earlier?.mark() };
    // First, so that no run is ever under way that the chat does not know of.
    await lease.save({ ...lease.value, durable });
    if (lease.signal.aborted) throw new ToolwrightError('chat_busy', 'Another request has taken over this chat.');
    if ('input' in work) {
      const { context, model, budget, onUsage } = caller;
      const given = { context, model, budget, onUsage, startWith: work.startWith, chat: work.chat };
      await this.runs.start(agent, work.input, { ...given, id: durable.runId, conversation: chat.id, stream: true });
      return this.feed(durable, before, work.onPage, this.receive(durable.runId, work, lease));
    }
    await earlier?.decide(work.decisions).catch((error: unknown) => {
      if (codeOf(error) === 'invalid_decision') throw badRequest('An answer is too large, or cannot be stored.');
      if (codeOf(error) !== 'not_pending') throw error;
    });
    await lease.release();
    return this.feed(durable, before, work.onPage);
  }

  async follow(turn: Turn | undefined): Promise<Feed | undefined> {
    if (!turn?.durable || (await this.busyWith(turn)) === undefined) return undefined;
    const before = messagesBefore(await standingOf(this.visit.chat, turn, []), turn.durable.opening.replyId);
    return this.feed(turn.durable, before, []);
  }

  async stop(turn: Turn | undefined): Promise<void> {
    const phase = await this.phaseOf(turn);
    if (!phase || phase.is === 'over') return;
    const run = this.runOf(turn);
    await run?.cancel();
    // Its last record is in the conversation once it has ended.
    await run?.result().catch(() => undefined);
  }

  /** Never rejects. It goes on without the connection, which must not decide what becomes of a question. */
  private async receive(runId: string, work: Work, lease: Lease<Turn>): Promise<void> {
    const run = this.runs.get(runId);
    const reception = new Reception(this.visit.chat, work, lease);
    try {
      for await (const event of run.eventsUntilRest(undefined, lease.signal)) {
        reception.note(event);
        if (reception.isAnswered) break;
      }
      if (!reception.isAnswered) {
        await run.result().catch((error: unknown) => {
          lease.value = turnAfter(lease.value, endAfter(error));
          return reception.settle(error);
        });
      }
    } catch (error) {
      this.visit.report(error);
    }
    await lease.release();
  }

  private runOf(turn: Turn | undefined): DurableRun<unknown> | undefined {
    return turn?.durable && this.runs.get(turn.durable.runId);
  }

  private phaseOf(turn: Turn | undefined) {
    return this.runOf(turn)?.phase();
  }

  private async *feed(
    durable: NonNullable<Turn['durable']>,
    before: ChatMessage[],
    onPage: ChatStep[],
    received?: Promise<void>,
  ): AsyncGenerator<ChatEvent[]> {
    const { chat, signal, report } = this.visit;
    const { runId, from } = durable;
    const opening = { ...durable.opening, before };
    const run = this.runs.get(runId);
    const narrator = new Narrator(opening, storedFormOf);
    yield started(opening, onPage);
    for await (const event of run.eventsUntilRest(from, signal)) yield narrator.tell(event);

    await received;
    const pending = await this.pending({ durable });
    let end: End = { type: 'end', status: pending.length > 0 ? 'waiting' : 'completed' };
    if (pending.length === 0 && (await run.phase()).is === 'over') {
      await run.result().catch((error: unknown) => {
        end = endAfter(error);
        if (end.status === 'failed') report(error);
      });
    }
    if ((end as End).status === 'failed') await this.noteFailure(runId, end);
    yield narrator.end(stepsOf(await standingOf(chat, undefined, pending), opening), end);
  }

  private async noteFailure(runId: string, end: End): Promise<void> {
    const lease = await this.visit.chat.lock.take('');
    if (lease?.value?.durable?.runId === runId) lease.value = turnAfter(lease.value, end);
    await lease?.release();
  }
}
