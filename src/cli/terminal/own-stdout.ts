import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';

const RESULT_FD = 3;

/** In a relaunched process, what leads to the real stdout. */
export const resultStream = process.env.TOOLWRIGHT_RELAUNCHED ? new Socket({ fd: RESULT_FD }) : undefined;
delete process.env.TOOLWRIGHT_RELAUNCHED;
// It closes when the first process is killed or its reader has had enough, and then nobody is listening.
resultStream
  ?.on('error', () => undefined)
  .on('close', () => process.exit())
  .resume()
  .unref();

/**
 * Runs this command again with its stdout joined to stderr, and passes on only its result. Replacing `console.log`
 * would not do: loggers such as pino, and child processes, write to the file descriptor.
 */
export async function relaunch(): Promise<number> {
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: [0, 2, 2, 'pipe'],
    env: { ...process.env, TOOLWRIGHT_RELAUNCHED: '1' },
  });
  const result = child.stdio[RESULT_FD] as Readable;
  result.pipe(process.stdout).on('error', () => result.destroy());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
