import { useState } from 'preact/hooks';
import type { Approval } from '../../protocol.js';
import { send } from '../connection.js';
import { Code } from './code.js';
import { Icon } from './icon.js';

/** It never takes the focus, so that a key meant for something else cannot approve a call. */
export function ApprovalCard({ approval: { id, name, arguments: args } }: { approval: Approval }) {
  const [reason, setReason] = useState('');
  // The second half of a double click would land on the next approval, which moves up into this one's place.
  const decide = (approved: boolean) => (click: MouseEvent) => {
    if (click.detail < 2) void send({ type: 'decide', id, approved, reason });
  };
  return (
    <section class="approval" aria-label={`Approval of ${name}`}>
      <h3>
        <Icon name="lock" />
        <span>
          <code>{name}</code> needs your approval
        </span>
      </h3>
      <Code label="Arguments" text={JSON.stringify(args)} />
      <div class="row">
        <input
          aria-label="Reason for refusing"
          placeholder="Reason, if you refuse"
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
        <button onClick={decide(false)}>Refuse</button>
        <button class="primary" onClick={decide(true)}>
          Approve
        </button>
      </div>
    </section>
  );
}
