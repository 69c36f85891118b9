import { printable } from '../../../core/printable.js';
import type { Entry } from '../../protocol.js';
import { Code } from '../parts/code.js';
import { FaultView, OutcomeIcon } from '../parts/notices.js';
import { hrefOf } from '../route.js';
import { CacheBreaks } from '../runs/bill.js';
import { timelineOf } from '../runs/timeline.js';
import { summaryOf } from '../runs/waterfall.js';
import { runs } from '../state.js';

function TurnEnd({ entry: { runId, error } }: { entry: Entry & { kind: 'end' } }) {
  const spans = runs.value.get(runId);
  const timeline = spans && timelineOf(spans, Date.now());
  const wasStopped = error?.code === 'aborted' || error?.code === 'cancelled';
  return (
    <>
      {error && !wasStopped && <FaultView fault={error} />}
      <p class="turn muted">
        {wasStopped && 'Stopped. '}
        {timeline && <a href={hrefOf('runs', runId)}>{summaryOf(timeline)}</a>}
      </p>
      {timeline && <CacheBreaks timeline={timeline} />}
    </>
  );
}

export function EntryView({ entry }: { entry: Entry }) {
  if (entry.kind === 'end') return <TurnEnd entry={entry} />;
  if (entry.kind !== 'call') {
    return (
      <p class={`said text ${entry.kind}`} dir="auto">
        {entry.text}
      </p>
    );
  }
  return (
    <details class={entry.nested ? 'called nested' : 'called'}>
      <summary>
        <OutcomeIcon outcome={entry.outcome} />
        <code>{entry.name}</code>
        <code class="muted clipped">{printable((entry.progress ?? entry.arguments).slice(0, 200))}</code>
      </summary>
      <Code captioned label="Arguments" text={entry.arguments} />
      {entry.text !== undefined && <Code captioned label="Result" text={entry.text} />}
    </details>
  );
}
