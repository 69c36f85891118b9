import { EDIT_NOTE, isStandIn, wasDenied, wholeText } from '../agent/index.js';
import type { Json } from '../core/json.js';
import type { ToolMessage } from '../core/message.js';
import { isCutOff } from '../registry/index.js';
import type { CallOutcome } from './protocol.js';
import { fileOf } from './question.js';

export type Result = Omit<ToolMessage, 'role' | 'callId'>;

export const FAILED: CallOutcome = { status: 'error', error: 'The tool failed.' };
const TOO_LARGE: CallOutcome = { status: 'error', error: 'The tool ran, but its result is too large to show.' };
const NO_VALUE = 'Done. The tool returned no value.';

/** Text that is not JSON stays text. */
export function parsed(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}

export const inputOf = (written: string): Json => (written.trim() ? parsed(written) : {});

/** Parts a result from the lines before it, which tell the model of arguments that an approver has changed. */
export function withoutEdits({ name, content }: Result): { text: string; edit?: Json } {
  let [text, edit]: [string, Json | undefined] = [content, undefined];
  for (let note; (note = EDIT_NOTE.exec(text)); text = text.slice(note[0].length)) {
    if (note[1] === name) edit ??= parsed(note[2] ?? '');
  }
  return { text, edit };
}

/** Made from the text that the model can read, so the page gets no more than that, live or after a reload. */
export function outcomeOf(result: Result): CallOutcome {
  const { isError, shownAs, attachments } = result;
  const { text } = withoutEdits({ ...result, content: wholeText({ ...result, role: 'tool', callId: '' }) });
  if (wasDenied(result)) return { status: 'denied' };
  if (isError) {
    return shownAs === 'error' || isStandIn(result) ? { status: 'error', error: text.replace(/^Error: /, '') } : FAILED;
  }
  const value = shownAs === 'text' && text !== '""' ? text : text === NO_VALUE ? null : parsed(text);
  // Part of an object is no value of the type that the page was built for.
  if (shownAs !== 'text' && value === text && /^[[{]/.test(text) && isCutOff(text)) return TOO_LARGE;
  return attachments ? { status: 'ok', value, files: attachments.map(fileOf) } : { status: 'ok', value };
}
