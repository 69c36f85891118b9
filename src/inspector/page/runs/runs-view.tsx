import type { Span } from '../../protocol.js';
import { duration } from '../format.js';
import { moveInList } from '../parts/lists.js';
import { Empty, OutcomeIcon } from '../parts/notices.js';
import { hrefOf, route } from '../route.js';
import { runs } from '../state.js';
import { CacheBreaks } from './bill.js';
import { timelineOf } from './timeline.js';
import { Waterfall, summaryOf } from './waterfall.js';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

function describe([id, spans]: [string, ReadonlyMap<string, Span>]) {
  const [root] = spans.values();
  return root ? { id, root, timeline: timelineOf(spans, Date.now()) } : [];
}

export function RunsView() {
  const all = [...runs.value].reverse().flatMap(describe);
  const chosen = all.find(({ id }) => id === route.value.id) ?? all[0];
  if (!chosen) {
    return (
      <Empty icon="runs" title="No runs yet">
        <a href={hrefOf('tools')}>Call a tool</a> or <a href={hrefOf('chat')}>start a chat</a>, and each step of it will
        be shown here.
      </Empty>
    );
  }
  return (
    <>
      <nav class="side" aria-label="Runs" onKeyDown={moveInList}>
        <div class="scroll run-list">
          {all.map(({ id, root, timeline }) => (
            <a
              key={id}
              data-item
              class="item run"
              href={hrefOf('runs', id)}
              aria-current={id === chosen.id}
              tabIndex={id === chosen.id ? 0 : -1}
            >
              <OutcomeIcon outcome={timeline.outcome} />
              <code class="clipped">{root.name}</code>
              <span class="figure">{timeline.outcome !== 'running' && duration(timeline.length)}</span>
              <span class="muted clipped">{root.input?.slice(0, 80)}</span>
            </a>
          ))}
        </div>
      </nav>
      <main key={chosen.id} class="page scroll">
        <div class="title">
          <h1>{chosen.root.name}</h1>
          <span class="muted end">{clock.format(chosen.root.start)}</span>
        </div>
        <p class="lead">{summaryOf(chosen.timeline)}</p>
        <CacheBreaks timeline={chosen.timeline} />
        <Waterfall runId={chosen.id} />
      </main>
    </>
  );
}
