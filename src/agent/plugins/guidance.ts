import { andThen } from '../../core/json.js';
import type { Tool } from '../../core/tool.js';
import { instructionsFor } from '../../registry/guidance.js';
import { contextOf, type Plugin } from '../plugin.js';
import { guardsOf } from './guardrails.js';

/** Adds to the instructions what the toolsets on show say of their own use. */
export const guidance: Plugin = {
  name: 'guidance',
  model(step, next) {
    const { run, request } = step;
    // Guardrails are not asked: they are written for real calls, and may count them or ask a model.
    const isRestricted = !!(run.caller.guards ?? guardsOf(step)?.length);
    const caller = { request: run.caller.request, signal: run.signal, isRestricted };
    const asked = andThen(instructionsFor(request.tools as readonly Tool[], contextOf(step), caller), (text) => {
      if (!text) return next(step);
      const instructions = request.instructions ? `${request.instructions}\n\n${text}` : text;
      return next({ ...step, request: { ...request, instructions } });
    });
    return Promise.resolve(asked);
  },
};
