import type { DurableStepEvent, Entry } from '../protocol.js';

/** Turns one execution's entries into events, each told once although it may be seen live, and again when stored. */
export class Narrator {
  private readonly textTold = new Map<string | undefined, string>();
  private readonly progressTold = new Map<string | undefined, number>();
  private readonly finished = new Set<string | undefined>();

  tell({ event, hops, step, index = 0 }: Entry, { live }: { live: boolean }): Entry['event'][] {
    if (event.type === 'paused') return [event];
    const nest = (inner: DurableStepEvent) =>
      hops.reduceRight<DurableStepEvent>((nested, hop) => ({ type: 'nested', ...hop, event: nested }), inner);
    if (event.type === 'text') return this.newText(step, event.text, live).map(nest);
    if (event.type === 'tool_progress') {
      if (index <= (this.progressTold.get(step) ?? 0)) return [];
      this.progressTold.set(step, index);
    }
    return [nest(event)];
  }

  private newText(step: string | undefined, text: string, live: boolean): DurableStepEvent[] {
    const told = this.textTold.get(step) ?? '';
    if (this.finished.has(step) || (live && told.startsWith(text))) return [];
    if (live) this.textTold.set(step, text);
    else this.finished.add(step);
    const goesOn = text.startsWith(told);
    const rest = goesOn ? text.slice(told.length) : text;
    return [
      ...(goesOn ? [] : [{ type: 'retry', reason: 'The reply was interrupted.' } as const]),
      ...(rest ? [{ type: 'text', text: rest } as const] : []),
    ];
  }
}
