import { AsyncResource } from 'node:async_hooks';
import type { Server } from 'node:http';
import { HttpException, type ExecutionContext } from '@nestjs/common';
import type { ApplicationConfig, HttpAdapterHost } from '@nestjs/core';
import { onAbort } from '../../core/abort.js';
import { OUTCOME_UNKNOWN, ToolError, ToolwrightError } from '../../core/errors.js';
import { isRecord } from '../../core/json.js';
import { callOf } from '../../core/scope.js';
import type { Invocation, Tool } from '../../index.js';
import { confining } from '../../registry/index.js';
import { CallState } from '../call-state.js';
import { textOf } from '../failure.js';
import type { Shutdown } from '../shutdown.js';
import { Visit } from './checkpoint.js';
import { credentialsOf } from './credentials.js';
import type { RouteResponse } from './in-process.js';
import { ROUTE } from './names.js';
import { RequestWriter } from './request.js';
import { confineResponse } from './result.js';
import type { Route, Slot } from './route.js';

export interface HttpApplication {
  config: ApplicationConfig;
  adapterHost: HttpAdapterHost;
  shutdown: Shutdown;
  /** The async context of start-up, in which a real request begins. */
  startUp: AsyncResource;
}

/** The little that is asked of Express and Fastify themselves. */
interface Platform {
  ready?: () => PromiseLike<unknown>;
  settings?: { 'query parser fn'?: (text: string) => Record<string, unknown> };
  findRoute?: (request: { method: string; url: string }) => { searchParams?: Record<string, unknown> } | null;
}

/** A route's answer outside 2xx. Its `cause` is what was thrown, or else an `HttpException` with the response. */
class RouteError extends ToolError {
  constructor(
    message: string,
    readonly status: number,
    cause: unknown,
  ) {
    super(message, { cause, code: status === 401 || status === 403 ? 'forbidden' : 'route_failed' });
  }
}

function bodyOf({ isJson, text }: RouteResponse): unknown {
  try {
    return isJson ? JSON.parse(text) : text || undefined;
  } catch {
    return text || undefined;
  }
}

/** Makes each call of a tool a request to its route, through the application's own server. */
export class RouteTool {
  #ready?: { server: Server; writer: RequestWriter };

  constructor(
    private readonly route: Route,
    private readonly slots: Slot[] | undefined,
    private readonly application: HttpApplication,
  ) {}

  adapt(tool: Tool): Tool {
    return {
      ...tool,
      ...{ [ROUTE]: true },
      // An inferred schema describes what the handler returns, and interceptors may send something else.
      ...(!tool.checkOutput && { outputSchema: undefined }),
      authorise: (call) => !needsProbe(call) || this.#send(call, true).then(() => true),
      execute: confining((call) => this.#send(call, false)),
    };
  }

  async #prepare() {
    const { config, adapterHost } = this.application;
    const adapter = adapterHost.httpAdapter as HttpAdapterHost['httpAdapter'] | undefined;
    const server = adapter?.getHttpServer() as Server | undefined;
    if (!adapter || !server) {
      const remedy = 'Start it with NestFactory.create() and init(); it need not listen.';
      throw new ToolwrightError(
        'no_http_server',
        `${this.route.origin} is a route, and the application has no HTTP server. ${remedy}`,
      );
    }
    const platform = adapter.getInstance<Platform>();
    await platform.ready?.();
    const readsBrackets = (method: string, path: string) => {
      // Fastify shows its parser only at work, on the address of a route.
      const found = platform.findRoute?.({ method, url: `${path}?a[b]=1` });
      return isRecord((found?.searchParams ?? platform.settings?.['query parser fn']?.('a[b]=1'))?.a);
    };
    return { server, writer: new RequestWriter(this.route, this.slots, config, readsBrackets) };
  }

  async #send(call: Invocation, isProbe: boolean): Promise<unknown> {
    const { parameters, ctx } = call;
    const { server, writer } = (this.#ready ??= await this.#prepare());
    const state = CallState.of(ctx);
    const caller = state.request;
    // Guidance asks the guards with no arguments at all.
    const isBlind = isProbe && parameters.length === 0;
    const request = writer.write(parameters, (name, isArgument) =>
      isArgument
        ? isBlind
          ? '0'
          : undefined
        : (caller as { params?: Record<string, unknown> } | undefined)?.params?.[name],
    );
    const key = isProbe ? `${ctx.idempotencyKey}_${ctx.spanId}` : ctx.idempotencyKey;
    const { headers, peer, claims } = credentialsOf(caller, key);
    request.headers = Object.assign(headers, request.headers);

    const { shutdown, startUp } = this.application;
    const onStart = (work: Promise<void>) => shutdown.waitFor(work);
    const visit = new Visit(peer, { ctx, claims, isTarget: this.#isTarget, isProbe, onStart });
    ctx.signal.throwIfAborted();
    const stopListening = onAbort(ctx.signal, () => visit.destroy());
    // The caller's async context may hold its transaction or tenant, which a request of its own would not have.
    const resource = startUp.runInAsyncScope(() => new AsyncResource('ToolwrightRoute'));
    const sent = resource.runInAsyncScope(() => state.reenter(() => visit.send(server, request, claims)));
    const response = await sent.finally(stopListening);
    ctx.signal.throwIfAborted();
    return isProbe && visit.reached === 'target' ? undefined : this.#outcome(call, visit, response);
  }

  readonly #isTarget = (context: ExecutionContext): boolean => {
    const { controller, handler, name } = this.route;
    const reached = context.getHandler();
    return context.getClass() === controller && (reached === handler || reached.name === `bound ${name}`);
  };

  #outcome(call: Invocation, visit: Visit, response: RouteResponse | undefined): unknown {
    const { tool } = call;
    const { reached, thrown } = visit;
    const caution = reached === 'target' && !tool.readOnly ? ` ${OUTCOME_UNKNOWN}` : '';
    if (!response && reached !== 'other') throw new ToolError(`The route hung up without an answer.${caution}`);
    if (!response || (response.status < 300 && !reached && this.#hasPathValues())) {
      const message = `${tool.name} did not run: these arguments make the address of something else.`;
      throw new ToolError(message, { code: 'other_route' });
    }
    const { status } = response;
    const body = bodyOf(response);
    if (status < 300) return confineResponse(body, call, visit);
    if (thrown !== undefined && (thrown instanceof ToolError || tool.onError)) throw thrown as Error;
    const cause = thrown ?? new HttpException(body ?? '', status);
    const text = `${body === undefined ? 'The request failed.' : textOf(body)} (HTTP ${status})`;
    throw new RouteError(status >= 500 || status === 408 ? text + caution : text, status, cause);
  }

  /** Without any, whatever answers in the handler's place is the route's own middleware, such as a cache. */
  #hasPathValues(): boolean {
    return this.route.templates().some(({ names }) => names.length > 0);
  }
}

/** Where something could act or answer between authorisation and the request, the guards are asked beforehand too. */
function needsProbe({ tool, ctx }: Invocation): boolean {
  return !!tool.needsApproval || !!tool.external || !!tool.middleware || !!callOf(ctx)?.options.dryRun;
}
