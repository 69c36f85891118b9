import type { AssistantMessage } from '../core/message.js';
import type { ModelResponse, ModelSettings } from '../core/model.js';
import type { TokenCounts } from '../core/usage.js';
import { observedFinish } from './calls.js';
import { Failure, cutReply } from './model-errors.js';

type Kind = 'normal' | 'length' | 'overflow' | 'refusal' | 'malformed_call' | 'broken';

const REASONS: Record<Kind, string> = {
  normal: `stop stop_sequence end end_turn end_of_turn eos eos_token eot complete completed finish finished normal
    tool_call tool_calls tool_use function_call`,
  length: 'length max_tokens max_output_tokens token_limit continuation',
  overflow: 'model_context_window_exceeded model_length',
  refusal: `refusal content_filter content_filtered guardrail_intervened sensitive error_toxic safety recitation language
    blocklist prohibited_content spii model_armor image_safety image_prohibited_content image_recitation`,
  malformed_call: 'malformed_function_call unexpected_tool_call function_call_filter malformed_tool_use',
  // Listed so that a gateway's "stop" cannot hide them. Any reason that is not listed fails too.
  broken: `error other abort cancelled timeout network_error insufficient_system_resource repetition malformed_response
    malformed_model_output missing_thought_signature too_many_tool_calls finish_reason_unspecified`,
};

const KINDS = new Map(
  Object.entries(REASONS).flatMap(([kind, reasons]) => reasons.split(/\s+/).map((reason) => [reason, kind as Kind])),
);

/** Gemini adds a detail after a colon, and the AI SDK writes hyphens. */
const kindOf = (reason: string | number): Kind | undefined =>
  KINDS.get(String(reason)) ?? KINDS.get(String(reason).toLowerCase().replace(/:.*/s, '').replaceAll('-', '_'));

/** How a server says that a reply ended. */
export interface StatedFinish {
  /** Absent from the whole replies of some servers. */
  reason?: string | null | undefined;
  /** The provider's own word, where a gateway or the AI SDK has translated it into `reason`. */
  native?: string | null | undefined;
  /** The provider's explanation, such as Gemini's `finishMessage`. */
  detail?: string | null | undefined;
}

function sort({ reason, native }: StatedFinish): Kind {
  const own = native ? kindOf(native) : undefined;
  if (own && (own !== 'normal' || reason === 'other')) return own;
  return reason ? (kindOf(reason) ?? 'broken') : 'normal';
}

export const isNormalFinish = (stated: StatedFinish): boolean => sort(stated) === 'normal';

/** Why a reply ended. A reason that is not known to be a proper end throws a failure that is tried again. */
export function finishOf(
  stated: StatedFinish,
  message: AssistantMessage,
  usage: TokenCounts | undefined,
  settings: ModelSettings,
): Pick<ModelResponse, 'finishReason' | 'fault'> {
  const kind = sort(stated);
  if (kind === 'normal') return { finishReason: observedFinish(message.toolCalls, usage?.outputTokens, settings) };
  if (kind === 'length' || kind === 'refusal') return { finishReason: kind };
  if (kind === 'overflow')
    throw new Failure('model_context_exceeded', 'filled its context window before its reply was complete', {
      accepted: true,
      usage,
    });
  const { reason, native, detail } = stated;
  const word = String(native && kindOf(native) !== 'normal' ? native : reason);
  if (kind === 'malformed_call') return { finishReason: kind, fault: detail || word };
  throw cutReply(new Error(`finish reason "${word}"${detail ? `, ${detail}` : ''}`), usage);
}
