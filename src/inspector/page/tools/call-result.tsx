import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Attachment } from '../../../core/message.js';
import type { Result } from '../../protocol.js';
import { duration } from '../format.js';
import { ApprovalCard } from '../parts/approval.js';
import { Card } from '../parts/card.js';
import { Code } from '../parts/code.js';
import { FaultView, OutcomeIcon } from '../parts/notices.js';
import { hrefOf } from '../route.js';
import { calls, runs } from '../state.js';

/** A link is named and never fetched. */
function AttachmentView({ attachment }: { attachment: Attachment }) {
  const { url } = attachment;
  if (attachment.type === 'image' && url.startsWith('data:image/')) return <img src={url} alt="The tool's image" />;
  const name = attachment.type === 'file' ? attachment.filename : 'An image';
  return <p class="muted text">{url.startsWith('data:') ? `${name} is attached.` : `${name} is at ${url}`}</p>;
}

function ResultView({ result: { ok, text, error, attachments } }: { result: Result }) {
  // The pipeline's own refusals say the same to both.
  const saysMore = error && (error.stack !== undefined || !text.includes(error.message));
  return (
    <>
      {(ok || text) && <Code label="What the model reads" text={text} />}
      {saysMore && (
        <FaultView fault={error} open>
          {text && 'This is the original error. The model reads only the text above.'}
        </FaultView>
      )}
      {attachments?.map((attachment) => (
        <AttachmentView attachment={attachment} />
      ))}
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
  const actions = call && (
    <span class="row muted">
      <OutcomeIcon outcome={result ? (result.ok ? 'ok' : 'error') : 'running'} />
      {span?.duration !== undefined && duration(span.duration)}
      {span && <a href={hrefOf('runs', call.runId)}>Open run</a>}
    </span>
  );
  const waiting = call ? (progress ?? 'Running…') : 'Call the tool to see what the model would read.';
  return (
    <div ref={box} class="outcome" aria-live="polite">
      {approval ? (
        <ApprovalCard key={approval.id} approval={approval} />
      ) : (
        <Card title="Result" actions={actions}>
          <div class="result">{result ? <ResultView result={result} /> : <p class="note text">{waiting}</p>}</div>
        </Card>
      )}
    </div>
  );
}
