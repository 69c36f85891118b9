import { Journal, messagesEntry } from '../../agent/index.js';
import { digestOf } from '../../core/ids.js';
import { ToolwrightError, type Conversation } from '../../index.js';
import type { RecordStep } from '../protocol.js';
import { read } from '../transfer.js';
import type { Site } from './site.js';

export function conversationOf({ host, step }: Site): Conversation | undefined {
  const named = step.settings.conversation;
  if (!named) return undefined;
  if (host.store) return host.store.conversation(named.id, named);
  throw new ToolwrightError('no_store', `The run has the conversation "${named.id}". Give createWorker its store.`);
}

/** Stores the next revision of the run's entry. Its key follows from its number, so a second attempt changes nothing. */
export async function record({ runId, revision }: RecordStep, site: Site): Promise<null> {
  const { attempt } = site;
  const { entries } = conversationOf(site) as Conversation;
  const keyOf = (number: number) => `entry_${digestOf(runId, String(number))}`;
  const entry = messagesEntry(await read(attempt.workflow, { of: 'messages', id: attempt.id }), keyOf(revision));
  if (revision === 1) {
    if (attempt.isRepeat && (await entries.read({})).some(({ key }) => key === entry.key)) return null;
    await attempt.claim();
  }
  await new Journal(entries, revision === 1 ? undefined : keyOf(revision - 1)).write(entry);
  return null;
}
