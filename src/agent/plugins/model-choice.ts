import { ToolwrightError } from '../../core/errors.js';
import { askInTurn, requestFor } from '../../models/fallback.js';
import type { Plugin, RunStep } from '../plugin.js';

const NAME = 'model-choice';

interface Own {
  /** The name of the model that the run was given in place of its agents' own. */
  given: string;
  /** The fallback that replied last, and its place in the list. */
  settled: [name: string, index: number];
}

/** Without its model, a run's history would go to a provider, and its bill to an account, that nobody chose for it. */
export function checkModelIsGiven({ run, state }: RunStep): void {
  const { given } = { ...state.plugins[NAME] } as Partial<Own>;
  if (given === undefined || run.model) return;
  const message = `This run was given the model ${given}, which is not stored. Pass { model } to resume as well.`;
  throw new ToolwrightError('missing_model', message);
}

/** Asks a list of models in turn. A run stays with the one that replied, which has its prompt cached and is known to be up. */
export const modelChoice: Plugin<Own> = {
  name: NAME,

  run(step, next, own) {
    if (step.run.model) own.given = step.run.model.name;
    return next(step);
  },

  model(step, next, own) {
    const { run, agent, model, request } = step;
    const { fallbacks } = model;
    if (!fallbacks)
      return next(model === run.model ? { ...step, request: requestFor(model, request, agent.model) } : step);
    const [name, index = 0] = own.settled ?? [];
    const start = fallbacks[index]?.name === name ? index : 0;
    return askInTurn(
      [...fallbacks.slice(start), ...fallbacks.slice(0, start)],
      request,
      async (asked, its) => {
        const reply = await next({ ...step, model: asked, request: its });
        if (own.settled ?? asked !== fallbacks[0]) own.settled = [asked.name, fallbacks.indexOf(asked)];
        return reply;
      },
      agent.model,
    );
  },
};
