// A compaction counts messages as its run saw them. The store may hold more by now, so what it saw is named by key.
import { digestOf } from '../../core/ids.js';
import type { Coverage, Message } from '../../core/message.js';
import { checkpointIn, withoutCompaction } from '../compaction/view.js';
import { withoutWritesOf } from '../compaction/writes.js';
import type { StoredEntry } from './entries.js';
import { contentOf, isClosed, runOf } from './entry.js';

/** An entry that its run leaves open for so many others is taken to have lost its process. */
const MAX_OPEN_AGE = 250;

/** A stored entry, whose messages are parsed only if they are wanted. */
export class Part {
  #messages?: Message[];

  constructor(
    public entry: StoredEntry,
    private readonly conversationId: string,
  ) {}

  get messages(): Message[] {
    return (this.#messages ??= contentOf(this.entry, this.conversationId).messages);
  }

  set messages(messages: Message[]) {
    this.#messages = messages;
  }

  /** Its run may yet write it again. */
  get isOpen(): boolean {
    return this.entry.resumable || (!isClosed(this.entry) && this.messages.at(-1)?.role === 'tool');
  }
}

/** What a run starts from. */
export interface Loaded {
  /** In the order of the prompt. */
  parts: Part[];
  /** Before those, the entries that a summary stands for, and that are still watched for changes. */
  summarised: Part[];
  /** The key of the newest entry that is neither. */
  after?: string | undefined;
}

const markOf = ({ key }: StoredEntry): string => key.slice(-10);

export const runMarkOf = (runId: string): string => digestOf(runId).slice(0, 12);

export function coverageOf({ parts, summarised, after }: Loaded, runId: string): Coverage {
  const entries = [...summarised, ...parts].map(({ entry }) => markOf(entry)).join(' ');
  return { run: runMarkOf(runId), entries, ...(after && { after }) };
}

interface Carrier {
  part: Part;
  /** How many messages of earlier entries it keeps in the prompt. */
  reach: number;
  covers: Coverage;
}

/** The newest entry with a compaction that `holds`. */
export function carrierIn(
  parts: readonly Part[],
  maxMessages: number,
  holds: (covers: Coverage) => boolean = () => true,
): Carrier | undefined {
  for (const part of parts.toReversed()) {
    const checkpoint = part.entry.data.includes('"compaction":') && checkpointIn(part.messages, maxMessages);
    const covers = checkpoint && checkpoint.compaction.covers;
    if (covers && holds(covers)) return { part, covers, reach: checkpoint.compaction.kept - checkpoint.at };
  }
  return undefined;
}

export function uncompact(parts: readonly Part[]): void {
  for (const part of parts) part.messages = part.messages.map(withoutCompaction);
}

const startOf = (parts: readonly Part[], { after }: Coverage): number =>
  parts.findIndex(({ entry }) => entry.key === after) + 1;

/** Puts before the carrier what its run saw, in that run's order. All else follows it, and so is shown whole. */
export function around(parts: readonly Part[], { part: carrier, covers }: Carrier): { seen: Part[]; rest: Part[] } {
  const ranks = new Map(covers.entries.split(' ').map((mark, rank) => [mark, rank]));
  const start = startOf(parts, covers);
  const end = parts.indexOf(carrier);
  const ranked: [Part, number][] = [];
  const unseen: Part[] = [];
  for (const [index, part] of parts.entries()) {
    const isOwn = index < end && runOf(part.entry) === covers.run;
    const rank = index < start ? -1 : (ranks.get(markOf(part.entry)) ?? (isOwn ? ranks.size : undefined));
    if (part === carrier) continue;
    if (rank === undefined) unseen.push(part);
    else ranked.push([part, rank]);
  }
  uncompact(unseen);
  // An entry that has changed since is shown again, and so its writes as they stand now.
  const changed = unseen.filter((part) => parts.indexOf(part) < end).flatMap(({ messages }) => messages);
  if (changed.length > 0) carrier.messages = carrier.messages.map(withoutWritesOf(changed));
  return { seen: ranked.sort((a, b) => a[1] - b[1]).map(([part]) => part), rest: [carrier, ...unseen] };
}

/** Leaves out the entries that the carrier's summary stands for. */
export function inPrompt(parts: readonly Part[], carrier: Carrier): Loaded {
  const { seen, rest } = around(parts, carrier);
  const earliest = startOf(parts, carrier.covers);
  let start = seen.length;
  for (let missing = carrier.reach; missing > 0 && start > earliest;)
    missing -= (seen[--start] as Part).messages.length;
  const shown = new Set([...seen.slice(start), ...rest]);
  const from = Math.max(earliest, parts.length - MAX_OPEN_AGE);
  const firstWatched = parts.findIndex((part, index) => shown.has(part) || (index >= from && part.isOpen));
  return {
    parts: [...shown],
    summarised: parts.slice(firstWatched).filter((part) => !shown.has(part)),
    after: parts[firstWatched - 1]?.entry.key,
  };
}
