import type { OnModuleDestroy } from '@nestjs/common';
import { onAbort } from '../core/abort.js';
import { Agent } from '../index.js';
import type { AgentConfig, CompletedRun, Decisions, RunEvent, RunInput, RunOptions, RunState } from '../index.js';
import { contextOf, type CallerRequest } from './caller.js';
import type { ToolwrightOptions } from './options.js';
import type { Shutdown } from './shutdown.js';

export interface Application {
  options: ToolwrightOptions;
  shutdown: Shutdown;
}

/** A run's events, with the request that it serves. */
export interface RequestEvents extends AsyncIterableIterator<RunEvent<unknown>> {
  readonly request?: CallerRequest;
}

/** An agent whose runs take their context from the request, and end with the application. */
export class NestAgent extends Agent<unknown> implements OnModuleDestroy {
  constructor(
    config: AgentConfig<unknown>,
    private readonly application: Application,
  ) {
    super(config);
  }

  // Typed by the narrowest overload, which an override must fit. Callers see `Agent`'s own.
  override run(input: RunInput, options?: RunOptions): Promise<CompletedRun<unknown>> {
    return this.supervise(options, (linked) => super.run(input, linked as RunOptions & { pause: false }));
  }

  override resume(state: RunState, decisions?: Decisions, options?: RunOptions): Promise<CompletedRun<unknown>> {
    return this.supervise(
      options,
      (linked) => super.resume(state, decisions, linked) as Promise<CompletedRun<unknown>>,
    );
  }

  override stream(input: RunInput, options?: RunOptions): RequestEvents {
    return this.superviseStream(options, (linked) => super.stream(input, linked));
  }

  override resumeStream(state: RunState, decisions?: Decisions, options?: RunOptions): RequestEvents {
    return this.superviseStream(options, (linked) => super.resumeStream(state, decisions, linked));
  }

  /** Global modules are destroyed last, so the root module's own hook would come after the database's. */
  onModuleDestroy(): Promise<void> {
    return this.application.shutdown.onModuleDestroy();
  }

  /** `listen` ties the run to its own signal and the application's, and returns the way to untie it. */
  private link(options: RunOptions = {}): { linked: RunOptions; listen: () => () => void } {
    const { request, context = request && contextOf(request, this.application.options) } = options;
    const signals = [options.signal, this.application.shutdown.signal];
    const controller = new AbortController();
    const listen = () => {
      const stops = signals.map((signal) => {
        const abort = () => controller.abort(signal?.reason);
        if (signal?.aborted) abort();
        return onAbort(signal, abort);
      });
      return () => stops.forEach((stop) => stop());
    };
    return { linked: { ...options, context, signal: controller.signal }, listen };
  }

  private async supervise<T>(options: RunOptions | undefined, start: (linked: RunOptions) => Promise<T>): Promise<T> {
    const { linked, listen } = this.link(options);
    const stopListening = listen();
    try {
      return await this.application.shutdown.waitFor(start(linked));
    } finally {
      stopListening();
    }
  }

  private superviseStream(
    options: RunOptions | undefined,
    start: (linked: RunOptions) => RequestEvents,
  ): RequestEvents {
    const { linked, listen } = this.link(options);
    const events = start(linked);
    let stopListening: (() => void) | undefined;
    const step = async (read: () => ReturnType<RequestEvents['next']>) => {
      // From the first read, so that a stream that is dropped unread holds on to nothing.
      stopListening ??= listen();
      let result: IteratorResult<RunEvent<unknown>> | undefined;
      try {
        return (result = await this.application.shutdown.waitFor(read()));
      } finally {
        if (!result || result.done || result.value.type === 'done') stopListening();
      }
    };
    const supervised: RequestEvents = {
      request: options?.request,
      [Symbol.asyncIterator]: () => supervised,
      next: () => step(() => events.next()),
      return: () => step(async () => (await events.return?.()) ?? { done: true, value: undefined }),
    };
    return supervised;
  }
}
