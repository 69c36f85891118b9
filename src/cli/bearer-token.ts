import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Compares in constant time, so that the wait for an answer tells nothing of the token. */
export function hasBearerToken({ headers }: IncomingMessage, token: string): boolean {
  return timingSafeEqual(digest(/^Bearer (.+)/i.exec(headers.authorization ?? '')?.[1] ?? ''), digest(token));
}
