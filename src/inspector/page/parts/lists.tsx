import type { TargetedKeyboardEvent } from 'preact';
import { useState } from 'preact/hooks';
import { number } from '../format.js';

/** Makes a list one tab stop, inside which arrows, Home and End choose among the items marked `data-item`. */
export function moveInList(event: TargetedKeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-item]')];
  const at = items.indexOf(event.target as HTMLElement);
  const moves: Record<string, number> = {
    ArrowDown: at + 1,
    ArrowUp: at - 1,
    ...(at >= 0 && { Home: 0, End: items.length - 1 }),
  };
  const item = items[moves[event.key] ?? -1];
  if (!item || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  item.focus();
  item.click();
}

/** The start of a long list, and a button that shows more of it. */
export function useSome<Item>(items: readonly Item[], first: number) {
  const [limit, setLimit] = useState(first);
  const more = items.length > limit && (
    <button class="more" onClick={() => setLimit(limit * 4)}>
      Show more of {number(items.length)}
    </button>
  );
  return [items.slice(0, limit), more] as const;
}
