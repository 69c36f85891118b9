import { spawn, type ChildProcess } from 'node:child_process';

/** `file` is the user's database, and `replica` an empty one in memory. */
export type Target = 'file' | 'replica';

export type Value = string | number | bigint | null;

export type Step =
  | { on: Target; open: string }
  | { on: Target; run: string }
  /** Unlike `run`, it frees its statements at once. */
  | { on: Target; script: string }
  | { on: Target; columnsOf: string }
  /** Rows are dropped once those before them hold `maxLength` characters. */
  | { on: Target; rowsOf: string; maxLength?: number };

export class SqliteError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The driver has no name for 257, which is a missing collation. */
const INVALID = /^(SQLITE_ERROR|UNKNOWN_SQLITE_ERROR_257)$/;

/** For `catch`: passes over a statement that SQLite finds fault with, but not a locked file or a lost process. */
export function ifInvalid<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof SqliteError && INVALID.test(error.code)) return fallback;
    throw error;
  };
}

/** A busy main thread cannot notice that its parent was killed, so a second thread looks. */
const WATCHDOG = `
  const { workerData: parent } = require('node:worker_threads');
  setInterval(() => {
    try { if (process.ppid === parent) return process.kill(parent, 0); } catch {}
    process.kill(process.pid, 'SIGKILL');
  }, 250);`;

/** Text rather than a file, so that it runs the same from source, from either build and under test runners. */
const PROGRAM = `
  const [driver, parent] = process.argv.slice(1);
  const Database = require(driver);
  const databases = {};
  function perform({ on, open, run, script, columnsOf, rowsOf, maxLength = Infinity }) {
    const rows = [];
    if (open) {
      databases[on]?.close();
      databases[on] = new Database(open);
    } else if (run) {
      databases[on].prepare(run).run();
    } else if (script) {
      databases[on].exec(script);
    } else if (columnsOf) {
      rows.push(databases[on].prepare(columnsOf).columns().map((column) => column.name));
    } else {
      // Always read to the end: a statement left open would lock the file's writers out.
      const statement = databases[on].prepare(rowsOf).raw(true).safeIntegers(true);
      for (const row of statement.iterate()) {
        if (maxLength < 0) continue;
        rows.push(row);
        for (const value of row) maxLength -= value?.length ?? 1;
      }
      // A listing stays open even then, and get() is the driver's only way to reset it.
      if (rowsOf.startsWith('EXPLAIN')) statement.get();
    }
    return rows;
  }
  process.on('message', (step) => {
    try { process.send({ rows: perform(step) }); }
    catch ({ code = '', message }) { process.send({ code, message: message.slice(0, 1000) }); }
  });
  new (require('node:worker_threads').Worker)(${JSON.stringify(WATCHDOG)}, { eval: true, workerData: +parent }).unref();`;

type Reply = { rows: Value[][] } | { code: string; message: string };

/** Runs SQLite in a process of its own, because that can be killed mid-query and a thread cannot. */
export class SqliteProcess {
  alive = true;
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  readonly #awaited: ((reply: Reply) => void)[] = [];

  constructor(driverPath: string) {
    this.#child = spawn(process.execPath, ['-e', PROGRAM, driverPath, String(process.pid)], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      env: { ...process.env, NODE_OPTIONS: '' },
      windowsHide: true,
    });
    this.#child.on('message', (reply: Reply) => this.#awaited.shift()?.(reply));
    this.#ended = new Promise((resolve) => {
      const end = (reason: unknown) => {
        this.alive = false;
        const message = `The SQLite process ended (${String(reason)})`;
        for (const settle of this.#awaited.splice(0)) settle({ code: 'ENDED', message });
        resolve();
      };
      this.#child.on('error', end).on('exit', (code, signal) => end(signal ?? code));
    });
  }

  /** Steps run in the order they are sent. */
  async send(step: Step): Promise<Value[][]> {
    if (!this.alive) throw new SqliteError('ENDED', 'The SQLite process has ended');
    const reply = await new Promise<Reply>((resolve) => {
      this.#awaited.push(resolve);
      this.#child.send(step);
    });
    if ('rows' in reply) return reply.rows;
    // These can leave a statement open, which the driver cannot close and which would lock the file's writers out.
    if (reply.code.startsWith('SQLITE_BUSY') || reply.code === 'SQLITE_NOMEM') void this.kill();
    throw new SqliteError(reply.code, reply.message);
  }

  keepAlive(on: boolean): void {
    for (const handle of [this.#child, this.#child.channel]) handle?.[on ? 'ref' : 'unref']();
  }

  kill(): Promise<void> {
    this.alive = false;
    this.#child.kill('SIGKILL');
    return this.#ended;
  }
}
