import { resolve } from 'node:path';
import type { ConversationStore, Decision } from '../index.js';
import { curePaths } from './cure-paths.js';
import { FileWatcher } from './file-watcher.js';
import { HostProcess } from './host-process.js';
import type { FromHost, HostOptions, Job, JobEnd, Progress, StoreRequest } from './host/messages.js';
import type { Catalog, Fault, Publish, Status, Update } from './protocol.js';
import type { RunLog } from './run-log.js';

const SETTLE_MS = 50;
const CANCEL_GRACE_MS = 3000;
const CANCELLED = { code: 'cancelled', message: 'It was cancelled before it started.' };
const STUCK = {
  code: 'module_stuck',
  message: 'A call would not stop, so the process that runs the module was ended.',
};
const REPLACED = { code: 'cancelled', message: 'The module was reloaded before this ended.' };

export interface JobListener {
  onProgress(progress: Progress): void;
  onEnd(end: JobEnd): void;
}

/** The module as last saved. Work that has started finishes on the old code, and work that has not waits for the new. */
export class LiveModule {
  #status: Status;
  #catalog?: Catalog;
  #host?: HostProcess;
  #loads = 0;
  #loadedAt = 0;
  #settling?: NodeJS.Timeout;
  #files: Set<string>;
  readonly #jobs = new Map<string, { job: Job; listener: JobListener; started?: boolean }>();
  readonly #watcher = new FileWatcher(() => {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.reload(), SETTLE_MS);
  });

  constructor(
    private readonly options: HostOptions,
    private readonly store: ConversationStore,
    private readonly runs: RunLog,
    private readonly publish: Publish,
  ) {
    this.#status = { file: options.file, phase: 'loading', version: 0 };
    this.#files = new Set([resolve(options.file), resolve('tsconfig.json')]);
  }

  get catalog(): Catalog | undefined {
    return this.#catalog;
  }

  get version(): number {
    return this.#loads;
  }

  *snapshot(): Iterable<Update> {
    yield { type: 'status', status: this.#status };
    if (this.#catalog) yield { type: 'catalog', catalog: this.#catalog };
  }

  reload(): void {
    if (this.#started().length > 0) this.#enter('draining');
    else void this.#load();
  }

  start(runId: string, job: Job, listener: JobListener): void {
    this.#jobs.set(runId, { job, listener });
    if (this.#status.phase === 'ready') this.#dispatch();
    else if (this.#status.phase === 'failed') this.reload();
  }

  decide(runId: string, decision: Decision): void {
    this.#host?.send({ type: 'decide', runId, decision });
  }

  cancel(runId: string): void {
    const entry = this.#jobs.get(runId);
    if (!entry?.started) {
      this.#end(runId, { error: CANCELLED });
      return;
    }
    this.#host?.send({ type: 'cancel', runId });
    // A tool in an endless loop never reads that message.
    setTimeout(() => {
      if (this.#jobs.get(runId) === entry) this.#fail(STUCK);
    }, CANCEL_GRACE_MS).unref();
  }

  async close(): Promise<void> {
    this.#loads++;
    this.#watcher.watch([]);
    clearTimeout(this.#settling);
    await this.#host?.stop();
  }

  #started(): string[] {
    return [...this.#jobs].flatMap(([runId, { started }]) => (started ? runId : []));
  }

  #enter(phase: Status['phase'], error?: Fault): void {
    const waitsFor = phase === 'draining' ? this.#started() : undefined;
    this.#status = { file: this.options.file, phase, version: this.#loads, waitsFor, error };
    this.publish({ type: 'status', status: this.#status });
  }

  async #load(): Promise<void> {
    const load = ++this.#loads;
    this.#enter('loading');
    this.#watcher.watch(this.#files);
    await this.#host?.stop();
    if (load !== this.#loads) return;
    this.runs.abandon(REPLACED);
    this.#loadedAt = Date.now();
    this.#host = new HostProcess(this.options, (message) => this.#receive(message));
  }

  #receive(message: FromHost): void {
    switch (message.type) {
      case 'ask':
        void this.#answer(message);
        break;
      case 'files':
        this.#files = new Set([...this.#files, ...message.files]);
        this.#watcher.watch(this.#files, this.#status.phase === 'loading' ? this.#loadedAt : undefined);
        break;
      case 'loaded':
        this.#catalog = message.catalog;
        this.publish({ type: 'catalog', catalog: message.catalog });
        this.#enter('ready');
        this.#dispatch();
        break;
      case 'failed':
        this.#fail(message.error);
        break;
      case 'span':
        this.runs.add(message.span, message.prompt);
        break;
      case 'progress':
        this.#jobs.get(message.runId)?.listener.onProgress(message.progress);
        break;
      case 'end':
        this.#end(message.runId, message.end);
        break;
    }
  }

  #dispatch(): void {
    for (const [runId, entry] of this.#jobs) {
      if (!entry.started) this.#host?.send({ type: 'start', runId, job: entry.job });
      entry.started = true;
    }
  }

  #end(runId: string, end: JobEnd): void {
    const entry = this.#jobs.get(runId);
    this.#jobs.delete(runId);
    entry?.listener.onEnd(end);
    if (this.#status.phase === 'draining') this.reload();
  }

  async #answer({ id, request }: FromHost & { type: 'ask' }): Promise<void> {
    const store = this.store as Record<StoreRequest['method'], (...args: StoreRequest['args'][number][]) => unknown>;
    const host = this.#host;
    const value = request && (await store[request.method](...request.args));
    host?.send({ type: 'answer', id, value });
  }

  #fail(error: Fault): void {
    const wasChanged = this.#status.phase === 'draining';
    // A module's own handler of the gentler signal would let the call go on.
    void this.#host?.stop(error === STUCK ? 'SIGKILL' : undefined);
    this.#enter('failed', error);
    this.runs.abandon(error, error === STUCK ? 'stopped' : 'error');
    for (const [runId, { job, started }] of [...this.#jobs]) {
      const caution = started ? ' Calls that had started may have taken effect.' : '';
      // A message or a decision waits for the next version that loads.
      if (started || job.kind === 'call') this.#end(runId, { error: { ...error, message: error.message + caution } });
    }
    this.#watcher.watch(curePaths(error, this.#files), this.#loadedAt);
    if (wasChanged) this.reload();
  }
}
