import { useEffect, useState } from 'preact/hooks';
import type { Catalog, ToolInfo } from '../../protocol.js';
import { renderedSchema } from '../connection.js';
import { count } from '../format.js';
import { Card, Switch } from '../parts/card.js';
import { Code } from '../parts/code.js';
import { Empty } from '../parts/notices.js';
import { route } from '../route.js';
import { findingsByTool } from '../state.js';
import { CallForm } from './call-form.js';
import { CallResult } from './call-result.js';
import { Findings } from './findings.js';
import { Overview } from './overview.js';

const FORMS = ['Input', 'Output', 'OpenAI', 'Chat Completions', 'Anthropic', 'Gemini', 'MCP'] as const;

const dialectOf = (form: string) => (form === 'Chat Completions' ? 'openai-chat' : form.toLowerCase());

function Schema({ tool }: { tool: ToolInfo }) {
  const [form, setForm] = useState<(typeof FORMS)[number]>('Input');
  const [rendered, setRendered] = useState(' ');
  const own = form === 'Input' ? tool.inputSchema : form === 'Output' ? (tool.outputSchema ?? {}) : undefined;
  useEffect(() => {
    let isWanted = true;
    const show = (text: string) => isWanted && setRendered(text);
    if (!own) renderedSchema(tool.name, dialectOf(form)).then(show, () => show('The inspector cannot be reached.'));
    return () => void (isWanted = false);
  }, [tool, form]);
  const options = FORMS.filter((option) => option !== 'Output' || tool.outputSchema);
  return (
    <Card title="Schema" actions={<Switch label="Schema form" options={options} value={form} onChange={setForm} />}>
      <Code label={`${form} schema`} text={own ? JSON.stringify(own) : rendered} />
    </Card>
  );
}

function Inheritance({ tool: { lineage, declaredIn } }: { tool: ToolInfo }) {
  const roleOf = (name: string, index: number) => {
    if (name === declaredIn.at(-1)) return 'declares it';
    if (declaredIn.includes(name)) return 'overrides it';
    return index < lineage.indexOf(declaredIn.at(-1) ?? '') ? 'inherits it' : '';
  };
  return (
    <Card title="Inheritance">
      <ol class="lineage">
        {lineage.map((name, index) => (
          <li class={name === declaredIn[0] ? 'runs' : ''}>
            <code>{name}</code>
            <span class="muted">{roleOf(name, index)}</span>
            {name === declaredIn[0] && <span class="badge accent">this code runs</span>}
          </li>
        ))}
      </ol>
    </Card>
  );
}

function ToolPage({ tool, catalog }: { tool: ToolInfo; catalog: Catalog }) {
  const guidance = catalog.guidance.find(({ tools }) => tools.includes(tool.name));
  return (
    <>
      <div class="title">
        <h1>
          <code>{tool.name}</code>
        </h1>
        {tool.readOnly && <span class="badge good">read-only</span>}
        {tool.approval && (
          <span class="badge caution">{tool.approval === 'always' ? 'needs' : 'may need'} approval</span>
        )}
        {tool.idempotent && <span class="badge">idempotent</span>}
        {tool.guarded && <span class="badge">guarded</span>}
        {tool.conditional && <span class="badge">not for every caller</span>}
        <span class="muted end">
          <code>{tool.origin}</code> · about {count(tool.tokens, 'token')}
        </span>
      </div>
      <p class="lead text">{tool.description}</p>
      <div class="columns">
        <div class="stack">
          <CallForm tool={tool} />
          <CallResult tool={tool.name} />
        </div>
        <div class="stack">
          <Findings findings={findingsByTool.value.get(tool.name) ?? []} />
          {guidance && (
            <Card title="Guidance">
              <pre class="text guidance" tabIndex={0}>
                {guidance.text ?? `It cannot be shown here: ${guidance.problem ?? ''}`}
              </pre>
            </Card>
          )}
          {tool.lineage.length > 1 && <Inheritance tool={tool} />}
          <Schema tool={tool} />
        </div>
      </div>
    </>
  );
}

export function ToolsView({ catalog }: { catalog: Catalog }) {
  const { id } = route.value;
  const tool = catalog.tools.find(({ name }) => name === id);
  if (id && !tool) {
    return (
      <Empty icon="search" title="No such tool">
        The module has no tool named <code>{id}</code> now.
      </Empty>
    );
  }
  return (
    <main key={id} class="page scroll">
      {tool ? <ToolPage tool={tool} catalog={catalog} /> : <Overview catalog={catalog} />}
    </main>
  );
}
