import { newSpanId } from '../core/ids.js';
import type { Prompt } from './cache/prompt.js';
import { CacheWatch } from './cache/watch.js';
import type { Fault, Publish, Span, Update } from './protocol.js';

const MOST_RUNS = 100;

/** The spans of the latest runs. */
export class RunLog {
  readonly cache = new CacheWatch();
  readonly #runs = new Map<string, { spans: Map<string, Span>; pausedByKey: Map<string, Span> }>();

  constructor(private readonly publish: Publish) {}

  *snapshot(): Iterable<Update> {
    for (const { spans } of this.#runs.values()) for (const span of spans.values()) yield { type: 'span', span };
  }

  /** @param prompt Of a request that was answered. Only its difference from the last stays with the span. */
  add(span: Span, prompt?: Prompt): void {
    if (prompt) span = { ...span, cacheBreak: this.cache.compare(prompt) };
    const run = this.#runs.get(span.runId) ?? { spans: new Map<string, Span>(), pausedByKey: new Map<string, Span>() };
    this.#runs.set(span.runId, run);
    const put = (it: Span) => {
      run.spans.set(it.id, it);
      this.publish({ type: 'span', span: it });
    };
    const paused = run.pausedByKey.get(span.key);
    if (paused && paused.id !== span.id) put({ ...paused, resumed: true });
    if (span.outcome === 'paused') run.pausedByKey.set(span.key, span);
    else run.pausedByKey.delete(span.key);
    put(span);
    const [oldest = ''] = this.#runs.keys();
    if (this.#runs.size > MOST_RUNS && this.#runs.delete(oldest)) this.publish({ type: 'forget', runId: oldest });
  }

  /** Ends what still waits in a run that will not go on. */
  dropPauses(runId: string): void {
    const { spans, pausedByKey } = this.#runs.get(runId) ?? {};
    const parents = new Set([...(spans?.values() ?? [])].map(({ parentId }) => parentId));
    for (const span of [...(pausedByKey?.values() ?? [])]) {
      this.add({ ...span, outcome: parents.has(span.id) ? 'stopped' : 'skipped' });
    }
  }

  /** Ends every open span, when the process that ran them has gone. */
  abandon(error: Fault, outcome: 'error' | 'stopped' = 'error'): void {
    for (const run of [...this.#runs.values()]) {
      const spans = [...run.spans.values()];
      for (const span of spans.filter((it) => it.outcome === 'running')) {
        this.add({ ...span, outcome, error, duration: Math.max(Date.now() - span.start, 0) });
        for (const call of unreached(span, spans)) {
          const place = { id: newSpanId(), parentId: span.id, runId: span.runId, start: Date.now(), duration: 0 };
          this.add({ ...call, ...place, kind: 'tool', outcome: 'skipped' });
        }
      }
    }
  }
}

/** The calls of an agent's last turn that had not started: those of its last reply, or else of the pause before it. */
function unreached({ id, key }: Span, spans: Span[]): Pick<Span, 'name' | 'key' | 'input'>[] {
  const steps = spans.filter(({ parentId }) => parentId === id);
  const at = steps.findLastIndex(({ kind }) => kind === 'model');
  if (at < 0) {
    const waiting = spans.filter(({ outcome, resumed }) => outcome === 'paused' && !resumed);
    const isBare = (span: Span) => !spans.some(({ parentId }) => parentId === span.id);
    return waiting.filter((span) => span.key === `${key}/${span.callId ?? ''}` && isBare(span));
  }
  const names = [...(steps[at]?.asked ?? [])];
  for (const { name } of steps.slice(at + 1)) if (names.includes(name)) names.splice(names.indexOf(name), 1);
  return names.map((name) => ({ name, key: `${key}/${newSpanId()}` }));
}
