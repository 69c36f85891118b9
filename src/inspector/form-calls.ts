import { newId } from '../core/ids.js';
import { type Decision, ToolwrightError } from '../index.js';
import type { LiveModule } from './live-module.js';
import type { Call, Publish, Update } from './protocol.js';

/** The latest call of each tool from its form. */
export class FormCalls {
  readonly #calls = new Map<string, Call>();

  constructor(
    private readonly module: LiveModule,
    private readonly publish: Publish,
  ) {}

  *snapshot(): Iterable<Update> {
    for (const call of this.#calls.values()) yield { type: 'call', call };
  }

  call(tool: string, args: string): void {
    if (this.#open(tool)) throw new ToolwrightError('inspector_busy', `${tool} is still running. Wait, or cancel it.`);
    const call = { tool, runId: newId('run') };
    this.#set(call);
    this.module.start(
      call.runId,
      { kind: 'call', tool, args },
      {
        onProgress: (progress) => {
          if (progress.type === 'approval') this.#set({ ...call, approval: progress.approval });
          if (progress.type === 'tool_progress')
            this.#set({ ...call, ...this.#open(tool), progress: progress.message });
        },
        onEnd: ({ result, error }) =>
          this.#set({ ...call, version: this.module.version, result: result ?? { ok: false, text: '', error } }),
      },
    );
  }

  cancel(tool: string): void {
    const call = this.#open(tool);
    if (call) this.module.cancel(call.runId);
  }

  /** The call that waits under this id, if any. */
  waiting(id: string): Call | undefined {
    return [...this.#calls.values()].find(({ approval }) => approval?.id === id);
  }

  decide(call: Call, decision: Decision): void {
    this.#set({ ...call, approval: undefined });
    this.module.decide(call.runId, decision);
  }

  #open(tool: string): Call | undefined {
    const call = this.#calls.get(tool);
    return call?.result ? undefined : call;
  }

  #set(call: Call): void {
    this.#calls.set(call.tool, call);
    this.publish({ type: 'call', call });
  }
}
