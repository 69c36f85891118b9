import {
  ApplicationFailure,
  condition,
  defineSignal,
  defineUpdate,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { joinPages } from '../pages.js';
import { PAGE, PAGE_LENGTH, RESERVE, type Page, type Parcel } from '../protocol.js';

/** Temporal ends a workflow whose history passes 50 MB. The rest is kept for the small results that are under way. */
const MAX_HISTORY_BYTES = 35_000_000;

/** Receives the values that arrive in pages. */
export class Inbox {
  private readonly pages = new Map<string, Map<number, Page>>();
  private readonly reserved = new Map<string, number>();

  constructor() {
    setHandler(defineSignal<[string, number, Page]>(PAGE), (key, offset, page) => {
      this.pages.set(key, (this.pages.get(key) ?? new Map<number, Page>()).set(offset, page));
    });
    setHandler(defineUpdate<boolean, [string, number]>(RESERVE), (key, bytes) => {
      const taken = [...this.reserved.values()].reduce((sum, it) => sum + it, workflowInfo().historySize);
      if (taken + bytes <= MAX_HISTORY_BYTES) this.reserved.set(key, bytes);
      return this.reserved.has(key);
    });
  }

  async open<T>(parcel: Parcel<T>): Promise<T> {
    if ('value' in parcel) return parcel.value;
    const { key } = parcel;
    if (!this.isWhole(key) && !(await condition(() => this.isWhole(key), '10 minutes'))) {
      const message = "The process that started this run stopped before it had sent all of the run's input.";
      throw ApplicationFailure.nonRetryable(message, 'input_incomplete');
    }
    const pages = this.pages.get(key);
    this.pages.delete(key);
    this.reserved.delete(key);
    return await joinPages((offset) => Promise.resolve(pages?.get(offset) as Page));
  }

  private isWhole(key: string): boolean {
    const pages = this.pages.get(key);
    return !!pages && pages.size * PAGE_LENGTH >= (pages.get(0)?.length ?? Infinity);
  }
}
