import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import type { McpCommand } from './connection-options.js';
import { keepDataExact } from './exact-numbers.js';
import { type ClientSdk, loadStdioClient } from './sdk.js';

/** How long a program gets to exit, before each firmer request. */
const EXIT_WAIT_MS = 2000;

/** Speaks to a program over stdio. The SDK's own transport gives no way to read a message before its numbers are rounded. */
export class ProcessTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];
  #child?: ChildProcess;
  #unfinishedLine = '';

  constructor(
    private readonly sdk: ClientSdk,
    private readonly program: McpCommand,
  ) {}

  async start(): Promise<void> {
    const { command, args = [], env, cwd, stderr = 'inherit' } = this.program;
    // Node's own spawn cannot start npx and its like on Windows.
    const { default: spawn } = await import('cross-spawn');
    const { getDefaultEnvironment } = await loadStdioClient();
    const child = spawn(command, args, {
      env: { ...getDefaultEnvironment(), ...env },
      cwd,
      stdio: ['pipe', 'pipe', stderr],
      windowsHide: true,
    });
    this.#child = child;
    for (const source of [child, child.stdin, child.stdout])
      source?.on('error', (error: Error) => this.onerror?.(error));
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    child.on('close', () => {
      this.#child = undefined;
      this.onclose?.();
    });
    await once(child, 'spawn');
  }

  send(message: JSONRPCMessage): Promise<void> {
    const stdin = this.#child?.stdin;
    if (!stdin) return Promise.reject(new this.sdk.SdkError(this.sdk.SdkErrorCode.NotConnected, 'Not connected'));
    // A broken pipe is reported by the program's exit.
    return new Promise((resolve) => stdin.write(this.sdk.serializeMessage(message), () => resolve()));
  }

  async close(): Promise<void> {
    const child = this.#child;
    if (!child) return;
    this.#child = undefined;
    const closed = new Promise((resolve) => child.once('close', () => resolve(true)));
    child.stdin?.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (await Promise.race([closed, setTimeout(EXIT_WAIT_MS, false, { ref: false })])) return;
      child.kill(signal);
    }
  }

  #read(text: string): void {
    const lines = text.split('\n').map((line, index) => (index === 0 ? this.#unfinishedLine + line : line));
    this.#unfinishedLine = lines.pop() ?? '';
    for (const line of lines) {
      try {
        this.onmessage?.(this.sdk.deserializeMessage(keepDataExact(line)));
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
    if (this.#unfinishedLine.length > this.sdk.STDIO_DEFAULT_MAX_BUFFER_SIZE) {
      this.#child?.stdout?.destroy();
      void this.close();
    }
  }
}
