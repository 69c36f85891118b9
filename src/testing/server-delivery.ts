import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * `reset` drops the connection, `stall` goes silent, `cut` ends the response cleanly but early, and `error` reports a
 * failure inside a 200.
 */
export type Fault = 'reset' | 'stall' | 'cut' | 'error';

export interface Delivery {
  fault?: Fault;
  /** How many events are sent before the fault: by default, half. At 0, a reset or stall precedes even the headers. */
  after?: number;
  /** The wait before the response begins. */
  delayMs?: number;
  /** The wait before each streamed event. */
  paceMs?: number;
  headers?: Record<string, string>;
}

export interface Payload {
  status: number;
  contentType: string;
  pieces: string[];
  /** The most pieces that still leave the reply unfinished. */
  unfinished: number;
  /** Sent for an `error` fault. */
  errorPiece: string;
}

export function eventText(event: object | string): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

/** Rejects when the client hangs up during a wait. */
export async function deliver(
  response: ServerResponse,
  payload: Payload,
  delivery: Delivery,
  signal: AbortSignal,
): Promise<void> {
  const { pieces, unfinished } = payload;
  const { fault, after = Math.ceil(unfinished / 2), delayMs, paceMs, headers } = delivery;
  if (delayMs) await sleep(delayMs, undefined, { signal });
  response.writeHead(payload.status, { 'content-type': payload.contentType, ...headers });

  const sent = fault ? pieces.slice(0, Math.min(after, unfinished)) : pieces;
  for (const piece of paceMs || sent.length === 0 ? sent : [sent.join('')]) {
    if (paceMs) await sleep(paceMs, undefined, { signal });
    // Waits for the flush, since a reset would discard what is still buffered.
    await new Promise((resolve) => response.write(piece, resolve));
  }
  if (fault === 'reset') response.destroy();
  else if (fault !== 'stall') response.end(fault === 'error' ? payload.errorPiece : undefined);
}
