import type { ToolPolicy } from '../core/tool.js';

const ignore = (): void => undefined;

/**
 * Orders the calls of one model turn as an agent does, where other runners start them all at once: neighbouring
 * `readOnly` or `concurrent` calls run together, and any other runs alone, with nothing overtaking it.
 */
export class Turn {
  static readonly #byKey = new WeakMap<object, Turn>();
  #lastSolo: Promise<unknown> = Promise.resolve();
  #sinceSolo: Promise<unknown>[] = [];

  /** @param key Any object that a runner gives to all the calls of a turn, and to none of another run. */
  static of(key: object | undefined): Turn {
    if (!key) return new Turn();
    const turn = Turn.#byKey.get(key) ?? new Turn();
    Turn.#byKey.set(key, turn);
    return turn;
  }

  run<T>(tool: ToolPolicy | undefined, call: () => Promise<T>): Promise<T> {
    if (!tool || tool.readOnly || tool.concurrent) {
      const result = this.#lastSolo.then(call);
      this.#sinceSolo.push(result.then(ignore, ignore));
      return result;
    }
    const result = Promise.all([this.#lastSolo, ...this.#sinceSolo.splice(0)]).then(call);
    this.#lastSolo = result.then(ignore, ignore);
    return result;
  }
}
