import { ForbiddenException } from '@nestjs/common';
import { GuardsConsumer } from '@nestjs/core/guards/guards-consumer.js';
import type { Module } from '@nestjs/core/injector/module.js';
import { InterceptorsConsumer } from '@nestjs/core/interceptors/interceptors-consumer.js';
import { EMPTY, fromEvent, isObservable, lastValueFrom, takeUntil, type Observable } from 'rxjs';
import { andThen, isPromise, type MaybePromise } from '../core/json.js';
import type { AnyContext } from '../core/tool.js';
import { ToolError, toJson, type Invocation, type JsonObject, type Tool } from '../index.js';
import { confineResult, confining } from '../registry/index.js';
import { CallState } from './call-state.js';
import { noCaller } from './caller.js';
import { Enhancers, type Container } from './enhancers.js';
import { describe, describeFiltered } from './failure.js';
import { handlerOf, type Handler } from './handler.js';
import { Pipes } from './pipes.js';
import type { Shutdown } from './shutdown.js';
import { withWrittenArguments } from './written.js';

const guardsConsumer = new GuardsConsumer();
const interceptorsConsumer = new InterceptorsConsumer();

/** Nest lets a method answer with an Observable, and takes its last value. */
function lastValue(result: unknown, ctx: AnyContext): unknown {
  if (!isObservable(result)) return result;
  return lastValueFrom(result.pipe(takeUntil(fromEvent(ctx.signal, 'abort'))), { defaultValue: undefined });
}

/** Puts one tool under Nest's guards, interceptors, pipes and filters, each at its place in the call pipeline. */
export class NestTool {
  readonly enhancers: Enhancers;
  private readonly handler: Handler;
  private readonly pipes: Pipes;

  constructor(
    private readonly tool: Tool,
    host: Module,
    private readonly container: Container & { shutdown: Shutdown },
  ) {
    this.handler = handlerOf(tool);
    this.enhancers = new Enhancers(container, host, this.handler, tool.origin);
    this.pipes = new Pipes(tool, this.handler, this.enhancers);
  }

  adapt(): Tool {
    const { tool } = this;
    const { needsApproval } = tool;
    // An inferred output schema describes what the method returns, and an interceptor may return something else.
    const reshaped = !tool.checkOutput && this.enhancers.list('interceptors').length > 0;
    return {
      ...tool,
      ...(reshaped && { outputSchema: undefined }),
      ...(typeof needsApproval === 'function' && {
        needsApproval: (args: JsonObject, ctx) => this.shielded(() => needsApproval(args, ctx), ctx, args),
      }),
      bind: (args, ctx) => this.shielded(() => tool.bind(args, ctx), ctx),
      // Reading a call's arguments copies them, so that is left until there is a guard to show them to.
      authorise: (call) =>
        this.enhancers.list('guards').length === 0 || this.shielded(() => this.authorise(call), call.ctx, call.args),
      execute: confining((call) => this.execute(call)),
      onError: tool.onError ?? ((error, ctx) => this.describe(error, ctx)),
    };
  }

  /** `onError` covers execution only. What is thrown before it is worded here, and kept as the `cause`. */
  private shielded<T>(work: () => MaybePromise<T>, ctx: AnyContext, args?: JsonObject): MaybePromise<T> {
    const state = CallState.of(ctx);
    const refuse = async (cause: unknown): Promise<never> => {
      state.exchange(args);
      const code = (cause as Partial<ToolError> | undefined)?.code;
      const options = { cause, code: cause instanceof ForbiddenException ? 'forbidden' : code };
      throw new ToolError(await this.describe(cause, ctx), options);
    };
    try {
      const result = work();
      return isPromise(result) ? Promise.resolve(result).catch(refuse) : result;
    } catch (error) {
      return refuse(error);
    }
  }

  private authorise({ args, ctx }: Invocation): MaybePromise<boolean> {
    const state = CallState.of(ctx);
    const { request } = state;
    if (!request) throw noCaller(this.tool.origin, 'is guarded');
    const exchange = state.newExchange(args);
    return andThen(this.enhancers.of('guards', request), async (guards) => {
      if (!(await guardsConsumer.tryActivate(guards, exchange, this.handler.sample, this.handler.method, 'http'))) {
        throw new ForbiddenException(`You are not allowed to make this call to ${ctx.toolName}.`);
      }
      // On an open route it is the tool's guard that signs the caller in, and the toolset must see who that is.
      if (exchange[0].user) request.user ??= exchange[0].user;
      return true;
    });
  }

  private execute(call: Invocation): unknown {
    if (this.enhancers.list('interceptors').length === 0) return this.invoke(call);
    const { sample, method } = this.handler;
    const state = CallState.of(call.ctx);
    const exchange = state.seen ? state.exchange() : state.exchange(toJson(call.args) as JsonObject);
    return andThen(this.enhancers.of('interceptors', state.request), (interceptors) =>
      interceptorsConsumer
        .intercept(interceptors, exchange, sample, method, () => this.handle(call), 'http')
        .then((results) => lastValueFrom(results as Observable<unknown>, { defaultValue: undefined })),
    );
  }

  /** What `next.handle()` comes to. Ending empty, rather than failing, also stops an interceptor that retries. */
  private async handle(call: Invocation): Promise<unknown> {
    if (call.ctx.aborted) return EMPTY;
    const state = CallState.of(call.ctx);
    state.mayHaveWritten = !this.tool.readOnly;
    try {
      return await this.invoke(call);
    } catch (error) {
      state.mayHaveWritten = false;
      throw error;
    }
  }

  private invoke(call: Invocation): unknown {
    const state = CallState.of(call.ctx);
    if (!state.seen) return this.pipe(call);
    state.usedSubTree = this.enhancers.anyScoped;
    return andThen(withWrittenArguments(call, state.seen), (written) => this.pipe(written));
  }

  private pipe(call: Invocation): unknown {
    if (!this.pipes.any) return this.run(call);
    return this.pipes.apply(call.parameters, CallState.of(call.ctx).request).then((parameters) => {
      if (call.ctx.aborted) throw call.ctx.signal.reason;
      return this.run({ ...call, parameters });
    });
  }

  private run(call: Invocation): unknown {
    const result = CallState.of(call.ctx).reenter(() => this.tool.execute(call));
    if (!isPromise(result) && !isObservable(result)) return confineResult(result, call);
    const last = Promise.resolve(result).then((value) => lastValue(value, call.ctx));
    return this.container.shutdown.waitFor(last.then((value) => confineResult(value, call)));
  }

  private async describe(error: unknown, ctx: AnyContext): Promise<string> {
    const { origin } = this.tool;
    const state = CallState.of(ctx);
    let text: string;
    try {
      const filters = await this.enhancers.of('filters', state.request);
      text = await describeFiltered(error, filters, state.exchange(), origin);
    } catch {
      text = describe(error, origin);
    }
    // The pipeline says so itself for its own timeouts.
    const uncertain = state.mayHaveWritten && !ctx.aborted;
    return uncertain ? `${text} The tool had started, and may have taken effect: check before you repeat it.` : text;
  }
}
