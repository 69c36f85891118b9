// Temporal refuses a payload over 2 MB, so larger values travel as pages of their JSON text. Nothing of Node is used.
import type { Delivery, Page } from './protocol.js';

/** Leaves room for what a payload codec adds. */
const MAX_PAGE_BYTES = 1_500_000;
/** No character of JSON text weighs more. */
const MAX_CHARACTER_BYTES = 3;

/** What JSON text weighs in a history, where it is itself written as a JSON string. */
export const weightOf = (json: string): number => new TextEncoder().encode(JSON.stringify(json)).length;

export const fitsOnePage = (json: string): boolean =>
  json.length * MAX_CHARACTER_BYTES <= MAX_PAGE_BYTES ||
  (json.length <= MAX_PAGE_BYTES && weightOf(json) <= MAX_PAGE_BYTES);

/** The longer page suits the usual large value, an encoded file. */
export function pageOf(json: string, offset: number): Page {
  const long = json.slice(offset, offset + 0.95 * MAX_PAGE_BYTES);
  return { text: fitsOnePage(long) ? long : long.slice(0, MAX_PAGE_BYTES / MAX_CHARACTER_BYTES), length: json.length };
}

export function* deliveriesOf(key: string, json: string): Generator<Delivery> {
  const bytes = weightOf(json);
  for (let offset = 0; offset < json.length;) {
    const page = pageOf(json, offset);
    yield { ...page, key, offset, bytes };
    offset += page.text.length;
  }
}

/** Joins a value's pages, and starts over if the value changes meanwhile. */
export async function joinPages<T>(fetchPage: (offset: number) => Promise<Page>): Promise<T> {
  let whole = await fetchPage(0);
  while (whole.text.length < whole.length) {
    const { text, length } = await fetchPage(whole.text.length);
    whole = length === whole.length ? { text: whole.text + text, length } : await fetchPage(0);
  }
  return JSON.parse(whole.text) as T;
}
