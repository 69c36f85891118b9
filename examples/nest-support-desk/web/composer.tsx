import { type KeyboardEvent, useState } from 'react';
import { Icon } from './icon.js';

interface Props {
  isBusy: boolean;
  onSend: (text: string) => void;
  onStop: () => void;
}

export function Composer({ isBusy, onSend, onStop }: Props) {
  const [text, setText] = useState('');
  const canSend = !isBusy && text.trim() !== '';

  function send() {
    if (!canSend) return;
    onSend(text.trim());
    setText('');
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape' && isBusy) onStop();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="composer">
      <textarea
        aria-label="Message"
        placeholder="Ask about an order"
        rows={1}
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <button
        className="primary"
        aria-label={isBusy ? 'Stop' : 'Send'}
        disabled={!isBusy && !canSend}
        onClick={isBusy ? onStop : send}
      >
        <Icon name={isBusy ? 'stop' : 'send'} />
      </button>
    </div>
  );
}
