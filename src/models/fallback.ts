import { ToolwrightError } from '../core/errors.js';
import type { HostedTool, Model, ModelRequest } from '../core/model.js';
import { respondWithAddedTools } from './added-tools/call-tool.js';
import { Relay } from './relay.js';

/** Another model would meet any other fault too, or would hide a mistake in the set-up. */
const PASSING =
  /^(model_(unreachable|timeout|rate_limited|server_error|reply_cut|reply_invalid)|unsupported_attachment)$/;

const USUAL_MAX_TOOLS = 128;

export const maxToolsOf = ({ maxTools = USUAL_MAX_TOOLS }: Model): number => maxTools;

/** A hosted MCP server may act on a request whose reply is lost. */
export const canWrite = (hostedTools: readonly HostedTool[] = []): boolean =>
  hostedTools.some(({ definition }) => definition.type === 'mcp');

/** Each model gets the hosted tools that it can run. `extra` is in the words of the provider that it was written for. */
export function requestFor({ hosts, provider }: Model, request: ModelRequest, writtenFor: Model): ModelRequest {
  const hostedTools = request.hostedTools?.filter(({ hostedBy }) => hostedBy === hosts);
  const { extra: _extra, ...portable } = request.settings;
  return { ...request, hostedTools, settings: provider === writtenFor.provider ? request.settings : portable };
}

function mayMoveOn(error: unknown, { signal, approvedCalls, hostedTools }: ModelRequest): error is ToolwrightError {
  if (signal?.aborted || approvedCalls || !(error instanceof ToolwrightError)) return false;
  return PASSING.test(error.code) && (!canWrite(hostedTools) || 'unprocessed' in error);
}

function allFailed(earlier: ToolwrightError[], last: unknown): unknown {
  if (earlier.length === 0 || !(last instanceof ToolwrightError)) return last;
  const message = `${last.message} It was the fallback for: ${earlier.map((error) => error.message).join(' ')}`;
  return Object.assign(new ToolwrightError(last.code, message, { cause: last.cause }), { ...(last as object) });
}

/** Asks each model in turn until one replies. Once text has been shown or a call announced, no other is asked. */
export async function askInTurn<Reply>(
  models: readonly Model[],
  request: ModelRequest,
  ask: (model: Model, request: ModelRequest) => Promise<Reply>,
  writtenFor = models[0] as Model,
): Promise<Reply> {
  const relay = new Relay(request);
  const failures: ToolwrightError[] = [];
  for (const [index, model] of models.entries()) {
    const hasFallback = index < models.length - 1;
    const own = requestFor(model, { ...request, ...relay.listener, hasFallback }, writtenFor);
    try {
      return await ask(model, own);
    } catch (error) {
      if (!hasFallback || !relay.canRestart || !mayMoveOn(error, own)) throw allFailed(failures, error);
      failures.push(error);
      relay.restart();
    }
  }
  throw new RangeError('There is no model to ask.');
}

/** Several models as one, which goes by the name of the first. */
export function withFallbacks(first: Model, others: readonly Model[]): Model {
  const fallbacks = [first, ...others].flatMap((model) => model.fallbacks ?? model);
  return {
    name: first.name,
    get contextWindow() {
      return first.contextWindow;
    },
    get provider() {
      return first.provider;
    },
    get hosts() {
      return first.hosts;
    },
    get maxTools() {
      return Math.min(...fallbacks.map(maxToolsOf));
    },
    addsTools: true,
    fallbacks,
    respond: (request) => askInTurn(fallbacks, request, (model, own) => respondWithAddedTools(model, own)),
  };
}
