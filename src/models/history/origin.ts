import type { AssistantMessage } from '../../core/message.js';
import { PLAIN_RULES, type Origin, type Recipient } from './rules.js';

/** The key of provider data that says who made the rest of it. */
const ORIGIN = 'origin';

/** Records who made a reply, if it holds anything that only its maker could want back. */
export function markOrigin(message: AssistantMessage, origin: Origin): void {
  if (
    message.provider ||
    message.toolCalls?.some(({ id, provider }) => provider || (id && !PLAIN_RULES.callIds.test(id)))
  )
    (message.provider ??= {})[ORIGIN] = origin;
}

export const isSameOrigin = (one: Origin, other: Origin, anyModel = false): boolean =>
  one.server === other.server && (anyModel || one.model === other.model);

export function makerOf({ provider }: AssistantMessage, recipient: Recipient): 'recipient' | 'another' | 'unknown' {
  const mark = provider?.[ORIGIN] as Origin | undefined;
  if (!mark || !recipient.origin) return recipient.markedOnly ? 'another' : 'unknown';
  return isSameOrigin(mark, recipient.origin, recipient.anyModel) ? 'recipient' : 'another';
}
