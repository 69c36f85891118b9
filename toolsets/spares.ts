import { Worker, type WorkerOptions } from 'node:worker_threads';

const IDLE_MS = 30_000;

/** A thread, process or connection, which takes longer to start than most jobs do. */
export interface Reusable {
  readonly alive: boolean;
  /** Whether it keeps the process running. */
  keepAlive(on: boolean): void;
  /** Also stops whatever is running. */
  close(): Promise<unknown>;
}

/** Keeps idle ones for a while, during which they keep no process alive. */
export class Spares<T extends Reusable> {
  private readonly idle = new Map<T, NodeJS.Timeout>();

  constructor(
    private readonly most = Infinity,
    private readonly idleMs = IDLE_MS,
  ) {}

  take(): T | undefined {
    for (const spare of this.idle.keys()) if (this.wake(spare).alive) return spare;
    return undefined;
  }

  keep(spare: T): void {
    if (!spare.alive) return;
    if (this.idle.size >= this.most) return void spare.close();
    spare.keepAlive(false);
    this.idle.set(spare, setTimeout(() => void this.wake(spare).close(), this.idleMs).unref());
  }

  async close(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((spare) => this.wake(spare).close()));
  }

  private wake(spare: T): T {
    clearTimeout(this.idle.get(spare));
    this.idle.delete(spare);
    spare.keepAlive(true);
    return spare;
  }
}

/** Runs a program that may never yield. No loader or environment of the application is passed on. */
export class Thread extends Worker implements Reusable {
  alive = true;

  constructor(program: string, options?: WorkerOptions) {
    super(program, { eval: true, execArgv: [], env: {}, ...options });
    this.on('error', () => (this.alive = false));
  }

  keepAlive(on: boolean): void {
    this[on ? 'ref' : 'unref']();
  }

  close(): Promise<unknown> {
    this.alive = false;
    return this.terminate();
  }
}
