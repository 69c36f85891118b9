import type { RunState } from '../../agent/loop/loop.js';
import { addUsage, chargedFor, type Usage } from '../../core/usage.js';
import type { Note } from '../notes.js';
import type { Hop, Plan, PlannedTool, Step } from '../protocol.js';
import type { Session } from './session.js';

/** The call in which an agent runs. */
export interface Entrance {
  outer: Frame;
  hop: Omit<Hop, 'since'>;
  /** What the ids of the agent's pending calls start with in the outer agent's state. */
  under: string;
}

/** One agent's place in the run, among those that it runs inside. */
export class Frame {
  /** What the ids of its pending calls start with when they are shown. */
  readonly prefix: string;
  readonly outer: Frame | undefined;
  private readonly base: Omit<Step, 'spent' | 'costs'>;
  private readonly runId: string;
  /** Counted as they are spent, since its state hears of an inner agent's only when the turn's calls are all back. */
  private usage: Usage;

  constructor(
    private readonly session: Session,
    { runId, usage }: RunState,
    entrance?: Entrance,
  ) {
    const since = (session.ledger.clocks[runId] ??= Date.now());
    this.runId = runId;
    this.usage = usage;
    this.outer = entrance?.outer;
    this.prefix = entrance ? `${entrance.outer.prefix}${entrance.under}/` : '';
    this.base = entrance
      ? { ...entrance.outer.base, hops: [...entrance.outer.base.hops, { ...entrance.hop, since }] }
      : { settings: session.settings, since, hops: [] };
  }

  /** What each of its activities is told. */
  get step(): Step {
    const { spent = [], costs = [] } = this.outer?.step ?? {};
    const { tokens, cost } = chargedFor(this.usage);
    return { ...this.base, spent: [...spent, tokens], costs: [...costs, Number.isNaN(cost) ? null : cost] };
  }

  get plan(): Plan | undefined {
    return this.session.ledger.plans[this.runId];
  }

  toolOf(name: string): PlannedTool | undefined {
    return this.plan?.tools.find((tool) => tool.name === name);
  }

  charge(usage: Usage | undefined): void {
    if (usage) this.usage = addUsage(this.usage, usage);
    this.outer?.charge(usage);
  }

  /** @param step The id of the activity that noted them, if one did. */
  log(notes: Note[], step?: string): void {
    const hops = this.base.hops.map(({ callId, agentName }) => ({ callId, agentName }));
    for (const note of notes) this.session.entries.push({ ...note, hops: [...hops, ...(note.hops ?? [])], step });
  }
}
