import { ToolwrightError } from '../core/errors.js';
import type { Model } from '../core/model.js';
import { memoise } from '../schema/memoise.js';
import { aiSdkModel } from './ai-sdk/ai-sdk-model.js';
import type { AiSdkLanguageModel } from './ai-sdk/specification.js';
import { withFallbacks } from './fallback.js';
import { openaiModel } from './openai-model.js';

type OneModel = string | Model | AiSdkLanguageModel;

/** A model, or several to try in turn. A name is short for `openaiModel(name)`, and an AI SDK model is taken as it is. */
export type ModelChoice = OneModel | readonly OneModel[];

const adapted = memoise((model: AiSdkLanguageModel) => aiSdkModel(model));

export function toModel(choice: ModelChoice, place: string): Model {
  if (typeof choice === 'string') return openaiModel(choice);
  if (typeof (choice as Partial<Model> | undefined)?.respond === 'function') return choice as Model;
  if ('specificationVersion' in Object(choice)) return adapted(choice as AiSdkLanguageModel);
  const [first, ...others] = Array.isArray(choice) ? choice.map((model: OneModel) => toModel(model, place)) : [];
  if (first) return others.length > 0 ? withFallbacks(first, others) : first;
  const forms = "a name, openaiModel(…), an AI SDK model such as anthropic('…'), localModel(), or a list of these";
  throw new ToolwrightError('invalid_option', `${place}: give it a model: ${forms}.`);
}
