import { isDelta, type DurableStepEvent, type Entry } from '../notes.js';

/** How far the events of one activity have been told. */
interface Told {
  attempt: number;
  index: number;
  /** Of the text at that index. */
  length: number;
  /** The agent whose unfinished reply has been shown in part. */
  showing?: Entry['hops'];
}

const nest = (event: DurableStepEvent, hops: Entry['hops']): DurableStepEvent =>
  hops.reduceRight<DurableStepEvent>((inner, hop) => ({ type: 'nested', ...hop, event: inner }), event);

/** Turns one execution's entries into events, each told once although it may be seen live, and again when stored. */
export class Narrator {
  private readonly told = new Map<string, Told>();

  tell({ event, hops, step, attempt = 0, index = 0 }: Entry): Entry['event'][] {
    if (event.type === 'paused') return [event];
    if (step === undefined) return [nest(event, hops)];
    const before = this.told.get(step);
    if (before && (attempt < before.attempt || (attempt === before.attempt && index < before.index))) return [];

    const startsOver = !!before && attempt > before.attempt;
    const toldLength = !startsOver && before?.index === index ? before.length : undefined;
    const length = Math.max(isDelta(event) ? event.text.length : 0, toldLength ?? 0);
    this.told.set(step, { attempt, index, length, showing: isDelta(event) ? hops : undefined });

    const events: DurableStepEvent[] = [];
    if (startsOver && before.showing) {
      events.push(nest({ type: 'retry', reason: 'The reply was interrupted.' }, before.showing));
    }
    if (isDelta(event)) {
      const text = event.text.slice(toldLength);
      if (text) events.push(nest({ ...event, text }, hops));
    } else if (toldLength === undefined && !(startsOver && event.type === 'step_start')) {
      events.push(nest(event, hops));
    }
    return events;
  }
}
