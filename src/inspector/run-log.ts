import type { Prompt } from './cache/prompt.js';
import { CacheWatch } from './cache/watch.js';
import type { Fault, Publish, Span, Update } from './protocol.js';

const MOST_RUNS = 100;

/** The spans of the latest runs. */
export class RunLog {
  readonly cache = new CacheWatch();
  readonly #runs = new Map<string, Map<string, Span>>();

  constructor(private readonly publish: Publish) {}

  *snapshot(): Iterable<Update> {
    for (const spans of this.#runs.values()) for (const span of spans.values()) yield { type: 'span', span };
  }

  /** @param prompt Of a request that was answered. Only its difference from the last stays with the span. */
  add(span: Span, prompt?: Prompt): void {
    if (prompt) span = { ...span, cacheBreak: this.cache.compare(prompt) };
    const spans = this.#runs.get(span.runId) ?? new Map<string, Span>();
    this.#runs.set(span.runId, spans.set(span.id, span));
    this.publish({ type: 'span', span });
    const [oldest = ''] = this.#runs.keys();
    if (this.#runs.size > MOST_RUNS && this.#runs.delete(oldest)) this.publish({ type: 'forget', runId: oldest });
  }

  /** Ends every open span, when the process that ran them has gone. */
  abandon(error: Fault): void {
    for (const span of [...this.#runs.values()].flatMap((spans) => [...spans.values()])) {
      if (span.outcome === 'running') this.add({ ...span, outcome: 'error', error, duration: Date.now() - span.start });
    }
  }
}
