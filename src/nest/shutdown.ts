import { setTimeout as delay } from 'node:timers/promises';
import { Inject, Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { onAbort } from '../core/abort.js';
import { TOOLWRIGHT_OPTIONS, type ToolwrightOptions } from './options.js';

const DEFAULT_TIMEOUT_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Cancels the work in flight when the application closes, and waits for it to stop. */
@Injectable()
export class Shutdown implements OnModuleDestroy {
  private readonly controller = new AbortController();
  private readonly inFlight = new Set<Promise<unknown>>();
  private stopped?: Promise<void>;
  readonly signal = this.controller.signal;

  constructor(@Inject(TOOLWRIGHT_OPTIONS) private readonly options: ToolwrightOptions) {
    // Keeps the shared listener in place, so that each call does not add and remove it.
    onAbort(this.signal, () => undefined);
  }

  waitFor<T>(work: Promise<T>): Promise<T> {
    const forget = () => this.inFlight.delete(work);
    this.inFlight.add(work);
    work.then(forget, forget);
    return work;
  }

  onModuleDestroy(): Promise<void> {
    return (this.stopped ??= this.stop());
  }

  private async stop(): Promise<void> {
    this.controller.abort(new Error('The application is shutting down.'));
    const { shutdownTimeoutMs = DEFAULT_TIMEOUT_MS } = this.options;
    const timer = new AbortController();
    const timeout = delay(Math.min(shutdownTimeoutMs, LONGEST_TIMER_MS), 'late', { signal: timer.signal });
    const first = await Promise.race([Promise.allSettled(this.inFlight), timeout]);
    timer.abort();
    if (first === 'late') new Logger('Toolwright').warn(`Tools were still working after ${shutdownTimeoutMs} ms.`);
  }
}
