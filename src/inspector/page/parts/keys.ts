import type { TargetedKeyboardEvent } from 'preact';

/** Enter in a text area submits its form, and Shift+Enter breaks the line. In JSON, it takes Ctrl or Cmd as well. */
export function submitOnEnter(event: TargetedKeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  if (!event.ctrlKey && !event.metaKey && !(event.target as Element).matches('textarea:not(.json)')) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

/** A held Enter would repeat a call, or go on to decide whatever the focus moves to. Line breaks may repeat. */
export function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !event.repeat || event.shiftKey) return;
  if (!event.ctrlKey && !event.metaKey && (event.target as Element).matches('.json')) return;
  event.preventDefault();
  event.stopPropagation();
}
