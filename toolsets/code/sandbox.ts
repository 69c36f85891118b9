import { AsyncResource } from 'node:async_hooks';
import { Worker } from 'node:worker_threads';
import { ToolwrightError, importPeer } from '../../src/index.js';
import { enginePath } from './engine-path.cjs';
import { WORKER } from './programs.js';

export interface Job {
  code: string;
  names: string[];
  help: string;
  maxMemoryBytes: number;
  /** Characters that leave the sandbox: of the log, and of the result. */
  maxLength: number;
  maxCalls: number;
  maxArgumentsLength: number;
}

/** `idle`: the script has nothing left to do or to wait for. `exhausted`: its last request for memory was refused. */
export type SandboxEvent = { exhausted: boolean } & (
  | { type: 'call'; id: number; name: string; text: string }
  | { type: 'log' | 'returned' | 'threw'; text: string }
  | { type: 'idle'; reusable: boolean }
);

const IDLE_MS = 30_000;
/** Far above QuickJS's own stack limit, so that a script meets that one, which it can catch. */
const STACK_MB = 32;

/** A thread that runs one script at a time. Only ending the thread can stop any script, however it is busy. */
export class Sandbox {
  /** Kept for the next script, since starting a thread takes much longer than most scripts do. */
  private static spare?: Sandbox;

  private readonly worker: Worker;
  private listener?: (event: SandboxEvent | Error) => void;
  private expiry?: NodeJS.Timeout;

  private constructor(engine: string) {
    // No loader or environment of the application is passed on.
    const isolated = { execArgv: [], env: {}, resourceLimits: { stackSizeMb: STACK_MB } };
    this.worker = new Worker(WORKER, { eval: true, workerData: engine, ...isolated });
    this.worker.on('message', (event: SandboxEvent) => this.listener?.(event));
    this.worker.on('error', (cause) => {
      const message = `CodeTools: the sandbox failed. Check that this works: node -e "require('quickjs-emscripten')"`;
      this.listener?.(new ToolwrightError('code_sandbox_failed', message, { cause }));
      this.release(false);
    });
  }

  static async acquire(): Promise<Sandbox> {
    const { spare } = Sandbox;
    Sandbox.spare = undefined;
    clearTimeout(spare?.expiry);
    return (
      spare ?? new Sandbox(await importPeer('quickjs-emscripten', 'CodeTools', () => Promise.resolve(enginePath())))
    );
  }

  start(job: Job, listener: (event: SandboxEvent | Error) => void): void {
    // Unbound, it would run in the scope of the call that made the thread, and inherit that caller's guards and context.
    this.listener = AsyncResource.bind(listener);
    this.worker.ref();
    this.worker.postMessage(job);
  }

  answer(json: string): void {
    this.worker.postMessage(json);
  }

  release(reusable: boolean): void {
    this.listener = undefined;
    if (reusable && !Sandbox.spare) {
      Sandbox.spare = this;
      this.worker.unref();
      this.expiry = setTimeout(() => this.release(false), IDLE_MS).unref();
    } else {
      if (Sandbox.spare === this) Sandbox.spare = undefined;
      void this.worker.terminate();
    }
  }
}
