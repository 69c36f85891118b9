/// <reference lib="es2024.string" />
import type { Json } from '../core/json.js';
import type { Attachment } from '../core/message.js';
import { hasSecrets, removeSecrets } from '../core/secrets.js';
import { clip } from '../core/text.js';
import type { ToolResult, ToolSuccess } from '../core/tool.js';
import { OPEN, type Shape } from '../schema/shape.js';
import { LEAVES_AS } from './plain-form.js';
import { toJson, writeJson } from './to-json.js';

export const DEFAULT_MAX_RESULT_LENGTH = 50_000;
/** The most of a cut result that is kept for the model to page through. */
const MAX_UNCUT_LENGTH = 1_000_000;
export const UNREADABLE = "Done, but the tool's result could not be turned into text.";

export function cut(text: string, limit: number, overflowed = false): string {
  // Half a surrogate pair is not valid Unicode, and providers refuse it.
  if (text.length <= limit && !overflowed) return text.toWellFormed();
  const kept = clip(text, limit, '').toWellFormed();
  return `${kept}\n[Cut off: only the first ${limit} characters are shown. Ask for less, or for another part.]`;
}

export const isCutOff = (text: string): boolean => /\n\[Cut off: [^\n]*\]$/.test(text.slice(-200));

const UNCUT = Symbol.for('toolwright.uncut');

type Pageable = ToolSuccess & { [UNCUT]?: (shown: string) => string | undefined };

/** More of a result whose text was cut. Whoever has changed that text, as to redact it, has the last word. */
export function uncutTextOf(result: Pageable): string | undefined {
  try {
    return result[UNCUT]?.(result.text);
  } catch {
    return undefined;
  }
}

/** Puts a note before a result's text, and before the rest of it too. */
export function withNote<Result extends ToolResult>(result: Result, note: string): Result {
  const text = `${note}\n${result.text}`;
  const longer = (shown: string) => {
    const uncut = result.ok && shown === text ? uncutTextOf(result) : undefined;
    return uncut && `${note}\n${uncut}`;
  };
  return { ...result, text, [UNCUT]: longer };
}

const textOf = (json: Json): string => (typeof json === 'string' && json !== '' ? json : JSON.stringify(json));

function withoutSecrets(json: Json): Json {
  if (!hasSecrets()) return json;
  if (typeof json === 'string') return removeSecrets(json);
  const text = JSON.stringify(json);
  const clean = removeSecrets(text);
  return clean === text ? json : (JSON.parse(clean) as Json);
}

/** Few callers want more than the text, so the whole of a long result is worked out only when one asks. */
class Success implements ToolSuccess {
  readonly ok = true;
  declare attachments?: Attachment[];
  declare incomplete?: true;
  declare [UNCUT]?: (shown: string) => string | undefined;
  readonly #data: Json | (() => Json);
  #whole?: Json;

  constructor(
    readonly value: unknown,
    readonly text: string,
    data: Json | (() => Json),
  ) {
    this.#data = data;
  }

  get data(): Json {
    try {
      return typeof this.#data === 'function' ? (this.#whole ??= this.#data()) : this.#data;
    } catch {
      this.incomplete = true;
      return null;
    }
  }

  /** An object that was written whole needs no parsing. */
  static parseText(result: ToolSuccess): unknown {
    const data = #data in result && result.#data;
    return data && typeof data === 'object' ? data : JSON.parse(result.text);
  }

  /** A tool that returns a nested call's result passes on only what may leave of it. */
  [LEAVES_AS]() {
    const { ok, data: value, text, attachments, incomplete } = this;
    return { ok, value, text, attachments, incomplete };
  }
}

/** The JSON that a result's text spells. It throws for any other text, such as one that was cut. */
export const jsonIn = (result: ToolSuccess): unknown => Success.parseText(result);

export interface Shown {
  /** What may leave, where that is not the value itself. */
  value: unknown;
  shape: Shape;
}

function longerText({ value, shape }: Shown, text: string): string | undefined {
  const { json = null, writer } = writeJson(value, shape, { room: MAX_UNCUT_LENGTH });
  const longer = cut(removeSecrets(textOf(json)), MAX_UNCUT_LENGTH, writer.overflowed);
  if (text.length >= MAX_UNCUT_LENGTH || longer === text) return undefined;
  // Linked objects are laid out by the room that there is, so the longer text may start otherwise.
  const kept = text.slice(0, text.lastIndexOf('\n['));
  return longer.startsWith(kept) ? longer : `${kept}\n[The result again, from its start:]\n${longer}`;
}

/** For a tool that has cut its own text. */
export function keepUncut(result: Pageable, { shown, whole }: { shown: string; whole: string }): void {
  const { text, value } = result;
  // Middleware that has changed the text, as to redact it, has the last word.
  if (value !== shown) return;
  result[UNCUT] = (current) => (current === text ? longerText({ value: whole, shape: OPEN }, text) : undefined);
}

/** Never throws: the tool has run, and the model must not be told otherwise. */
export function success(
  value: unknown,
  limit = DEFAULT_MAX_RESULT_LENGTH,
  shown: Shown = { value, shape: OPEN },
): ToolSuccess {
  try {
    const { json, writer } = writeJson(shown.value, shown.shape, { room: limit });
    if (json === undefined) return new Success(value, 'Done. The tool returned no value.', null);
    const whole = textOf(json);
    const text = cut(removeSecrets(whole), limit, writer.overflowed);
    const rest = () => withoutSecrets(writer.overflowed ? (writeJson(shown.value, shown.shape).json ?? null) : json);
    const result = new Success(value, text, text === whole ? json : rest);
    if (writer.overflowed || whole.length > limit) {
      result[UNCUT] = (current) => (current === text ? longerText(shown, text) : undefined);
    }
    if (writer.attachments.length > 0) result.attachments = writer.attachments;
    return result;
  } catch {
    return Object.assign(new Success(value, UNREADABLE, null), { incomplete: true as const });
  }
}

/**
 * All of a result that may leave the application: as its `text`, it has only what the return type names and no
 * registered secret, but it is not cut to size.
 *
 * @example
 * if (result.ok) response.json(dataOf(result));
 */
export function dataOf({ data, value, text }: ToolSuccess): Json {
  if (data !== undefined) return data;
  // In a result that was copied or made by hand, the text has the last word on what may leave.
  const json = withoutSecrets(toJson(value));
  if (value === undefined || textOf(json) === text) return json;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}
