import { onAbort } from '../../src/core/abort.js';
import type { ToolContext, ToolResult } from '../../src/index.js';
import type { Compiled } from './check/compile.js';
import { resultType } from './declarations.js';
import { MissedFields } from './missed-fields.js';
import { KEPT_LENGTH, showOutput } from './output.js';
import type { ScriptRecord } from './record.js';
import { ScriptError, describeFailure, listCalls } from './report.js';
import type { CallEvent, Job, Sandbox, SandboxEvent } from './sandbox.js';
import { replyTo, type ToolCalls } from './tool-calls.js';

export interface CodeLimits {
  /** The time for a script, with the tools that it calls; 30,000 by default. */
  timeoutMs: number;
  /** All of QuickJS's memory for one script: 64 MiB by default, and 16 MiB at least. A result may take an eighth. */
  maxMemoryBytes: number;
  /** Characters that the model is shown of the log, and of the returned value; 10,000 by default. */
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

export interface Script extends Compiled, Pick<Job, 'names' | 'help' | 'seed' | 'time'> {
  /** It has run before, as far as a pause. */
  isResumed: boolean;
}

/** One script, from its start in a sandbox to what the model is told. */
export class ScriptRun {
  private log = '';
  private returned?: string;
  private ended = false;
  private finish: (outcome?: Stop | Error) => void = () => undefined;
  private lastAnswer: Promise<unknown> = Promise.resolve();
  private readonly missed: MissedFields;
  private readonly readsClock: boolean;

  constructor(
    private readonly script: Script,
    private readonly sandbox: Sandbox,
    private readonly calls: ToolCalls,
    private readonly record: ScriptRecord,
    private readonly limits: CodeLimits,
  ) {
    this.missed = new MissedFields(script.reads, (name) => resultType(calls.toolNamed(name)));
    this.readsClock = /Date|performance/.test(script.code);
  }

  async run(ctx: ToolContext): Promise<string> {
    const { signal } = ctx;
    const { timeoutMs, maxLength } = this.limits;
    const outcome = new Promise<Stop | Error | undefined>((resolve) => (this.finish = resolve));
    const interrupt = (stop: Stop) => {
      this.end(stop);
      this.calls.cancel(stop.cause);
    };
    const reason = `The script was stopped after ${timeoutMs} ms. Look for an endless loop, or do less in one run.`;
    const timer = setTimeout(() => interrupt({ code: 'code_timeout', reason }), timeoutMs);
    const stopListening = onAbort(signal, () => {
      interrupt({ code: 'cancelled', reason: 'The script was cancelled.', cause: signal.reason });
    });
    const kept = Math.max(maxLength, KEPT_LENGTH);
    const lengths = { maxLength: kept + MARGIN, maxArgumentsLength: MAX_ARGUMENTS_LENGTH + MARGIN };
    const fields = this.script.code.includes('tools') ? this.script.reads.fields.map(({ name }) => name) : [];
    this.sandbox.start({ ...this.script, fields, ...this.limits, ...lengths }, (event) => this.handle(event));

    const stop = await outcome;
    await this.calls.close();
    clearTimeout(timer);
    stopListening();
    if (!stop) return showOutput({ log: this.log, returned: this.returned ?? '', notes: this.notes() }, maxLength, ctx);
    if (stop instanceof Error) throw stop;
    const { made } = this.calls;
    const why = [stop.reason, ...(stop.code === 'code_error' ? this.missed.notes() : [])].join('\n');
    throw new ScriptError(stop.code, describeFailure(why, made, this.log, this.script.isResumed), made, stop.cause);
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
    else if (event.type === 'missed') this.missed.add(event.name, event.text);
    else if (event.type === 'idle')
      this.end(this.returned === undefined ? this.stuck(event) : undefined, event.reusable);
    else if (event.type === 'log') this.log += event.text;
    else if (event.type === 'returned') this.returned = event.text;
    else if (event.exhausted || event.text.startsWith('InternalError: out of memory')) this.end(this.outOfMemory());
    else this.end({ code: 'code_error', reason: `The script failed: ${this.withWrittenLine(event.text)}` });
  }

  private withWrittenLine(text: string): string {
    return text.replace(/(?<=\(line )\d+(?=\)$)/, (line) => String(this.script.lines[Number(line) - 1] ?? line));
  }

  private call({ id, name, text, hasHole }: CallEvent): void {
    const { maxCalls } = this.limits;
    const objection = this.calls.mayWrite(name) && this.missed.objection(hasHole);
    if (id > maxCalls) {
      this.end({ code: 'code_too_many_calls', reason: `A script makes at most ${maxCalls} calls. Split the job.` });
    } else if (objection) {
      this.end({ code: 'code_mistake', reason: `The script was stopped before it called ${name}. ${objection}` });
    } else {
      // In the order of the calls, so that a script which starts again goes the same way, however fast each was.
      this.lastAnswer = Promise.all([this.calls.call(name, text), this.lastAnswer])
        .then(([result]) => result && this.answer(id, name, result))
        .catch((error: unknown) => this.end(this.broken(error)));
    }
  }

  private async answer(id: number, name: string, result: ToolResult): Promise<void> {
    const { value, error } = replyTo(name, result);
    const time = this.readsClock ? (await this.record.keep(`time ${id}`, Date.now())).value : undefined;
    if (this.ended) return;
    const reply = JSON.stringify({ id, time, value, error });
    this.missed.learn(name, value, reply);
    // The engine does not check that text from outside fits, so what could not be parsed anyway is not sent.
    if (reply.length > this.limits.maxMemoryBytes / 4) this.end(this.outOfMemory());
    else this.sandbox.answer(reply);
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

  /** A script can swallow a failure, or never wait for it. */
  private notes(): string[] {
    const failed = this.calls.made.filter(({ readOnly, status }) => !readOnly && status !== 'took effect');
    return [
      ...this.missed.notes(),
      ...(failed.length > 0 ? [`Some writes did not succeed.\n${listCalls(failed)}`] : []),
    ];
  }
}
