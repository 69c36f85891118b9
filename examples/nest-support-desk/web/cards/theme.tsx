import { useEffect } from 'react';
import { currentTheme, setTheme } from '../theme.js';
import type { CardProps } from '../types.js';
import { Card, isWaiting } from './card.js';

/** A tool that the browser runs. Unlike `onToolCall`, an effect also meets a call that was waiting before a reload. */
export function ThemeCard(props: CardProps<'setTheme'>) {
  const { call, chat } = props;
  const wanted = call.state === 'input-available' && isWaiting(props) ? call.input.theme : undefined;
  const { addToolOutput } = chat;
  const { toolCallId } = call;

  useEffect(() => {
    if (!wanted) return;
    const previous = currentTheme();
    setTheme(wanted);
    void addToolOutput({ tool: 'setTheme', toolCallId, output: { previous } });
  }, [wanted, toolCallId, addToolOutput]);

  return <Card icon="moon" title="Theme, set by your browser" {...props} />;
}
