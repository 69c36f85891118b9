import { useEffect, useState } from 'preact/hooks';
import type { Span } from '../../protocol.js';
import { count, duration } from '../format.js';
import { Attachments } from '../parts/attachments.js';
import { Code } from '../parts/code.js';
import { moveInList, useSome } from '../parts/lists.js';
import { FaultView, OutcomeIcon } from '../parts/notices.js';
import { runs } from '../state.js';
import { Attempts, CacheBreakView, Marks } from './bill.js';
import { cachedShare, costOf, spending } from './spending.js';
import { type Bar, type Timeline, timelineOf } from './timeline.js';

const TICK_MS = 100;
const KINDS = { group: 'trace', run: 'agent', model: 'model', tool: 'tool' };

export function summaryOf({ bars, length }: Timeline): string {
  const calls = bars.filter(({ span }) => span.kind === 'tool' && !span.resumed).length;
  const spent = spending(bars.flatMap(({ span }) => span.steps ?? []));
  return [duration(length), count(calls, 'call'), spent && `tokens: ${spent}`].filter(Boolean).join(' · ');
}

function SpanDetail({ bar: { span, steps }, isPinned }: { bar: Bar; isPinned: boolean }) {
  const [input, output] =
    span.kind === 'tool' ? ['Arguments', 'Result'] : [span.kind === 'model' ? 'New input' : 'Input', 'Output'];
  const facts = [
    span.duration !== undefined && duration(span.duration),
    span.toolCount !== undefined && `${count(span.toolCount, 'tool')} shown`,
    spending(steps),
  ];
  const texts = Object.entries({ [input]: span.input, [output]: span.output });
  return (
    <section class={isPinned ? 'detail pinned' : 'detail'} aria-label="Span">
      <div class="title">
        <OutcomeIcon outcome={span.outcome} />
        <h3>
          <code>{span.name}</code>
        </h3>
        <span class="muted end">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      {span.error && <FaultView fault={span.error} />}
      {span.setbacks?.map((setback) => (
        <p class="muted">{setback}.</p>
      ))}
      {span.fallbackFor && <p class="muted">Asked because {span.fallbackFor} failed.</p>}
      {span.cacheBreak && <CacheBreakView found={span.cacheBreak} />}
      {span.steps && <Attempts steps={span.steps} />}
      <div class="columns">
        {texts.map(
          ([label, text]) =>
            text !== undefined && (
              <div>
                <h4>{label}</h4>
                <Code label={label} text={text} />
              </div>
            ),
        )}
      </div>
      <Attachments attachments={span.attachments} />
    </section>
  );
}

/** One run's spans on a time axis, and the details of the chosen one. */
export function Waterfall({ runId }: { runId: string }) {
  const timeline = timelineOf(runs.value.get(runId) ?? new Map<string, Span>(), Date.now());
  const [bars, more] = useSome(timeline.bars, 200);
  const [chosenId, choose] = useState<string>();
  const [, tick] = useState(0);
  const isRunning = timeline.outcome === 'running';
  useEffect(() => {
    const timer = isRunning ? setInterval(() => tick(Date.now()), TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);

  const chosen =
    timeline.bars.find(({ span }) => span.id === chosenId) ??
    bars.findLast(({ span }) => span.outcome === 'error') ??
    bars.findLast(({ span }) => span.kind === 'tool' && span.outcome === 'ok') ??
    bars[0];
  const isBilled = timeline.bars.some(({ span }) => span.kind === 'model');
  const percent = (ms: number) => `${(100 * ms) / (timeline.length || 1)}%`;
  return (
    <>
      <div
        class={isBilled ? 'waterfall card billed' : 'waterfall card'}
        role="group"
        aria-label="Spans"
        onKeyDown={moveInList}
      >
        <div class="span axis" aria-hidden>
          <span>Span</span>
          <span class="track">
            <span>0</span>
            <span>{duration(timeline.length)}</span>
          </span>
          {isBilled && ['Time', 'Cached', 'Cost'].map((label) => <span class="figure">{label}</span>)}
        </div>
        {bars.map(({ span, depth, offset, length, steps }) => (
          <button
            key={span.id}
            data-item
            class={`span kind-${span.kind} ${span.outcome}`}
            aria-current={span === chosen?.span}
            tabIndex={span === chosen?.span ? 0 : -1}
            onClick={({ currentTarget }) => {
              choose(span.id);
              // The details may grow over it.
              requestAnimationFrame(() => currentTarget.scrollIntoView({ block: 'nearest' }));
            }}
          >
            <span class="row" style={{ paddingLeft: `${depth * 14}px` }}>
              <span class="kind">{KINDS[span.kind]}</span>
              <code class="clipped">{span.name}</code>
              {span.outcome !== 'ok' && <OutcomeIcon outcome={span.outcome} />}
              <Marks span={span} />
            </span>
            <span class="track">
              <span class="bar" style={{ left: `min(${percent(offset)}, 100% - 3px)`, width: percent(length) }} />
            </span>
            <span class="figure">{duration(length)}</span>
            {isBilled && [cachedShare(steps), costOf(steps)].map((text) => <span class="figure">{text}</span>)}
          </button>
        ))}
        {more}
      </div>
      {chosen && <SpanDetail key={chosen.span.id} bar={chosen} isPinned={chosenId !== undefined} />}
    </>
  );
}
