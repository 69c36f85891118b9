import { setTimeout as sleep } from 'node:timers/promises';
import { Claims, RENEW_MS, type Lease } from '../agent/index.js';
import { ToolwrightError } from '../core/errors.js';
import { planFor } from './plan.js';
import { prepare } from './prepare.js';
import type { ChatEvent, ChatHistory, Intent } from './protocol.js';
import { digestOfQuestion } from './question.js';
import { replayOf } from './replay.js';
import { shownIn, standingOf, type Feed, type Runner, type Standing, type Visit } from './runner.js';
import type { Turn } from './stored-chat.js';

/** How long a new message waits for a run that may only be winding down, as just after a stop. */
const PATIENCE_MS = 3 * RENEW_MS;
/** How long a reload waits for the run that it has itself cut off. */
const SETTLING_MS = 500;
const MAX_POLL_MS = 250;
const CONTINUING = 'continue';

interface Activity {
  turn: Turn | undefined;
  /** The purpose of the run that is under way. */
  busyWith: string | undefined;
  /** Its server has gone quiet, so its lock is about to expire. */
  isFading: boolean;
}

const purposeOf = (intent: Intent): string =>
  intent.type === 'continue' ? CONTINUING : digestOfQuestion(intent.question);

/** What the routes do to one chat, which has one run at a time. */
export class Chat {
  constructor(
    private readonly visit: Visit,
    private readonly runner: Runner,
  ) {}

  async history(chatId: string): Promise<ChatHistory> {
    const { turn, busyWith } = await this.until((_, waitedMs) => waitedMs >= SETTLING_MS);
    const running = busyWith !== undefined;
    const messages = shownIn(await this.standing(turn));
    if (running) messages.pop();
    return { chatId, messages, running };
  }

  /** The whole of the reply that is under way. It starts nothing. */
  async follow(): Promise<Feed | undefined> {
    const { turn, busyWith } = await this.activity();
    return busyWith === undefined ? undefined : ((await this.runner.follow(turn)) ?? this.afterwards());
  }

  /** Resolves once the run has ended. */
  async stop(): Promise<void> {
    const { turn, busyWith } = await this.activity();
    if (busyWith === undefined) return;
    await this.runner.stop(turn);
    await this.until((_, waitedMs) => waitedMs >= PATIENCE_MS);
  }

  async post(intent: Intent): Promise<Feed> {
    const purpose = purposeOf(intent);
    // Answers may be to other calls than the run's, so they wait their turn however long that takes.
    const belongs = (busyWith: string | undefined) => busyWith === purpose || purpose === CONTINUING;
    for (;;) {
      const { busyWith } = await this.until(
        (now, waitedMs) => belongs(now.busyWith) || (waitedMs >= PATIENCE_MS && !now.isFading),
      );
      if (busyWith !== undefined && belongs(busyWith)) return this.inTurn(intent, purpose);
      if (busyWith !== undefined)
        throw new ToolwrightError('chat_busy', 'A reply is under way. Wait for it, or stop it.');
      const feed = await this.attempt(intent, purpose, false);
      if (feed) return feed;
    }
  }

  private async *inTurn(intent: Intent, purpose: string): AsyncGenerator<readonly ChatEvent[], void> {
    for (let feed: Feed | undefined; ;) {
      const { turn, busyWith } = await this.activity();
      if (busyWith === undefined) feed = await this.attempt(intent, purpose, true);
      else if (busyWith === purpose && purpose !== CONTINUING) feed = await this.runner.follow(turn);
      if (feed) return yield* feed;
      await sleep(MAX_POLL_MS / 5, undefined, { signal: this.visit.signal });
    }
  }

  /** A run in another process, or one that is only just starting, is told from the store when it has ended. */
  private async *afterwards(): AsyncGenerator<readonly ChatEvent[], void> {
    for (;;) {
      await sleep(MAX_POLL_MS, undefined, { signal: this.visit.signal });
      const { turn, busyWith } = await this.activity();
      const feed = busyWith === undefined ? undefined : await this.runner.follow(turn);
      if (feed) return yield* feed;
      if (busyWith !== undefined) continue;
      const standing = await this.standing(turn);
      const last = standing.unstored ?? standing.exchanges.at(-1);
      if (!last) throw new ToolwrightError('not_found', 'The run has left no reply.');
      return yield* [replayOf(last.reply, standing)];
    }
  }

  /** Gives nothing if another request came first. */
  private async attempt(intent: Intent, purpose: string, isRepeat: boolean): Promise<Feed | undefined> {
    const lease = await this.visit.chat.lock.take(purpose);
    if (!lease) return undefined;
    try {
      if ((await this.runner.busyWith(lease.value)) === undefined)
        return await this.act(intent, purpose, lease, isRepeat);
    } catch (error) {
      await lease.release();
      throw error;
    }
    await lease.release();
    return undefined;
  }

  private async act(intent: Intent, purpose: string, lease: Lease<Turn>, isRepeat: boolean): Promise<Feed> {
    const { runner, visit } = this;
    const turn = lease.value;
    const standing = await this.standing(turn);
    const plan = planFor(intent, { agent: visit.agent, standing, turn, isRepeat });
    if ('replay' in plan) {
      await lease.release();
      return [plan.replay];
    }
    if ('decisions' in plan) {
      lease.value = { durable: turn?.durable };
      return await runner.run({ ...plan, purpose, onPage: plan.opening.steps }, lease);
    }
    await runner.abandon(turn);
    const claims = new Claims(visit.chat);
    const start = await prepare(plan, visit, standing, claims);
    const replaced = 'takeBack' in plan ? { claims, turn } : undefined;
    const question = 'question' in plan ? plan.question : undefined;
    lease.value = question ? { question: { ...question, files: [] }, hasFiles: question.files.length > 0 } : {};
    return await runner.run({ ...start, purpose, replaced }, lease);
  }

  private async standing(turn: Turn | undefined): Promise<Standing> {
    return await standingOf(this.visit.chat, turn, await this.runner.pending(turn));
  }

  private async activity(): Promise<Activity> {
    const { value: turn, holder } = await this.visit.chat.lock.read();
    const isFading = !!holder && Date.now() - holder.renewedAt > 2 * RENEW_MS;
    return { turn, busyWith: holder?.purpose ?? (await this.runner.busyWith(turn)), isFading };
  }

  /** Waits until no run is under way, or until the caller has had enough. */
  private async until(isEnough: (activity: Activity, waitedMs: number) => boolean): Promise<Activity> {
    const since = Date.now();
    for (let delay = 10; ; delay = Math.min(delay * 2, MAX_POLL_MS)) {
      const activity = await this.activity();
      if (activity.busyWith === undefined || isEnough(activity, Date.now() - since)) return activity;
      await sleep(delay, undefined, { signal: this.visit.signal });
    }
  }
}
