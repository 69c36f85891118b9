import { hrefOf } from '../route.js';
import { calls, status } from '../state.js';

function Holder({ runId }: { runId: string }) {
  const call = [...calls.value.values()].find((it) => it.runId === runId);
  return (
    <li>
      <a href={call ? hrefOf('tools', call.tool) : hrefOf('chat')}>{call?.tool ?? 'The chat'}</a>{' '}
      {call?.approval ? 'needs your decision.' : 'is still running.'}
    </li>
  );
}

/** What holds up a reload. */
export function ReloadWaits() {
  const { waitsFor } = status.value ?? {};
  if (!waitsFor) return null;
  return (
    <div class="waits">
      The reload waits, and so does any new call:
      <ul>
        {waitsFor.map((runId) => (
          <Holder key={runId} runId={runId} />
        ))}
      </ul>
    </div>
  );
}

/** Why work that was asked for has not started, if it has not. */
export function whyQueued(runId: string): string | undefined {
  const { phase, waitsFor } = status.value ?? {};
  if (phase === 'ready' || waitsFor?.includes(runId)) return undefined;
  return phase === 'failed'
    ? 'Waiting for the module to load. Fix the error above and save.'
    : 'Waiting for the reload…';
}
