import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { startTimer } from '../../../src/core/abort.js';
import { type Reusable, Spares } from '../../spares.js';
import { READ_FLAGS } from '../text.js';
import type { Parsed, Task } from './messages.js';
import { PROGRAM } from './program.js';

const MAX_MEMORY_BYTES = 2 ** 30;
/** The limit is on processor time, so that a busy machine refuses nothing. The clock is for a parser that only waits. */
const CLOCK_ALLOWANCE = 10;

/** A process, because a thread's buffers cannot be limited. It never keeps the application running: whoever waits does. */
class Parser implements Reusable {
  alive = true;
  #settle?: (parsed: Parsed) => void;
  readonly #child = spawn(process.execPath, ['-e', PROGRAM, String(process.pid)], {
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    serialization: 'advanced',
    env: { ...process.env, NODE_OPTIONS: '' },
    windowsHide: true,
  });

  constructor() {
    const child = this.#child;
    let printed = '';
    const end = () => {
      this.alive = false;
      this.#settle?.({ fault: printed === 'slow' || printed === 'expands' ? printed : 'unreadable' });
    };
    child.stdout?.on('data', (data) => (printed = String(data)));
    child.on('error', end).on('close', end);
    child.on('message', ({ isBloated, ...parsed }: Parsed & { isBloated: boolean }) => {
      if (isBloated) void this.close();
      this.#settle?.(parsed);
    });
    for (const handle of [child, child.channel, child.stdout as Socket | null]) handle?.unref();
  }

  parse(task: Task): Promise<Parsed> {
    const timer = startTimer(() => void this.close(), CLOCK_ALLOWANCE * Math.max(task.maxParseMs, 1000))?.unref();
    return new Promise<Parsed>((resolve) => {
      this.#settle = resolve;
      this.#child.send({ ...task, flag: READ_FLAGS, maxMemory: MAX_MEMORY_BYTES });
    }).finally(() => clearTimeout(timer));
  }

  keepAlive(): void {
    // It never does.
  }

  close(): Promise<unknown> {
    this.alive = false;
    return Promise.resolve(this.#child.kill('SIGKILL'));
  }
}

const spares = new Spares<Parser>();
let lastTurn = Promise.resolve<Parsed>({});

/** Parses one document at a time, so that many callers need no more memory than one. */
export function parse(task: Task): Promise<Parsed> {
  const turn = lastTurn.then(async () => {
    const parser = spares.take() ?? new Parser();
    const parsed = await parser.parse(task);
    spares.keep(parser);
    return parsed;
  });
  // A process may fail to start, which is no fault of the document.
  return (lastTurn = turn.catch((): Parsed => ({ fault: 'unreadable' })));
}
