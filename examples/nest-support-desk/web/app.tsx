import { generateId } from 'ai';
import { useEffect, useState } from 'react';
import { type History, type Session, isSignedIn, loadHistory, loadSession, signOut } from './api.js';
import { Conversation } from './conversation.js';
import { Icon } from './icon.js';
import { SignIn } from './sign-in.js';
import { currentTheme, setTheme } from './theme.js';

/** The address holds the chat's id, so that a reload comes back to it. */
function remember(chatId: string): string {
  history.replaceState(null, '', `?${new URLSearchParams({ chat: chatId }).toString()}`);
  return chatId;
}

export function App() {
  const [hasToken, setHasToken] = useState(isSignedIn);
  return hasToken ? <Desk /> : <SignIn onDone={() => setHasToken(true)} />;
}

function Desk() {
  const [chatId, setChatId] = useState(() =>
    remember(new URLSearchParams(location.search).get('chat') || generateId()),
  );
  const [loaded, setLoaded] = useState<[Session, History] | Error>();
  useEffect(() => {
    let isWanted = true;
    void Promise.all([loadSession(), loadHistory(chatId)])
      .catch((error: unknown) => error as Error)
      .then((outcome) => isWanted && setLoaded(outcome));
    return () => void (isWanted = false);
  }, [chatId]);
  const [session, stored] = Array.isArray(loaded) ? loaded : [];

  return (
    <div className="desk">
      <header>
        <img src="icon.svg" alt="" width="28" />
        <h1>Support desk</h1>
        <button className="quiet" aria-label="New chat" onClick={() => setChatId(remember(generateId()))}>
          <Icon name="plus" /> <span>New chat</span>
        </button>
        <button
          className="quiet"
          aria-label="Switch theme"
          onClick={() => setTheme(currentTheme() === 'dark' ? 'light' : 'dark')}
        >
          <Icon name="moon" />
        </button>
        <button className="quiet" aria-label="Sign out" onClick={signOut}>
          <Icon name="leave" /> <span>Sign out</span>
        </button>
      </header>
      {loaded instanceof Error && (
        <p className="log problem" role="alert">
          {loaded.message}
        </p>
      )}
      {session && stored && <Conversation key={stored.id} session={session} stored={stored} />}
    </div>
  );
}
