import { MAY_BE_ROUNDED, parseExactly } from '../core/exact-json.js';
import { isRecord } from '../core/json.js';
import { ToolError } from '../index.js';

const resultOf = (message: unknown) => (isRecord(message) && isRecord(message.result) ? message.result : {});

/** Rewrites a server's message so that the SDK cannot round a tool's data. Elsewhere the protocol needs its numbers. */
export function keepDataExact(json: string): string {
  if (!json.includes('"structuredContent"') || !MAY_BE_ROUNDED.test(json)) return json;
  try {
    const message: unknown = JSON.parse(json);
    const exact = [parseExactly(json)].flat().map(resultOf);
    [message].flat().forEach((one, index) => {
      resultOf(one).structuredContent &&= exact[index]?.structuredContent;
    });
    return JSON.stringify(message);
  } catch {
    return json;
  }
}

/** Past 2^53 and written out in full. A round quantity, such as 1.5e18, has too few digits to have lost any. */
const looksRounded = (value: unknown): value is number =>
  typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d{10,}[1-9]0*$/.test(String(value));

/** For data that another parser has read: an integer that may have lost digits says so. */
export function markRounded(data: unknown): unknown {
  const mark = (_key: string, value: unknown) =>
    looksRounded(value) ? `about ${value} (its last digits are unknown)` : value;
  return JSON.parse(JSON.stringify(data), mark);
}

/** A script, or a schema's default, can round an id. The server would take it for another. */
export function refuseRounded(value: unknown): void {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(refuseRounded);
  if (!looksRounded(value)) return;
  throw new ToolError(
    `${value} is too large to be held exactly as a number, so the call did not run. If it is an id, send its digits as a string.`,
    { code: 'invalid_arguments' },
  );
}
