import { type Signal, effect, signal } from '@preact/signals';

/** Within a list, a blank would otherwise come back as `null`. */
function packed(this: unknown, _key: string, value: unknown): unknown {
  if (value instanceof Map) return { entries: [...value] };
  return value === undefined && Array.isArray(this) ? '' : value;
}

function unpacked(_key: string, value: unknown): unknown {
  const { entries } = Object(value) as { entries?: unknown };
  return Array.isArray(entries) ? new Map(entries as [string, unknown][]) : value;
}

/** What has been typed, which outlives a refresh of this tab. */
export function kept<Value>(name: string, initial: Value): Signal<Value> {
  const stored = sessionStorage.getItem(name);
  const state = signal(stored === null ? initial : (JSON.parse(stored, unpacked) as Value));
  effect(() => {
    try {
      sessionStorage.setItem(name, JSON.stringify(state.value, packed));
    } catch {
      // It is too large to keep, and an older value must not come back in its place.
      sessionStorage.removeItem(name);
    }
  });
  return state;
}
