import { ToolwrightError } from '../../core/errors.js';
import type { Model, ModelRequest, ModelResponse } from '../../core/model.js';
import { withHistoryRecovery } from '../history/index.js';
import { noticingOrigin } from './address.js';
import type { AiSdkModelOptions } from './call-options.js';
import { targetOf } from './prompt.js';
import { hostOf } from './provider-tools.js';
import { respond } from './respond.js';
import type { AiSdkLanguageModel } from './specification.js';
import { type Vendor, telemetryNameOf, vendorOf } from './vendors.js';

const VERSIONS = ['v2', 'v3', 'v4'];

function problemWith(options: AiSdkModelOptions, vendor: Vendor): string | undefined {
  const { cache = false, timeoutMs = 1, maxRetries = 0, contextWindow = 1 } = options;
  if (options.addsTools && !vendor.canAddTools) return 'addsTools needs a model of @ai-sdk/anthropic';
  if (!(contextWindow >= 1)) return 'contextWindow must be at least 1';
  if (![false, '5m', '1h'].includes(cache)) return "cache must be '5m', '1h' or false";
  if (!(timeoutMs > 0)) return 'timeoutMs must be above zero';
  return maxRetries >= 0 ? undefined : 'maxRetries must be zero or more';
}

/**
 * Makes a `Model` of any AI SDK language model, with options. Without any, an agent takes such a model as it is. It
 * needs the provider's package, but not `ai`.
 *
 * @example
 * const agent = new Agent({ name: 'Support', model: aiSdkModel(anthropic('claude-sonnet-4-5'), { cache: '1h' }) });
 */
export function aiSdkModel(model: AiSdkLanguageModel, options: AiSdkModelOptions = {}): Model {
  if (
    !VERSIONS.includes((Object(model) as Partial<AiSdkLanguageModel>).specificationVersion ?? '') ||
    !('doStream' in model)
  ) {
    const remedy =
      "Pass what a provider of AI SDK 5, 6 or 7 gives, such as anthropic('claude-sonnet-4-5'), not a name.";
    throw new ToolwrightError('invalid_model', `aiSdkModel: this is not a language model that it knows. ${remedy}`);
  }
  const vendor = vendorOf(model);
  const problem = problemWith(options, vendor);
  if (problem) throw new ToolwrightError('invalid_model_options', `aiSdkModel(${model.modelId}): ${problem}.`);
  const place = `aiSdkModel(${model.modelId}): ${model.provider}`;
  let baseURL: string | undefined;
  let prepared: Model['respond'] | undefined;

  async function prepare(request: ModelRequest): Promise<ModelResponse> {
    const target = await targetOf(model, vendor);
    prepared ??= withHistoryRecovery(
      (next) => respond(next, target, options, place),
      () => target.rules,
      place,
    );
    const send = prepared;
    return await noticingOrigin(
      () => send(request),
      (origin) => (baseURL = origin),
    );
  }

  return {
    name: model.modelId,
    provider: telemetryNameOf(model),
    get baseURL() {
      return baseURL;
    },
    hosts: hostOf(vendor.keys[0]),
    maxTools: vendor.isStrict ? undefined : Infinity,
    addsTools: options.addsTools,
    contextWindow: options.contextWindow,
    respond: (request) => (prepared ?? prepare)(request),
  };
}
