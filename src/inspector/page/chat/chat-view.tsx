import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Catalog } from '../../protocol.js';
import { send } from '../connection.js';
import { kept } from '../kept.js';
import { ApprovalCard } from '../parts/approval.js';
import { Icon } from '../parts/icon.js';
import { submitOnEnter } from '../parts/keys.js';
import { Empty } from '../parts/notices.js';
import { whyQueued } from '../parts/waiting.js';
import { Waterfall } from '../runs/waterfall.js';
import { chat, entries, runs } from '../state.js';
import { Entries } from './entry.js';

const NEAR_END_PX = 40;
const message = kept('message', '');

function Transcript() {
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current || entries.value.at(-1)?.kind === 'user') box.current?.scrollTo(0, box.current.scrollHeight);
  });
  const { runId, running, stopping, approvals } = chat.value;
  const delay = running && (stopping ? 'Stopping…' : whyQueued(runId));
  return (
    <div
      ref={box}
      class="transcript scroll"
      role="log"
      aria-label="Conversation"
      aria-busy={running}
      onScroll={({ currentTarget: it }) =>
        (follows.current = it.scrollHeight - it.scrollTop - it.clientHeight < NEAR_END_PX)
      }
    >
      <Entries entries={entries.value} />
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      {delay && <p class="muted">{delay}</p>}
      {running && entries.value.at(-1)?.kind !== 'assistant' && <Icon name="running" label="Working" />}
      {entries.value.length === 0 && (
        <Empty icon="chat" title="Ask something that needs a tool">
          The tools really run. Any that needs approval waits for you here.
        </Empty>
      )}
    </div>
  );
}

function Composer({ name }: { name: string }) {
  const { running, approvals } = chat.value;
  const input = useRef<HTMLTextAreaElement>(null);
  const stop = () => {
    input.current?.focus();
    void send({ type: 'stop' });
  };
  const canSend = !running && message.value.trim() !== '';
  const say = async (text: string) => {
    message.value = '';
    if (!(await send({ type: 'say', text }))) message.value = text + message.value;
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (canSend) void say(message.value);
  };
  return (
    <form class="composer" onSubmit={submit} onKeyDown={submitOnEnter}>
      <textarea
        ref={input}
        data-after-decision
        rows={1}
        aria-label="Message"
        placeholder={`Message ${name}`}
        value={message.value}
        onInput={(event) => (message.value = event.currentTarget.value)}
      />
      {(running || approvals.length > 0) && (
        <button type="button" onClick={stop}>
          Stop
        </button>
      )}
      <button class="primary" aria-disabled={!canSend}>
        Send
      </button>
    </form>
  );
}

function LatestRun() {
  const { runId } = chat.value;
  return (
    <aside class="latest" aria-label="Latest run">
      <header class="bar-top">
        <h2>Latest run</h2>
      </header>
      <div class="scroll">
        {runs.value.has(runId) ? (
          <Waterfall key={runId} runId={runId} />
        ) : (
          <p class="note">Each step of an answer is timed here.</p>
        )}
      </div>
    </aside>
  );
}

export function ChatView({ agent }: { agent: Catalog['agent'] }) {
  if ('problem' in agent) {
    return (
      <Empty icon="chat" title="There is no one to chat with yet">
        {agent.problem}
      </Empty>
    );
  }
  const { inControl = agent.name } = chat.value;
  return (
    <>
      <main class="chat">
        <header class="bar-top">
          <h1 class="clipped">{inControl}</h1>
          {inControl === agent.name && <span class="badge clipped">{agent.model}</span>}
          <button class="small end" disabled={chat.value.running} onClick={() => void send({ type: 'new_chat' })}>
            <Icon name="plus" />
            New chat
          </button>
        </header>
        <Transcript />
        <Composer name={inControl} />
      </main>
      <LatestRun />
    </>
  );
}
