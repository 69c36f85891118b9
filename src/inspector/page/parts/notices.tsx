import type { ComponentChildren } from 'preact';
import type { Fault, Outcome } from '../../protocol.js';
import { Icon, type IconName } from './icon.js';

const OUTCOMES = {
  running: 'Running',
  ok: 'Succeeded',
  paused: 'Paused for approval',
  error: 'Failed',
  refused: 'Refused',
  stopped: 'Stopped',
  skipped: 'Did not run',
};

export const OutcomeIcon = ({ outcome }: { outcome: Outcome }) => <Icon name={outcome} label={OUTCOMES[outcome]} />;

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function FaultView({ fault, open, children }: { fault: Fault; open?: boolean; children?: ComponentChildren }) {
  return (
    <div class="fault">
      <Icon name="error" />
      <div>
        <p class="text">
          {fault.code && <code>{fault.code}</code>}
          {fault.message}
        </p>
        {children && <p class="muted">{children}</p>}
        {fault.stack && (
          <details open={open}>
            <summary>Stack</summary>
            <pre>{fault.stack}</pre>
          </details>
        )}
      </div>
    </div>
  );
}

/** A call's error, unless the model's text says all of it, as with the pipeline's own refusals. */
export function OriginalError({ error, text = '' }: { error: Fault; text?: string }) {
  if (error.stack === undefined && text.includes(error.message)) return null;
  return (
    <FaultView fault={error} open>
      {text && 'This is the original error. The model reads only the text above.'}
    </FaultView>
  );
}
