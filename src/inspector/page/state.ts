// The page's mirror of what the server knows.
import { computed, signal } from '@preact/signals';
import { groupBy } from '../../cli/group-by.js';
import type { Call, Catalog, ChatStatus, Entry, Span, Status, Update } from '../protocol.js';

export const status = signal<Status>();
export const catalog = signal<Catalog>();
export const calls = signal<ReadonlyMap<string, Call>>(new Map());
export const chat = signal<ChatStatus>({ runId: '', running: false, approvals: [] });
export const entries = signal<readonly Entry[]>([]);

/** The spans of each run by their ids, oldest run first. The inner maps change in place, since they may be large. */
export const runs = signal<ReadonlyMap<string, Map<string, Span>>>(new Map());

export const findingsByTool = computed(() => groupBy(catalog.value?.findings ?? [], ({ tool = [] }) => tool));

export function apply(update: Update): void {
  switch (update.type) {
    case 'status':
      status.value = update.status;
      break;
    case 'catalog':
      catalog.value = update.catalog;
      break;
    case 'chat':
      chat.value = update.chat;
      break;
    case 'call':
      calls.value = new Map(calls.value).set(update.call.tool, update.call);
      break;
    case 'new_chat':
      entries.value = [];
      break;
    case 'entry':
      entries.value = entries.value.toSpliced(update.entry.index, 1, update.entry);
      break;
    case 'text': {
      const entry = entries.value[update.index];
      if (entry?.kind === 'assistant') apply({ type: 'entry', entry: { ...entry, text: entry.text + update.text } });
      break;
    }
    case 'span': {
      const { span } = update;
      const spans = runs.value.get(span.runId) ?? new Map<string, Span>();
      runs.value = new Map(runs.value).set(span.runId, spans.set(span.id, span));
      break;
    }
    case 'forget':
      runs.value = new Map([...runs.value].filter(([id]) => id !== update.runId));
      break;
  }
}

/** Before a new connection, which sends everything again. */
export function forgetAll(): void {
  calls.value = new Map();
  runs.value = new Map();
  entries.value = [];
}
