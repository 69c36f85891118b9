import { useRef, useState } from 'preact/hooks';
import type { Approval, Command } from '../../protocol.js';
import { send } from '../connection.js';
import { Code } from './code.js';
import { Icon } from './icon.js';
import { indented } from './json-tokens.js';
import { FaultView } from './notices.js';

/** The focus goes to the next card itself, where a further key decides nothing, or else to where the work goes on. */
function passFocus(card: HTMLElement | null): void {
  const others = [...document.querySelectorAll<HTMLElement>('.approval')].filter((other) => other !== card);
  (others[0] ?? document.querySelector<HTMLElement>('[data-after-decision]'))?.focus();
}

/** It never takes the focus when it appears, so that a key meant for something else cannot approve a call. */
export function ApprovalCard({ approval: { id, kind, name, arguments: args, problem } }: { approval: Approval }) {
  const isExternal = kind === 'external';
  const card = useRef<HTMLElement>(null);
  const [reason, setReason] = useState('');
  /** The result, or the edited arguments. */
  const [json, setJson] = useState(isExternal ? '' : undefined);
  const refusal: Command = { type: 'decide', id, approved: false, reason };
  const consent = (): Command => {
    if (json === undefined) return { ...refusal, approved: true };
    return isExternal ? { type: 'answer', id, result: json } : { type: 'edit', id, args: json };
  };
  const decide = async (command: Command) => {
    const focused = document.activeElement as HTMLElement | null;
    passFocus(card.current);
    if (!(await send(command))) focused?.focus();
  };
  // The second half of a double click would land on the next approval, which moves up into this one's place.
  const onClick = (command: Command) => (click: MouseEvent) => void (click.detail < 2 && decide(command));
  const edit = () => {
    setJson(json === undefined ? indented(JSON.stringify(args)) : undefined);
    requestAnimationFrame(() => card.current?.querySelector('textarea')?.focus());
  };
  return (
    <section ref={card} class="approval" tabIndex={-1} aria-label={`${isExternal ? 'Result' : 'Approval'} of ${name}`}>
      <h3>
        <Icon name="lock" />
        <span>
          <code>{name}</code> {isExternal ? 'waits for its result' : 'needs your approval'}
        </span>
        {!isExternal && (
          <button class="end" onClick={edit}>
            {json === undefined ? 'Edit' : 'Undo edit'}
          </button>
        )}
      </h3>
      {problem && <FaultView fault={{ message: problem }} />}
      {(isExternal || json === undefined) && <Code label="Arguments" text={JSON.stringify(args)} />}
      {json !== undefined && (
        <textarea
          class="json"
          aria-label={isExternal ? 'Result as JSON' : 'New arguments as JSON'}
          placeholder={isExternal ? 'The result as JSON, such as "Leipzig"' : undefined}
          spellcheck={false}
          value={json}
          onInput={(event) => setJson(event.currentTarget.value)}
        />
      )}
      <div class="row">
        <input
          aria-label="Reason for refusing"
          placeholder="Reason, if you refuse"
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.isComposing || !reason) return;
            event.preventDefault();
            void decide(refusal);
          }}
        />
        <button onClick={onClick(refusal)}>Refuse</button>
        <button class="primary" onClick={onClick(consent())}>
          {isExternal ? 'Answer' : 'Approve'}
        </button>
      </div>
    </section>
  );
}
