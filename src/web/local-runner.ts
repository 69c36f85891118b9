import { masksInChat, shownAs, toStored, type Lease } from '../agent/index.js';
import type { CallResult } from '../agent/loop/loop.js';
import { onAbort } from '../core/abort.js';
import {
  ToolError,
  ToolwrightError,
  type PendingCall,
  type RunEvent,
  type RunOptions,
  type ToolResult,
} from '../index.js';
import { LiveReply } from './live-reply.js';
import { Narrator, innermost, type End } from './narrator.js';
import type { ChatStep } from './protocol.js';
import { Reception } from './reception.js';
import { endAfter, standingOf, stepsOf, turnAfter } from './runner.js';
import type { Feed, Runner, Visit, Work } from './runner.js';
import type { Turn } from './stored-chat.js';

/** Runs in this process, and holds the chat's lock for as long as the run lasts. */
export class LocalRunner implements Runner {
  /** @param live The handler's runs, by their conversations' ids. */
  constructor(
    private readonly visit: Visit,
    private readonly live: Map<string, LiveReply>,
    private readonly keepsRunning: boolean,
  ) {}

  busyWith(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async pending(): Promise<PendingCall[]> {
    return (await this.visit.chat.paused())?.pending ?? [];
  }

  /** A run closes the pauses before it by itself, and opens them again if nothing comes of it. */
  abandon(): Promise<void> {
    return Promise.resolve();
  }

  async run(work: Work, lease: Lease<Turn>): Promise<Feed> {
    const { chat, signal } = this.visit;
    const reply = new LiveReply(work.opening, this.keepsRunning);
    const events = await this.eventsOf(work, reply.stopper.signal);
    await lease.save(lease.value);
    if (lease.signal.aborted) reply.stopper.abort();
    onAbort(lease.signal, () => reply.stopper.abort());
    const feed = reply.feed(signal, work.onPage);
    this.live.set(chat.id, reply);
    void this.drive(events, work, reply, lease);
    return feed;
  }

  async follow(): Promise<Feed | undefined> {
    const reply = this.live.get(this.visit.chat.id);
    if (!reply?.stopper.signal.aborted) return reply?.feed(this.visit.signal, []);
    await reply.ended;
    return undefined;
  }

  async stop(): Promise<void> {
    const { id, lock } = this.visit.chat;
    const reply = this.live.get(id);
    reply?.stopper.abort();
    const holder = reply ? undefined : (await lock.read()).holder;
    await (holder ? lock.askToStop(holder) : reply?.ended);
  }

  private async eventsOf(work: Work, signal: AbortSignal): Promise<AsyncIterable<RunEvent<unknown>>> {
    const { agent, chat, caller, request } = this.visit;
    const { context, model, budget, onUsage } = caller;
    const options: RunOptions = { context, model, budget, onUsage, request, signal, conversation: chat, parent: null };
    if ('input' in work) return agent.stream(work.input, { ...options, startWith: work.startWith, chat: work.chat });
    const paused = await chat.paused();
    if (!paused) throw new ToolwrightError('chat_busy', 'These calls have just been decided elsewhere.');
    return agent.resumeStream(paused.state, work.decisions, options);
  }

  /** Never rejects. The page is told of the end only once the chat can take its next request. */
  private async drive(events: AsyncIterable<RunEvent<unknown>>, work: Work, reply: LiveReply, lease: Lease<Turn>) {
    const { agent, chat, report } = this.visit;
    const narrator = new Narrator(work.opening, (result: ToolResult) => ({
      ...(toStored({ result }).result as CallResult),
      shownAs: shownAs(result, masksInChat(agent)),
    }));
    let end: End = { type: 'end', status: 'completed' };
    let failure: unknown;
    const reception = new Reception(chat, work, lease);
    try {
      for await (const event of events) {
        if (event.type === 'done') {
          if (event.result.status === 'paused') end = { type: 'end', status: 'waiting' };
          continue;
        }
        reception.note(event);
        const inner = innermost(event);
        if (inner.type === 'tool_result' && !inner.ok && !(inner.error instanceof ToolError)) report(inner.error);
        reply.add(narrator.tell(event));
      }
    } catch (error) {
      end = endAfter((failure = error));
      if (end.status === 'failed') report(error);
    }

    lease.value = turnAfter(lease.value, end);
    let steps: ChatStep[] = [];
    try {
      steps = stepsOf(await standingOf(chat, lease.value, await this.pending()), work.opening);
      await reception.settle(failure);
    } catch (error) {
      report(error);
      end = endAfter(error);
    }
    await lease.release();
    if (this.live.get(chat.id) === reply) this.live.delete(chat.id);
    reply.add(narrator.end(steps, end));
  }
}
