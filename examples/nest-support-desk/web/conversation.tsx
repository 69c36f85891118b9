import { useChat } from '@ai-sdk/react';
import {
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses as hasDecisions,
  lastAssistantMessageIsCompleteWithToolCalls as hasResults,
} from 'ai';
import { useRef } from 'react';
import { type History, type Session, send, stopRun } from './api.js';
import { Composer } from './composer.js';
import { Icon } from './icon.js';
import { MessageView } from './message.js';
import type { Message } from './types.js';

const SUGGESTIONS = ['Show my orders', 'Refund my late order', 'Switch to dark mode'];

const transport = new DefaultChatTransport<Message>({
  api: 'chat',
  fetch: send,
  // The server has the history, so only the last message is sent.
  prepareSendMessagesRequest: ({ id, trigger, messages }) => ({ body: { id, trigger, messages: messages.slice(-1) } }),
});

export function Conversation({ session, stored }: { session: Session; stored: History }) {
  const chat = useChat<Message>({
    id: stored.id,
    messages: stored.messages,
    resume: stored.running,
    transport,
    sendAutomaticallyWhen: (state) => hasDecisions(state) || hasResults(state),
  });
  const { messages, status, error } = chat;
  const isBusy = status === 'submitted' || status === 'streaming';
  const scroller = useRef<HTMLElement>(null);
  const say = (text: string) => {
    scroller.current?.scrollTo({ top: 0 });
    void chat.sendMessage({ text });
  };
  // Hanging up is not enough: a run outlives its connection, so that a reload loses nothing.
  const stop = () =>
    void stopRun(chat.id)
      .catch(() => undefined)
      .then(chat.stop);

  return (
    <>
      <main className="scroller" ref={scroller}>
        <div className="log" role="log" aria-busy={isBusy}>
          {messages.length === 0 && <Welcome name={session.name} onPick={say} />}
          {messages.map((message) => (
            <MessageView key={message.id} message={message} chat={chat} />
          ))}
          {error && (
            <p className="problem" role="alert">
              {error.message}
            </p>
          )}
          {isBusy && <div className="working" />}
          {!isBusy && messages.length > 0 && (
            <div className="row">
              <button className="quiet" onClick={() => void chat.regenerate()}>
                <Icon name="retry" /> Regenerate
              </button>
            </div>
          )}
        </div>
      </main>
      <footer>
        <Composer isBusy={isBusy} onSend={say} onStop={stop} />
        <small>
          {session.model === 'stand-in'
            ? 'Replies come from fixed rules. Set OPENAI_API_KEY for a real model.'
            : `Replies come from ${session.model}.`}
        </small>
      </footer>
    </>
  );
}

const Welcome = ({ name, onPick }: { name: string; onPick: (text: string) => void }) => (
  <div className="welcome">
    <h2>Hello, {name}. How can we help?</h2>
    <p className="muted">Nothing is refunded until you approve it.</p>
    <div className="row">
      {SUGGESTIONS.map((text) => (
        <button key={text} onClick={() => onPick(text)}>
          {text}
        </button>
      ))}
    </div>
  </div>
);
