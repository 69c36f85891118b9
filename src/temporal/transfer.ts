import type { WorkflowHandle } from '@temporalio/client';
import { isRecord } from '../core/json.js';
import { removeSecrets } from '../core/secrets.js';
import { joinPages } from './pages.js';
import { READ, type Answers, type Page, type Topic } from './protocol.js';

/** Small enough that all the results that may be on their way at once cannot overfill a history. */
const MAX_INLINE_BYTES = 200_000;

export const fitsInline = (json: string): boolean => Buffer.byteLength(json) <= MAX_INLINE_BYTES;

export const readPage = (workflow: WorkflowHandle, topic: Topic, offset: number): Promise<Page> =>
  workflow.query<Page, [Topic, number]>(READ, topic, offset);

/** Queries leave nothing in the history. */
export const read = <T extends Topic>(workflow: WorkflowHandle, topic: T): Promise<Answers[T['of']]> =>
  joinPages((offset) => readPage(workflow, topic, offset));

/** A JSON copy that is fit to be stored. Encoded files are left alone, since a match in one would be chance. */
export function withoutSecrets<T>(value: T): T {
  const holdsSecret = (key: string) => removeSecrets(key) !== key;
  const clean = (_key: string, it: unknown) => {
    if (typeof it === 'string') return /^data:[\w/.+-]*;base64,/.test(it) ? it : removeSecrets(it);
    if (!isRecord(it) || !Object.keys(it).some(holdsSecret)) return it;
    return Object.fromEntries(Object.entries(it).map(([key, field]) => [removeSecrets(key), field]));
  };
  return JSON.parse(JSON.stringify(value, clean)) as T;
}
