import { removeSecrets, removeSecretsSoFar } from '../../core/secrets.js';
import { clip } from '../../core/text.js';
import { redact, type StepEvent } from '../../index.js';
import { isDelta, type DurableStepEvent, type Entry, type Note } from '../notes.js';
import { withoutSecrets } from '../transfer.js';

const PROGRESS_KEPT = 20;
const MAX_PROGRESS_LENGTH = 1000;
/** Each heartbeat holds all that has happened so far, so beyond this the rest comes with the step's result. */
const MAX_LIVE_LENGTH = 32_000;

function storable(event: StepEvent): DurableStepEvent {
  if (event.type === 'tool_progress') return { ...event, message: clip(redact(event.message), MAX_PROGRESS_LENGTH) };
  if (event.type !== 'tool_result') return event;
  const { type, callId, name, agentName, ok, text } = event;
  return { type, callId, name, agentName, ok, text };
}

/** What two deltas have in common when one carries on from the other. */
const threadOf = ({ event, hops }: Note): string => JSON.stringify([{ ...event, text: '' }, hops]);

/** The events of one attempt at a step, with the deltas of one part of a reply joined. */
export class Notebook {
  private readonly notes: Note[] = [];
  private readonly progress: Note[] = [];
  private count = 0;

  constructor(private readonly attempt: number) {}

  add(given: StepEvent, hops?: Entry['hops']): void {
    if (given.type === 'nested') {
      this.add(given.event, [...(hops ?? []), { callId: given.callId, agentName: given.agentName }]);
      return;
    }
    const event = storable(given);
    const note = { event, hops, attempt: this.attempt, index: this.count };
    const last = this.notes.at(-1);
    if (isDelta(event)) {
      if (!event.text) return;
      if (last && isDelta(last.event) && threadOf(last) === threadOf(note)) {
        last.event = { ...event, text: last.event.text + event.text };
        return;
      }
    }
    this.count += 1;
    this.notes.push(note);
    if (event.type === 'tool_progress' && this.progress.push(note) > PROGRESS_KEPT) {
      this.notes.splice(this.notes.lastIndexOf(this.progress.shift() as Note), 1);
    }
  }

  /** For the history. */
  all(): Note[] | undefined {
    return this.notes.length > 0 ? withoutSecrets(this.notes) : undefined;
  }

  /** For a heartbeat: always the start of what `all` will give. */
  soFar(): Note[] {
    const shown: Note[] = [];
    let room = MAX_LIVE_LENGTH;
    for (const note of this.notes) {
      const { event } = note;
      const size = JSON.stringify(note).length;
      if (isDelta(event)) {
        const clean = size > room || note === this.notes.at(-1) ? removeSecretsSoFar : removeSecrets;
        shown.push({ ...note, event: { ...event, text: clean(clip(event.text, room, '')) } });
      } else if (size <= room) {
        shown.push(withoutSecrets(note));
      }
      if ((room -= size) <= 0) break;
    }
    return shown;
  }
}
