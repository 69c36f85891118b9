import { computed, signal } from '@preact/signals';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { groupBy } from '../../../cli/group-by.js';
import type { ToolInfo } from '../../protocol.js';
import { count, number } from '../format.js';
import { Icon } from '../parts/icon.js';
import { moveInList } from '../parts/lists.js';
import { hrefOf, route } from '../route.js';
import { findingsByTool } from '../state.js';

const query = signal('');
const chosen = computed(() => (route.value.view === 'tools' ? route.value.id : undefined));

export const byToolset = (tools: readonly ToolInfo[]) => [
  ...groupBy(tools, ({ lineage }) => lineage[0] ?? 'Functions'),
];

function ToolRow({ tool, isChosen, isStop }: { tool: ToolInfo; isChosen: boolean; isStop: boolean }) {
  const findings = findingsByTool.value.get(tool.name);
  const severity = findings?.some((finding) => finding.severity === 'error') ? 'error' : 'warning';
  return (
    <a data-item class="item" href={hrefOf('tools', tool.name)} aria-current={isChosen} tabIndex={isStop ? 0 : -1}>
      <code class="clipped">{tool.name}</code>
      {tool.approval && <Icon name="lock" label="Needs approval" />}
      {findings && <Icon name={severity} label={`Lint ${severity}`} />}
      <span class="figure">{number(tool.tokens)}</span>
    </a>
  );
}

function useSearchKey() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (event: KeyboardEvent) => {
      if (event.key !== '/' || (event.target as Element).matches('input:not([type=radio]), textarea, select')) return;
      event.preventDefault();
      input.current?.select();
      input.current?.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  return input;
}

export function ToolList({ tools }: { tools: readonly ToolInfo[] }) {
  const input = useSearchKey();
  const texts = useMemo(
    () => tools.map((it) => [it.name, it.description, ...it.lineage].join(' ').toLowerCase()),
    [tools],
  );
  const words = query.value.toLowerCase().split(/\s+/);
  const found = tools.filter((_tool, index) => words.every((word) => texts[index]?.includes(word)));
  const named = found.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  const wanted = query.value.trim();
  const exact = named.find(({ name }) => name === wanted) ?? named.find(({ name }) => name.length === wanted.length);
  const first = exact ?? named[0] ?? found[0];
  const stop = found.find(({ name }) => name === chosen.value) ?? first;
  return (
    <nav class="side" aria-label="Tools" onKeyDown={moveInList}>
      <label class="search">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          placeholder="Filter tools"
          aria-label="Filter tools"
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
          onKeyDown={({ key }) => key === 'Enter' && first && location.assign(hrefOf('tools', first.name))}
        />
        <kbd>/</kbd>
      </label>
      <p class="legend">
        <span aria-live="polite">{count(found.length, 'tool')}</span>
        <span>Tokens</span>
      </p>
      <div class="scroll">
        {byToolset(found).map(([name, members]) => (
          <section key={name} class="group" style={{ '--rows': members.length }}>
            <h2 class="clipped">
              {name}
              {members[0]?.lineage[1] && <span class="muted"> extends {members[0].lineage[1]}</span>}
            </h2>
            {members.map((tool) => (
              <ToolRow key={tool.name} tool={tool} isChosen={tool.name === chosen.value} isStop={tool === stop} />
            ))}
          </section>
        ))}
        {!first && <p class="note">{tools.length > 0 ? 'No tool matches.' : 'The module has no tools.'}</p>}
      </div>
    </nav>
  );
}
