import { andThen, type MaybePromise } from '../../core/json.js';
import type { ModelRequest } from '../../core/model.js';
import type { Tool } from '../../core/tool.js';
import { instructionsFor } from '../../registry/guidance.js';
import { contextOf, type ModelStep, type Plugin } from '../plugin.js';
import { guardsOf } from './guardrails.js';

export function guidanceOn(step: ModelStep, tools: readonly Tool[]): MaybePromise<string> {
  const { run } = step;
  // Guardrails are not asked: they are written for real calls, and may count them or ask a model.
  const isRestricted = !!(run.caller.guards ?? guardsOf(step)?.length);
  return instructionsFor(tools, contextOf(step), { request: run.caller.request, signal: run.signal, isRestricted });
}

export const instructed = (request: ModelRequest, text: string): ModelRequest =>
  text ? { ...request, instructions: request.instructions ? `${request.instructions}\n\n${text}` : text } : request;

/** Adds to the instructions what the toolsets on show say of their own use. Tool search places that itself. */
export const guidance: Plugin = {
  name: 'guidance',
  model(step, next) {
    const { request } = step;
    if (request.addedTools) return next(step);
    const asked = andThen(guidanceOn(step, request.tools as readonly Tool[]), (text) =>
      next(text ? { ...step, request: instructed(request, text) } : step),
    );
    return Promise.resolve(asked);
  },
};
