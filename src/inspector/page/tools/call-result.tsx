import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Result } from '../../protocol.js';
import { duration } from '../format.js';
import { ApprovalCard } from '../parts/approval.js';
import { Attachments } from '../parts/attachments.js';
import { Card } from '../parts/card.js';
import { Code } from '../parts/code.js';
import { OriginalError, OutcomeIcon } from '../parts/notices.js';
import { whyQueued } from '../parts/waiting.js';
import { hrefOf } from '../route.js';
import { calls, runs, status } from '../state.js';

function ResultView({ result: { ok, text, error, attachments } }: { result: Result }) {
  return (
    <>
      {(ok || text) && <Code label="What the model reads" text={text} />}
      {error && <OriginalError error={error} text={text} />}
      <Attachments attachments={attachments} />
    </>
  );
}

export function CallResult({ tool }: { tool: string }) {
  const call = calls.value.get(tool);
  const [span] = runs.value.get(call?.runId ?? '')?.values() ?? [];
  const { result, approval, progress } = call ?? {};
  const box = useRef<HTMLDivElement>(null);
  const firstSeen = useRef(call);
  // Below a long form, it would arrive out of sight.
  useLayoutEffect(() => {
    if (call !== firstSeen.current) box.current?.scrollIntoView({ block: 'nearest' });
  }, [result, approval]);
  const isOld = result && call?.version !== status.value?.version;
  const outcome = result ? (span?.outcome ?? (result.ok ? 'ok' : 'error')) : 'running';
  const actions = call && (
    <span class="row muted">
      {isOld && <span class="badge caution">old: from before the reload</span>}
      <OutcomeIcon outcome={outcome} />
      {span?.duration !== undefined && duration(span.duration)}
      {span && <a href={hrefOf('runs', call.runId)}>Open run</a>}
    </span>
  );
  const waiting = call
    ? (progress ?? whyQueued(call.runId) ?? 'Running…')
    : 'Call the tool to see what the model would read.';
  return (
    <div ref={box} class="outcome" tabIndex={-1} data-after-decision aria-live="polite">
      {approval ? (
        <ApprovalCard key={approval.id} approval={approval} />
      ) : (
        <Card title="Result" actions={actions}>
          <div class={isOld ? 'result old' : 'result'}>
            {result ? <ResultView result={result} /> : <p class="note text">{waiting}</p>}
          </div>
        </Card>
      )}
    </div>
  );
}
