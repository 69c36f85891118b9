import { groupBy } from '../../../cli/group-by.js';
import { printable } from '../../../core/printable.js';
import type { Entry } from '../../protocol.js';
import { Attachments } from '../parts/attachments.js';
import { Code } from '../parts/code.js';
import { FaultView, OriginalError, OutcomeIcon } from '../parts/notices.js';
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

type CallEntry = Entry & { kind: 'call' };

/** By the index of the call that they run inside. */
type Inner = ReadonlyMap<string, Entry[]>;

function CallView({ call, inner }: { call: CallEntry; inner: Inner }) {
  const { index, name, outcome, progress, text, error, attachments } = call;
  const nested = inner.get(String(index));
  return (
    <div class="call-tree" role="group" aria-label={`Call of ${name}`}>
      <details class="called">
        <summary>
          <OutcomeIcon outcome={outcome} />
          <code class="clipped">{name}</code>
          <code class="muted clipped">{printable((progress ?? call.arguments).slice(0, 200))}</code>
        </summary>
        <Code captioned label="Arguments" text={call.arguments} />
        {text !== undefined && <Code captioned label="Result" text={text} />}
        {error && <OriginalError error={error} text={text} />}
      </details>
      <Attachments attachments={attachments} />
      {nested && (
        <div class="nested">
          <EntryList entries={nested} inner={inner} />
        </div>
      )}
    </div>
  );
}

function EntryView({ entry, inner }: { entry: Entry; inner: Inner }) {
  if (entry.kind === 'end') return <TurnEnd entry={entry} />;
  if (entry.kind === 'call') return <CallView call={entry} inner={inner} />;
  return (
    <p class={`said text ${entry.kind}`} dir="auto">
      {entry.text}
    </p>
  );
}

/** A call that never reached its tool is heard of after its neighbours, so each stretch of calls is sorted. */
function inOrder(entries: readonly Entry[]): Entry[] {
  let stretch = 0;
  const ranked = entries.map((entry) =>
    entry.kind === 'call' ? { entry, stretch, start: entry.start } : { entry, stretch: ++stretch, start: 0 },
  );
  return ranked.sort((a, b) => a.stretch - b.stretch || a.start - b.start).map(({ entry }) => entry);
}

function EntryList({ entries, inner }: { entries: readonly Entry[]; inner: Inner }) {
  return (
    <>
      {inOrder(entries).map((entry) => (
        <EntryView key={entry.index} entry={entry} inner={inner} />
      ))}
    </>
  );
}

/** Each call stands under the one that made it. */
export function Entries({ entries }: { entries: readonly Entry[] }) {
  const byCaller = groupBy(entries, (entry) => String((entry.kind === 'call' ? entry.caller : undefined) ?? ''));
  return <EntryList entries={byCaller.get('') ?? []} inner={byCaller} />;
}
