const KEY = '"content":';
/** Some servers put something new in every event, and are not worth watching for long. */
const MOST_MISSES = 8;
// eslint-disable-next-line no-control-regex -- JSON forbids them in a string.
const NEEDS_PARSING = /["\\\0-\x1f]/;

/** Most servers send one event over and over, with other text in it. Parsing the rest again is half a stream's cost. */
export class TextEnvelope {
  #before = '';
  #after = '';
  #misses = 0;

  /** @param data An event that holds `text` as its content, and nothing else of note. */
  learn(data: string, text: string): void {
    if (++this.#misses > MOST_MISSES) return;
    const start = data.indexOf(KEY) + KEY.length;
    const literal = JSON.stringify(text);
    if (data.includes(KEY, start) || !data.startsWith(literal, start)) return;
    [this.#before, this.#after] = [data.slice(0, start + 1), data.slice(start + literal.length - 1)];
  }

  /** The text of an event that differs in nothing else from the one that was learnt. */
  textIn(data: string): string | undefined {
    const [start, end] = [this.#before.length, data.length - this.#after.length];
    if (start === 0 || start >= end || data.slice(0, start) !== this.#before || data.slice(end) !== this.#after)
      return undefined;
    const text = data.slice(start, end);
    if (NEEDS_PARSING.test(text)) return undefined;
    this.#misses = 0;
    return text;
  }
}
