import { withSpan } from '../../tracing/index.js';
import type { Plugin } from '../plugin.js';

/** The meter makes the spans of requests, and the pipeline those of calls. */
export const runSpan: Plugin = {
  name: 'tracing',
  run({ run, state }, next) {
    const [agentName, model] = [run.root.name, run.model ?? run.root.model];
    return withSpan({ kind: 'run', agentName, model, conversationId: run.conversation?.id, state }, (ids) => {
      const traceId = ids?.traceId ?? run.caller.traceId ?? state.traceId;
      return next({ run, state: traceId === state.traceId ? state : { ...state, traceId } });
    });
  },
};
