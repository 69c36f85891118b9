import { groupBy } from '../../../cli/group-by.js';
import type { StepUsage } from '../../../core/usage.js';
import type { Outcome, Span } from '../../protocol.js';

export interface Bar {
  span: Span;
  depth: number;
  /** Milliseconds from the run's start. */
  offset: number;
  length: number;
  /** What it and the spans inside it have spent. */
  steps: readonly StepUsage[];
}

export interface Timeline {
  /** Each span, followed by those inside it. */
  bars: Bar[];
  length: number;
  outcome: Outcome;
}

/** Lays the parts of a run that paused end to end, since the wait for a person would dwarf the work. */
export function timelineOf(spans: ReadonlyMap<string, Span>, now: number): Timeline {
  const children = groupBy(spans.values(), ({ parentId = '' }) => (spans.has(parentId) ? parentId : ''));
  const timeline: Timeline = { bars: [], length: 0, outcome: 'running' };
  const place = (span: Span, depth: number, zero: number): Bar['steps'] => {
    const length = span.duration ?? Math.max(0, now - span.start);
    const bar: Bar = { span, depth, offset: span.start - zero, length, steps: [] };
    const inner = children.get(span.id)?.sort((a, b) => a.start - b.start);
    // A call that only waited is shown where it went on.
    if (span.resumed && span.kind === 'tool' && !inner) return [];
    timeline.bars.push(bar);
    timeline.length = Math.max(timeline.length, bar.offset + bar.length);
    const inside = (inner ?? []).flatMap((child) => place(child, depth + 1, zero));
    return (bar.steps = [...(span.steps ?? []), ...inside]);
  };
  for (const root of children.get('') ?? []) {
    place(root, 0, root.start - timeline.length);
    timeline.outcome = root.outcome;
  }
  return timeline;
}
