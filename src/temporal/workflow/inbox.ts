import {
  ApplicationFailure,
  condition,
  defineSignal,
  defineUpdate,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { INPUT_PAGE, RESULT_PAGE, type Delivery, type Parcel } from '../protocol.js';

/** Temporal ends a workflow whose history passes 50 MB. The rest is kept for the small results that are under way. */
const MAX_HISTORY_BYTES = 35_000_000;

/** Receives the values that arrive in pages. */
export class Inbox {
  private readonly arriving = new Map<string, Omit<Delivery, 'key' | 'offset'>>();

  constructor() {
    const receive = ({ key, offset, ...page }: Delivery) => {
      const text = this.arriving.get(key)?.text ?? '';
      // Pages are sent one after another, but one may be sent twice.
      if (offset === text.length) this.arriving.set(key, { ...page, text: text + page.text });
    };
    const validator = ({ offset, bytes }: Delivery) => {
      if (offset > 0 || workflowInfo().historySize + this.expectedBytes + bytes <= MAX_HISTORY_BYTES) return;
      throw ApplicationFailure.nonRetryable('The history has no room for this result.', 'run_too_large');
    };
    setHandler(defineSignal<[Delivery]>(INPUT_PAGE), receive);
    setHandler(defineUpdate<unknown, [Delivery]>(RESULT_PAGE), receive, { validator });
  }

  async open<T>(parcel: Parcel<T>): Promise<T> {
    if ('value' in parcel) return parcel.value;
    const isWhole = () => {
      const value = this.arriving.get(parcel.key);
      return !!value && value.text.length === value.length;
    };
    if (!isWhole() && !(await condition(isWhole, '10 minutes'))) {
      const message = "The process that started this run stopped before it had sent all of the run's input.";
      throw ApplicationFailure.nonRetryable(message, 'input_incomplete');
    }
    const json = this.arriving.get(parcel.key)?.text ?? '';
    this.arriving.delete(parcel.key);
    return JSON.parse(json) as T;
  }

  private get expectedBytes(): number {
    return [...this.arriving.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }
}
