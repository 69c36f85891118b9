import { onAbort } from '../../src/core/abort.js';
import { removeSecrets, type ToolResult } from '../../src/index.js';
import { cutNote } from './cut-results.js';
import { ScriptError, describeFailure, excerpt, listCalls } from './report.js';
import type { Job, Sandbox, SandboxEvent } from './sandbox.js';
import { replyTo, type ToolCalls } from './tool-calls.js';

export interface CodeLimits {
  /** The time for a script, with the tools that it calls; 30,000 by default. */
  timeoutMs: number;
  /** All of QuickJS's memory for one script: 64 MiB by default, and 16 MiB at least. */
  maxMemoryBytes: number;
  /** Characters of the log, and of the returned value; 10,000 by default. */
  maxLength: number;
  /** Tool calls in one script; 100 by default. */
  maxCalls: number;
}

/** Read past each limit, so that a secret or an oversized call is still seen for what it is. */
const MARGIN = 4096;
const MAX_ARGUMENTS_LENGTH = 2 ** 20;

interface Stop {
  code: string;
  reason: string;
  cause?: unknown;
}

/** Adds an error to a reply whose value is incomplete, so that no script takes a part for the whole. */
function failIfCut(reply: string, name: string, result: ToolResult): string {
  const note = result.ok && cutNote(result.value);
  if (!note) return reply;
  const message = `${name} gave only part of the data. ${note} If a part is enough, catch this and use error.partial.`;
  return `{"error":${JSON.stringify(removeSecrets(message))},${reply.slice(1)}`;
}

/** One script, from its start in a sandbox to what the model is told. */
export class ScriptRun {
  private log = '';
  private returned?: string;
  private ended = false;
  private finish: (outcome?: Stop | Error) => void = () => undefined;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly calls: ToolCalls,
    private readonly limits: CodeLimits,
  ) {}

  async run(script: Pick<Job, 'code' | 'names' | 'help'>, signal: AbortSignal): Promise<string> {
    const { timeoutMs, maxLength } = this.limits;
    const outcome = new Promise<Stop | Error | undefined>((resolve) => (this.finish = resolve));
    const interrupt = (stop: Stop) => {
      this.end(stop);
      this.calls.cancelWrites(stop.cause);
    };
    const reason = `The script was stopped after ${timeoutMs} ms. Look for an endless loop, or do less in one run.`;
    const timer = setTimeout(() => interrupt({ code: 'code_timeout', reason }), timeoutMs);
    const stopListening = onAbort(signal, () => {
      interrupt({ code: 'cancelled', reason: 'The script was cancelled.', cause: signal.reason });
    });
    const lengths = { maxLength: maxLength + MARGIN, maxArgumentsLength: MAX_ARGUMENTS_LENGTH + MARGIN };
    this.sandbox.start({ ...script, ...this.limits, ...lengths }, (event) => this.handle(event));

    const stop = await outcome;
    await this.calls.close();
    clearTimeout(timer);
    stopListening();
    if (!stop) return this.output();
    if (stop instanceof Error) throw stop;
    const { made } = this.calls;
    throw new ScriptError(stop.code, describeFailure(stop.reason, made, this.log), made, stop.cause);
  }

  private end(outcome?: Stop | Error, reusable = false): void {
    if (this.ended) return;
    this.ended = true;
    this.sandbox.release(reusable);
    void this.calls.close();
    this.finish(outcome);
  }

  private handle(event: SandboxEvent | Error): void {
    if (event instanceof Error) this.end(this.calls.made.length > 0 ? this.broken(event) : event);
    else if (event.type === 'call') this.call(event);
    else if (event.type === 'idle')
      this.end(this.returned === undefined ? this.stuck(event) : undefined, event.reusable);
    else if (event.type === 'log') this.log += event.text;
    else if (event.type === 'returned') this.returned = event.text;
    else if (event.exhausted || event.text.startsWith('InternalError: out of memory')) this.end(this.outOfMemory());
    else this.end({ code: 'code_error', reason: `The script failed: ${event.text}` });
  }

  private call({ id, name, text }: { id: number; name: string; text: string }): void {
    const { maxCalls, maxMemoryBytes } = this.limits;
    if (id > maxCalls) {
      this.end({ code: 'code_too_many_calls', reason: `A script makes at most ${maxCalls} calls. Split the job.` });
      return;
    }
    this.calls
      .call(name, text)
      .then((result) => {
        if (!result || this.ended) return;
        const reply = failIfCut(replyTo(id, name, result), name, result);
        // The engine does not check that text from outside fits, so what could not be parsed anyway is not sent.
        if (reply.length > maxMemoryBytes / 4) this.end(this.outOfMemory());
        else this.sandbox.answer(reply);
      })
      .catch((error: unknown) => this.end(this.broken(error)));
  }

  private broken(cause: unknown): Stop {
    return { code: 'code_stopped', reason: 'The script was stopped by an internal error. Tell the user.', cause };
  }

  private stuck({ exhausted }: SandboxEvent): Stop {
    const reason = 'The script waits for a promise that nothing will settle. Only tool calls can be awaited.';
    return exhausted ? this.outOfMemory() : { code: 'code_error', reason };
  }

  private outOfMemory(): Stop {
    const mebibytes = Math.round(this.limits.maxMemoryBytes / 2 ** 20);
    return { code: 'code_out_of_memory', reason: `The script needed over ${mebibytes} MiB. Hold less data at once.` };
  }

  private output(): string {
    const { maxLength } = this.limits;
    const cut = (text: string) =>
      excerpt(text, maxLength, `\n[Cut off at ${maxLength} characters. Return or log less.]`);
    const parts = [cut(this.log.replace(/\n$/, '')), cut(this.returned ?? '')].filter(Boolean);
    if (parts.length === 0) parts.push('The script finished, but returned and logged nothing.');
    // A script can swallow a failure, or never wait for it.
    const failed = this.calls.made.filter(({ readOnly, status }) => !readOnly && status !== 'took effect');
    if (failed.length > 0) parts.push(`Some writes did not succeed.\n${listCalls(failed)}`);
    return parts.join('\n');
  }
}
