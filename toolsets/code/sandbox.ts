import { AsyncResource } from 'node:async_hooks';
import { locatePackage } from '../../src/core/locate-package.js';
import { importPeer } from '../../src/core/optional-peer.js';
import { ToolwrightError } from '../../src/index.js';
import { Spares, Thread } from '../spares.js';
import { WORKER } from './programs.js';

export interface Job {
  code: string;
  /** The field names whose reads are watched. */
  fields: string[];
  names: string[];
  /** Each tool's name and declaration. */
  help: [string, string][];
  /** Of `Math.random`: four 32-bit integers. */
  seed: number[];
  /** When the script first started. */
  time: number;
  maxMemoryBytes: number;
  /** Characters that leave the sandbox: of the log, and of the result. */
  maxLength: number;
  maxCalls: number;
  maxArgumentsLength: number;
}

export interface CallEvent {
  type: 'call';
  id: number;
  name: string;
  text: string;
  /** Its arguments held `undefined` or `NaN`, as a value or in a text. */
  hasHole: boolean;
}

/** `idle`: the script has nothing left to do or to wait for. `exhausted`: its last request for memory was refused. */
export type SandboxEvent = { exhausted: boolean } & (
  | CallEvent
  | { type: 'missed'; name: string; text: string }
  | { type: 'log' | 'returned' | 'threw'; text: string }
  | { type: 'idle'; reusable: boolean }
);

/** Far above QuickJS's own stack limit, so that a script meets that one, which it can catch. */
const STACK_MB = 32;

/** A thread that runs one script at a time. Only ending the thread can stop any script, however it is busy. */
export class Sandbox extends Thread {
  private static readonly spares = new Spares<Sandbox>(1);

  private listener?: (event: SandboxEvent | Error) => void;

  private constructor(engine: string) {
    super(WORKER, { workerData: engine, resourceLimits: { stackSizeMb: STACK_MB } });
    this.on('message', (event: SandboxEvent) => this.listener?.(event));
    this.on('error', (cause) => {
      const message = `CodeTools: the sandbox failed. Check that this works: node -e "require('quickjs-emscripten')"`;
      this.listener?.(new ToolwrightError('code_sandbox_failed', message, { cause }));
    });
  }

  static async acquire(): Promise<Sandbox> {
    const locate = () => Promise.resolve(locatePackage('quickjs-emscripten'));
    return Sandbox.spares.take() ?? new Sandbox(await importPeer('quickjs-emscripten', 'CodeTools', locate));
  }

  start(job: Job, listener: (event: SandboxEvent | Error) => void): void {
    // Unbound, it would run in the scope of the call that made the thread, and inherit that caller's guards and context.
    this.listener = AsyncResource.bind(listener);
    this.postMessage(job);
  }

  answer(json: string): void {
    this.postMessage(json);
  }

  release(reusable: boolean): void {
    this.listener = undefined;
    if (reusable) Sandbox.spares.keep(this);
    else void this.close();
  }
}
