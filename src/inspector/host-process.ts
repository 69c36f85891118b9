import { type ChildProcess, fork } from 'node:child_process';
import { builtFile } from '../core/built-file.js';
import { printable } from '../core/printable.js';
import type { FromHost, HostOptions, ToHost } from './host/messages.js';

const GRACE_MS = 2000;

/** The process that has one version of the module loaded. If it dies, that is reported as a `failed` message. */
export class HostProcess {
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  #isOver = false;

  constructor(options: HostOptions, onMessage: (message: FromHost) => void) {
    const child = fork(builtFile('esm/cli/inspector-host.js'), { stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
    this.#child = child;
    // Standard output is kept for the address, which a script may be reading.
    for (const output of [child.stdout, child.stderr]) {
      output?.setEncoding('utf8').on('data', (text: string) => process.stderr.write(printable(text)));
    }
    const receive = (message: FromHost) => {
      if (this.#isOver) return;
      this.#isOver = message.type === 'failed';
      onMessage(message);
    };
    child.on('message', receive);
    this.#exited = new Promise((resolve) => {
      const end = (how: string) => {
        const error = { code: 'module_exited', message: `The process that runs ${options.file} ${how}.` };
        // Its last messages may still be on their way.
        setImmediate(receive, { type: 'failed', error });
        resolve();
      };
      child.once('exit', (code, signal) => end(signal ? `was ended by ${signal}` : `exited with code ${code ?? 0}`));
      child.on('error', ({ message }) => end(`failed: ${message}`));
    });
    this.send({ type: 'load', options });
  }

  send(message: ToHost): void {
    // A failure to send means that the process has gone, which its exit reports.
    this.#child.send(message, () => undefined);
  }

  /** Resolves once it has let go of its ports and files, which the next version may need. */
  async stop(signal?: 'SIGKILL'): Promise<void> {
    this.#isOver = true;
    this.#child.kill(signal);
    const force = setTimeout(() => this.#child.kill('SIGKILL'), GRACE_MS);
    await this.#exited;
    clearTimeout(force);
  }
}
