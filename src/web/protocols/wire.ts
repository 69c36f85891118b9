import { isRecord } from '../../core/json.js';
import { badRequest } from '../protocol.js';

export const SSE_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

/** JSON has no bare line break, so no text can end its frame early. */
export const frame = (event: object): string => `data: ${JSON.stringify(event)}\n\n`;

/** Frames for events that differ only in their `delta`. The rest is serialised once. */
export function deltaFrames(fields: object): (delta: string) => string {
  const head = `data: ${JSON.stringify(fields).slice(0, -1)},"delta":`;
  return (delta) => `${head}${JSON.stringify(delta)}}\n\n`;
}

export type Fields = Record<string, unknown>;

export function objectAt(value: unknown, where: string): Fields {
  if (!isRecord(value)) throw badRequest(`${where} must be an object.`);
  return value;
}

export function textAt(value: unknown, where: string): string {
  if (typeof value !== 'string') throw badRequest(`${where} must be a string.`);
  return value;
}

export const optionalTextAt = (value: unknown, where: string): string | undefined =>
  value === undefined || value === null ? undefined : textAt(value, where);

export function objectsAt(value: unknown, where: string): Fields[] {
  if (!Array.isArray(value)) throw badRequest(`${where} must be a list.`);
  return value.map((item) => objectAt(item, `Each of ${where}`));
}
