import type { Writable } from 'node:stream';
import { ToolwrightError, messageOf } from '../../core/errors.js';
import { printable } from '../../core/printable.js';
import { redact } from '../../core/secrets.js';
import type { JsonOptions } from '../options.js';
import { EXIT, errorColors, isTerminal, note, out, printJson } from './output.js';
import { relaunch, resultStream } from './own-stdout.js';

const flushed = (stream: Writable) => new Promise((resolve) => stream.write('', resolve));

/** The frames of an error's stack that are in the developer's own code. */
export function ownFrames(error: unknown): string[] {
  const frames = (error instanceof Error && error.stack?.match(/^ {4}at .*/gm)) || [];
  return frames.filter((frame) => !/node:|node_modules|[\\/]dist[\\/](esm|cjs)[\\/]|<anonymous>\)/.test(frame));
}

export function describeFailure(error: unknown): { code: string; message: string } {
  return { code: error instanceof ToolwrightError ? error.code : 'unexpected', message: redact(messageOf(error)) };
}

export function showFailure(error: unknown): void {
  note(`${errorColors.red('error')} ${printable(describeFailure(error).message)}`);
  const original = error instanceof ToolwrightError ? error.code === 'module_failed' && error.cause : error;
  for (const frame of ownFrames(original)) note(errorColors.dim(printable(frame)));
}

/** Runs a command that gives an exit code, and then ends the process, whatever timers and sockets the module holds. */
export async function runCommand({ json }: JsonOptions, command: () => Promise<number>): Promise<never> {
  // Stands if the module waits for something that can never happen.
  process.exitCode = EXIT.unusable;
  try {
    process.exitCode = await (isTerminal || resultStream ? command() : relaunch());
  } catch (error) {
    if (json) printJson({ error: describeFailure(error) }, 0);
    showFailure(error);
  }
  await Promise.all([flushed(out), flushed(process.stderr)]);
  process.exit();
}
