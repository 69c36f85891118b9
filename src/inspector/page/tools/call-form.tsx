import { signal } from '@preact/signals';
import type { ToolInfo } from '../../protocol.js';
import { send } from '../connection.js';
import { Card, Switch } from '../parts/card.js';
import { indented } from '../parts/json-tokens.js';
import { submitOnEnter } from '../parts/keys.js';
import { calls } from '../state.js';
import { type Draft, jsonOf, shapeOf } from './draft.js';
import { Control } from './fields.js';

const MODES = ['Form', 'JSON'] as const;

interface Typed {
  mode?: (typeof MODES)[number];
  draft?: Draft;
  /** Present once the JSON has been edited, until the form next is. */
  json?: string;
}

/** By tool, so that neither a reload nor a look at another tool loses it. */
const typed = signal<ReadonlyMap<string, Typed>>(new Map());

export function CallForm({ tool: { name, inputSchema } }: { tool: ToolInfo }) {
  const { mode = 'Form', draft, json } = typed.value.get(name) ?? {};
  const change = (changes: Typed) => (typed.value = new Map(typed.value).set(name, { mode, draft, json, ...changes }));
  const fromForm = jsonOf(inputSchema, draft, true) ?? '{}';
  const args = mode === 'Form' ? fromForm : (json ?? indented(fromForm));
  const call = calls.value.get(name);
  const isRunning = call !== undefined && !call.result;
  const submit = (event: Event) => {
    event.preventDefault();
    if (!isRunning) void send({ type: 'call', tool: name, args });
  };
  return (
    <Card
      title="Arguments"
      actions={<Switch label="Editor" options={MODES} value={mode} onChange={(to) => change({ mode: to })} />}
    >
      <form class="call" autocomplete="off" onSubmit={submit} onKeyDown={submitOnEnter}>
        {mode === 'Form' ? (
          <Control
            name="Fields"
            shape={shapeOf(inputSchema)}
            draft={draft}
            onChange={(to) => change({ draft: to, json: undefined })}
          />
        ) : (
          <textarea
            class="json"
            aria-label="Arguments as JSON"
            spellcheck={false}
            value={args}
            onInput={(event) => change({ json: event.currentTarget.value })}
          />
        )}
        <footer class="row">
          <button class="primary" aria-disabled={isRunning}>
            Call
          </button>
          {isRunning && (
            <button type="button" onClick={() => void send({ type: 'cancel', tool: name })}>
              Cancel
            </button>
          )}
          <span class="muted end">The tool really runs.</span>
        </footer>
      </form>
    </Card>
  );
}
