import { useRef, useState } from 'preact/hooks';
import type { ToolInfo } from '../../protocol.js';
import { send } from '../connection.js';
import { kept } from '../kept.js';
import { Card, Switch } from '../parts/card.js';
import { indented } from '../parts/json-tokens.js';
import { submitOnEnter } from '../parts/keys.js';
import { calls, status } from '../state.js';
import { draftOf } from './draft-of.js';
import { type Draft, jsonOf, shapeOf, withoutStaleNulls } from './draft.js';
import { faultsIn } from './faults.js';
import { Control } from './fields.js';

const MODES = ['Form', 'JSON'] as const;

interface Typed {
  mode?: (typeof MODES)[number];
  draft?: Draft;
  /** Present once the JSON has been edited, until the form takes it over. */
  json?: string;
}

/** By tool, so that no reload, refresh or look at another tool loses it. */
const typed = kept<ReadonlyMap<string, Typed>>('forms', new Map());

/** The second half of a double click comes after a quick call has ended, and would make another. */
function clickOnce(click: MouseEvent): void {
  if (click.detail > 1) click.preventDefault();
}

export function CallForm({ tool: { name, inputSchema } }: { tool: ToolInfo }) {
  const { mode = 'Form', json, ...rest } = typed.value.get(name) ?? {};
  const draft = withoutStaleNulls(inputSchema, rest.draft);
  const [problem, setProblem] = useState<{ text?: string }>();
  const submitter = useRef<HTMLButtonElement>(null);
  const change = (changes: Typed) => {
    setProblem(undefined);
    typed.value = new Map(typed.value).set(name, { mode, draft, json, ...changes });
  };
  const switchTo = (to: Typed['mode']) => {
    const read = to === 'Form' && json !== undefined ? draftOf(inputSchema, json) : { draft };
    if (read.problem) setProblem({ text: read.problem });
    else change({ mode: to, draft: read.draft, json: undefined });
  };
  const fromForm = jsonOf(inputSchema, draft, true) ?? '{}';
  const args = mode === 'Form' ? fromForm : (json ?? indented(fromForm));
  const call = calls.value.get(name);
  const isRunning = call !== undefined && !call.result;
  const error = call?.version === status.value?.version ? call?.result?.error : undefined;
  const submit = (event: Event) => {
    event.preventDefault();
    if (!isRunning) void send({ type: 'call', tool: name, args });
  };
  const cancel = () => {
    submitter.current?.focus();
    void send({ type: 'cancel', tool: name });
  };
  return (
    <Card title="Arguments" actions={<Switch label="Editor" options={MODES} value={mode} onChange={switchTo} />}>
      <form class="call" autocomplete="off" onSubmit={submit} onKeyDown={submitOnEnter}>
        {mode === 'Form' ? (
          <Control
            name="Fields"
            shape={shapeOf(inputSchema)}
            draft={draft}
            path={[]}
            faults={error?.code === 'invalid_arguments' ? faultsIn(error.message) : []}
            onChange={(to) => change({ draft: to })}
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
        {problem && (
          <p class="wrong" role="alert">
            {problem.text} Change it, or stay with JSON.
          </p>
        )}
        <footer class="row">
          <button ref={submitter} onClick={clickOnce} class="primary" aria-disabled={isRunning}>
            Call
          </button>
          {isRunning && (
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          )}
          <span class="muted end">The tool really runs.</span>
        </footer>
      </form>
    </Card>
  );
}
