import type { Model } from '../../core/model.js';
import { isTraced, withSpan } from '../../tracing/index.js';
import type { Plugin } from '../plugin.js';

export const runSpan = (conversationId: string | undefined): Plugin => ({
  name: 'tracing',
  run({ run, state }, next) {
    const [agentName, model] = [run.root.name, run.model ?? run.root.model];
    return withSpan({ kind: 'run', agentName, model, conversationId, state }, (ids) => {
      const traceId = ids?.traceId ?? run.caller.traceId ?? state.traceId;
      return next({ run, state: traceId === state.traceId ? state : { ...state, traceId } });
    });
  },
});

const traced = (model: Model): Model => ({
  name: model.name,
  provider: model.provider,
  baseURL: model.baseURL,
  respond: (request) => withSpan({ kind: 'model', model, request }, () => model.respond(request)),
});

/** Innermost, so that a span shows the request as it was sent. The pipeline makes the spans of calls itself. */
export const modelSpans: Plugin = {
  name: 'tracing',
  model: (step, next) => next(isTraced() ? { ...step, model: traced(step.model) } : step),
};
