import type { ModelRequest, ModelResponse } from '../../core/model.js';
import type { TokenCounts } from '../../core/usage.js';
import { finishOf, type StatedFinish } from '../finish-reason.js';
import { Failure } from '../model-errors.js';
import type { Remedies } from '../public-error.js';
import type { StreamListener } from '../relay.js';
import { withRetries } from '../retry.js';
import { type AiSdkModelOptions, type CallOptions, callOptionsOf } from './call-options.js';
import { containerIn, keepContainer, naming } from './container.js';
import type { Target } from './prompt.js';
import { checkWarnings } from './provider-tools.js';
import { promptPartOf, replayedParts } from './replay.js';
import { assistantMessageOf } from './reply.js';
import { FETCH_PATIENCE_MS, send } from './send.js';
import { type Ending, type Generated, metadataField, providerKey } from './specification.js';
import { sumOf } from './usage.js';

const REMEDIES: Remedies = {
  model_unreachable: "Check the network, and the provider's baseURL.",
  model_unauthorized: "Check the provider's apiKey.",
  model_not_found: "Check the model's name, and the provider's baseURL.",
  model_reply_invalid: "Check that the provider's baseURL is that of its API.",
};

/** Each pause follows about ten hosted calls, and does not count as a turn of the run. */
const MAX_PAUSES = 10;

function statedFinish(ending: Ending): StatedFinish {
  const { finishReason } = ending;
  const detail = metadataField(ending, 'finishMessage') as string | undefined;
  if (typeof finishReason === 'string') return { reason: finishReason, detail };
  return { reason: finishReason.unified, native: finishReason.raw, detail };
}

/** Version 2 reports a pause as a stop, at a hosted call that has no result yet. */
const isPaused = ({ finishReason, content }: Generated): boolean =>
  typeof finishReason === 'object'
    ? finishReason.raw === 'pause_turn'
    : finishReason === 'stop' && content.at(-1)?.type === 'tool-call' && content.at(-1)?.providerExecuted === true;

/** Claude pauses a long run of hosted calls, and goes on when it is sent what it has written so far. */
function continuation(call: CallOptions, paused: Generated[], { vendor }: Target): CallOptions {
  const last = paused.at(-1);
  if (!last) return call;
  const parts = replayedParts(paused.flatMap(({ content }) => content)).filter(
    (part) => vendor.takesBack?.(part) ?? true,
  );
  const container = containerIn(last);
  const [key] = vendor.keys;
  return {
    ...call,
    prompt: [...call.prompt, { role: 'assistant', content: parts.map(promptPartOf) }],
    providerOptions: {
      ...call.providerOptions,
      [key]: { ...call.providerOptions[key], ...(container && naming(container)) },
    },
  };
}

export async function respond(
  request: ModelRequest,
  target: Target,
  options: AiSdkModelOptions,
  place: string,
): Promise<ModelResponse> {
  const { model } = target;
  const { signal, settings, onDiscarded, onCounts, onContinued } = request;
  const { timeoutMs = FETCH_PATIENCE_MS, maxRetries } = options;
  const call = callOptionsOf(request, target, options);
  const paused: Generated[] = [];
  /** A caller that does not follow each request gets their sum. */
  const unreported: (TokenCounts | undefined)[] = [];

  async function attempt(listener: StreamListener | undefined): Promise<ModelResponse> {
    const next = continuation(call, paused, target);
    const { generated, usage } = await send(target, next, { listener, signal, timeoutMs, onCounts });
    if (isPaused(generated)) {
      const endless = `was still using hosted tools after ${MAX_PAUSES} pauses`;
      if (paused.push(generated) > MAX_PAUSES) throw new Failure('model_reply_cut', endless, { accepted: true, usage });
      if (onContinued) onContinued(usage);
      else unreported.push(usage);
      return attempt(listener);
    }
    try {
      checkWarnings(generated.warnings, model);
    } catch (error) {
      onDiscarded?.(usage);
      throw error;
    }
    const content = [...paused, generated].flatMap((each) => each.content);
    const message = assistantMessageOf({ ...generated, content }, providerKey(model));
    keepContainer(message, generated, model);
    const { id, modelId } = generated.response ?? {};
    return { message, ...finishOf(statedFinish(generated), message, usage, settings), usage, id, model: modelId };
  }

  try {
    const response = await withRetries(request, { place, maxRetries, remedies: REMEDIES }, attempt);
    return unreported.length > 0 ? { ...response, usage: sumOf([...unreported, response.usage]) } : response;
  } catch (error) {
    for (const usage of unreported) onDiscarded?.(usage);
    throw error;
  }
}
