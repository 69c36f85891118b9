import { effect, signal } from '@preact/signals';
import { ChatView } from './chat/chat-view.js';
import { link, refusal, send } from './connection.js';
import { number } from './format.js';
import { Icon, type IconName } from './parts/icon.js';
import { Empty, FaultView } from './parts/notices.js';
import { ReloadWaits } from './parts/waiting.js';
import { type View, hrefOf, route } from './route.js';
import { RunsView } from './runs/runs-view.js';
import { catalog, chat, runs, status } from './state.js';
import { ToolList } from './tools/tool-list.js';
import { ToolsView } from './tools/tools-view.js';

const theme = signal(localStorage.getItem('theme'));
effect(() => void (document.documentElement.style.colorScheme = theme.value ?? ''));

function switchTheme() {
  const isDark = theme.value ? theme.value === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  localStorage.setItem('theme', (theme.value = isDark ? 'light' : 'dark'));
}

const PHASES = { loading: 'Loading…', ready: 'Watching', draining: 'Reloads when calls end', failed: 'Failed' };

function Tab({ view, label, badge }: { view: View & IconName; label: string; badge?: number }) {
  return (
    <a class="tab" href={hrefOf(view)} aria-current={route.value.view === view ? 'page' : undefined}>
      <Icon name={view} />
      {label}
      {badge ? <span class="count">{number(badge)}</span> : null}
    </a>
  );
}

function Header() {
  const { file, phase = 'loading' } = status.value ?? {};
  const isLost = link.value === 'lost';
  return (
    <header class="top">
      <span class="brand">
        <img src="icon.svg" alt="" width={22} height={22} />
        <span>Toolwright</span>
      </span>
      <nav aria-label="Views">
        <Tab view="tools" label="Tools" badge={catalog.value?.tools.length} />
        <Tab view="chat" label="Chat" badge={chat.value.approvals.length} />
        <Tab view="runs" label="Runs" badge={runs.value.size} />
      </nav>
      <code class="file clipped">{file}</code>
      <span class={`phase ${isLost ? 'failed' : phase}`} role="status">
        <span class="clipped">{isLost ? 'Disconnected' : PHASES[phase]}</span>
      </span>
      <button
        class="quiet"
        aria-label="Reload the module"
        title="Reload the module"
        onClick={() => void send({ type: 'reload' })}
      >
        <Icon name="reload" />
      </button>
      <button class="quiet" aria-label="Switch light and dark" title="Switch light and dark" onClick={switchTheme}>
        <Icon name="theme" />
      </button>
    </header>
  );
}

function Banner() {
  const lost = { message: 'The inspector has stopped. Start it again, and open the address that it prints.' };
  const fault = link.value === 'lost' ? lost : status.value?.error;
  const stale = link.value === 'open' && catalog.value?.tools.length;
  return (
    <div class="banner" role="alert">
      {fault && (
        <FaultView fault={fault} open>
          {stale ? 'These are the tools as they last loaded. Save a file to reload.' : null}
        </FaultView>
      )}
      <ReloadWaits />
      {refusal.value && <FaultView fault={{ message: refusal.value }} />}
    </div>
  );
}

function Body() {
  const { view } = route.value;
  if (view === 'runs') return <RunsView />;
  if (!catalog.value) {
    return status.value?.error ? (
      <Empty icon="error" title="The module did not load">
        Fix the error above and save. This page will follow.
      </Empty>
    ) : (
      <Empty icon="running" title="Loading the module" />
    );
  }
  return (
    <>
      <ToolList tools={catalog.value.tools} />
      {view === 'chat' ? <ChatView agent={catalog.value.agent} /> : <ToolsView catalog={catalog.value} />}
    </>
  );
}

export function App() {
  if (link.value === 'refused') {
    return (
      <Empty icon="lock" title="This page needs its token">
        Open the whole address that <code>toolwright inspect</code> printed. It changes at each start.
      </Empty>
    );
  }
  return (
    <>
      <Header />
      <Banner />
      <div class="body">
        <Body />
      </div>
    </>
  );
}
