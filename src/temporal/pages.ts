// Temporal refuses a payload over 2 MB, so larger values travel as pages of their JSON text. Nothing of Node is used.
import { PAGE_LENGTH, type Page } from './protocol.js';

export const pageOf = (json: string, offset: number): Page => ({
  text: json.slice(offset, offset + PAGE_LENGTH),
  length: json.length,
});

/** What JSON text weighs in a history, where it is itself written as a JSON string. */
export const weightOf = (json: string): number => new TextEncoder().encode(JSON.stringify(json)).length;

/** Joins a value's pages, and starts over if the value changes meanwhile. */
export async function joinPages<T>(fetchPage: (offset: number) => Promise<Page>): Promise<T> {
  let whole = await fetchPage(0);
  while (whole.text.length < whole.length) {
    const { text, length } = await fetchPage(whole.text.length);
    whole = length === whole.length ? { text: whole.text + text, length } : await fetchPage(0);
  }
  return JSON.parse(whole.text) as T;
}
