import type { RunState } from '../../agent/loop/loop.js';
import type { Message } from '../../core/message.js';
import type { Abridged } from '../protocol.js';
import { read } from '../transfer.js';
import type { Attempt } from './attempt.js';

const MAX_CACHED_LENGTH = 64_000_000;

interface Transcript {
  messages: Message[];
  /** Of their JSON text. */
  length: number;
}

/**
 * The messages of the runs that this worker has served lately. A run's messages are only ever added to, so what is
 * here is never out of date, and only the rest has to be asked of the workflow.
 */
export class Transcripts {
  /** The least recently used comes first. */
  private readonly cached = new Map<string, Transcript>();
  private length = 0;

  async restore({ omitted, ...state }: Abridged, attempt: Attempt): Promise<RunState> {
    const known = this.take(state, attempt) ?? { messages: [], length: 0 };
    const from = known.messages.length;
    const topic = { of: 'messages', id: attempt.id, from, to: omitted } as const;
    const missed = from < omitted ? await read(attempt.workflow, topic) : [];
    const added = [...missed, ...state.messages.slice(Math.max(from - omitted, 0))];
    const messages = [...known.messages, ...added];
    this.take(state, attempt);
    this.keep(keyOf(state, attempt), { messages, length: known.length + JSON.stringify(added).length });
    return { ...state, messages: messages.slice(0, omitted + state.messages.length) };
  }

  take(state: RunState, attempt: Attempt): Transcript | undefined {
    return this.remove(keyOf(state, attempt));
  }

  private keep(key: string, transcript: Transcript): void {
    this.cached.set(key, transcript);
    this.length += transcript.length;
    for (const oldest of this.cached.keys()) {
      if (this.length <= MAX_CACHED_LENGTH) break;
      this.remove(oldest);
    }
  }

  private remove(key: string): Transcript | undefined {
    const transcript = this.cached.get(key);
    this.cached.delete(key);
    this.length -= transcript?.length ?? 0;
    return transcript;
  }
}

/** With the execution, since a workflow that is reset goes another way under the same `runId`. */
const keyOf = ({ runId }: RunState, { executionId }: Attempt): string => `${executionId}/${runId}`;
