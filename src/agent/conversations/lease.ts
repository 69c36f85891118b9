// A lock with a value, on the four operations that every store has.
import { setTimeout as sleep } from 'node:timers/promises';
import { untilAborted } from '../../core/abort.js';
import { newId } from '../../core/ids.js';
import type { Entries, StoredEntry } from './entries.js';
import { newKey } from './entry.js';

export const RENEW_MS = 1000;
/** A holder that cannot renew gives up after this, well before anyone may take its place. */
const GIVE_UP_MS = 5000;
export const EXPIRY_MS = 8000;

export interface Holder {
  id: string;
  /** Tells those who find it taken whether it is for the very thing that they came to do. */
  purpose: string;
  renewedAt: number;
  isToStop?: true;
}

interface Content<Value> {
  revision: number;
  value?: Value | undefined;
  holder?: Holder | undefined;
}

type Row<Value> = Content<Value> & { key: string };

const entryOf = <Value>({ revision, value, holder }: Content<Value>): StoredEntry => ({
  key: newKey(),
  data: JSON.stringify({ revision, value, holder }),
  resumable: false,
});

const isHeld = ({ holder }: Content<unknown>): boolean => !!holder && Date.now() - holder.renewedAt < EXPIRY_MS;

const newest = <Value>(rows: Row<Value>[]): Row<Value> | undefined =>
  rows.reduce<Row<Value> | undefined>((best, row) => (best && best.revision >= row.revision ? best : row), undefined);

/**
 * One entry, changed by compare-and-swap. Two that create it at once make two, and a database may show them in either
 * order. So a taker writes first and then reads them all: of two takers, at least one sees the other and steps back.
 */
export class Lock<Value> {
  constructor(private readonly entries: Entries) {}

  async read(): Promise<{ value?: Value | undefined; holder?: Holder | undefined }> {
    const rows = await this.rows();
    return { value: newest(rows)?.value, holder: rows.find(isHeld)?.holder };
  }

  /** Gives nothing if someone else holds it. */
  async take(purpose: string): Promise<Lease<Value> | undefined> {
    for (;;) {
      const before = await this.rows();
      if (before.some(isHeld)) return undefined;
      const holder = { id: newId('holder'), purpose, renewedAt: Date.now() };
      const row = newest(before);
      const entry = entryOf({ revision: 0, ...row, holder });
      if (!row) await this.entries.append(entry);
      else if (!(await this.entries.replace(row.key, entry))) continue;

      const after = await this.rows();
      if (!after.some((other) => other.holder?.id !== holder.id && isHeld(other))) {
        const { revision = 0, value } = newest(after) ?? {};
        return new Lease(this, holder.id, revision + 1, value);
      }
      await this.change(holder.id, (own) => ({ ...own, holder: undefined }));
      await sleep(Math.random() * 50);
    }
  }

  /** The holder hears of it when it next renews. */
  async askToStop({ id }: Holder): Promise<void> {
    await this.change(id, (own) => ({ ...own, holder: own.holder && { ...own.holder, isToStop: true } }));
  }

  /** Gives the new content, or nothing if that holder has lost its entry. */
  async change(holderId: string, revise: (own: Content<Value>) => Content<Value>): Promise<Content<Value> | undefined> {
    for (;;) {
      const own = (await this.rows()).find(({ holder }) => holder?.id === holderId);
      if (!own) return undefined;
      const revised = revise(own);
      if (await this.entries.replace(own.key, entryOf(revised))) return revised;
    }
  }

  private async rows(): Promise<Row<Value>[]> {
    return (await this.entries.read({})).map(({ key, data }) => ({ ...(JSON.parse(data) as Content<Value>), key }));
  }
}

/** Holds a lock, and renews it until it is released. */
export class Lease<Value> {
  private readonly lost = new AbortController();
  /** Aborted when the holder is asked to stop, or can no longer be sure that it holds the lock. */
  readonly signal = this.lost.signal;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly lock: Lock<Value>,
    private readonly id: string,
    private readonly revision: number,
    public value: Value | undefined,
  ) {
    this.timer = setTimeout(() => void this.renew(), RENEW_MS).unref();
  }

  async save(value: Value | undefined): Promise<void> {
    this.value = value;
    if (!(await this.lock.change(this.id, (own) => ({ ...own, revision: this.revision, value })))) this.lost.abort();
  }

  /** If the store is down, the lock expires instead. */
  async release(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { revision, value } = this;
    await this.lock.change(this.id, () => ({ revision, value })).catch(() => undefined);
  }

  private async renew(): Promise<void> {
    const renewing = this.lock.change(this.id, (own) => ({
      ...own,
      holder: own.holder && { ...own.holder, renewedAt: Date.now() },
    }));
    const renewed = await untilAborted(renewing, AbortSignal.timeout(GIVE_UP_MS)).catch(() => undefined);
    if (!this.timer) return;
    if (!renewed || renewed.holder?.isToStop) this.lost.abort();
    this.timer.refresh();
  }
}
